"""What a user takes away: the model file, tables, the report and the script."""

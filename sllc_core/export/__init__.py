"""What a user takes away beside the model: the report, the script and tables."""

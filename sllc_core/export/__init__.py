"""What a user takes away: the model and its file, predictions, tables, a report and a script."""

"""Built-in data, file readers, and the preparation of a table for learning."""

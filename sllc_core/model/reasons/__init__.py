"""A model's answers in terms of the user's own columns, found by scoring altered rows."""

"""The panels of the Tune page."""

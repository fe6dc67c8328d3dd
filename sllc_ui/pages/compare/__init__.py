"""The Compare page: one module for each section, and what they share."""

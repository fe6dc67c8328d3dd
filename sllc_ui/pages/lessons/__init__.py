"""The course: its lessons, by topic, and the pages that show them."""

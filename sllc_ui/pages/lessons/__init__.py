"""The course: its scenes, by topic, and the pages that show them."""

"""The Tune page, and the button that tunes from any page."""

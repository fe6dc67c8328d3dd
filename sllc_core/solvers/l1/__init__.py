"""The linear program that picks the landmarks. `solve.py` is the way in."""

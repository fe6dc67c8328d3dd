"""Tuning, comparison and theory: a `Run` or a `Dataset` in, plain results out."""

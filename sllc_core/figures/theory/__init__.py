"""Figures of the theory's experiments."""

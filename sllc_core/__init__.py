"""SLLC: learn a bilinear similarity, then a very sparse linear classifier on it."""

__version__ = "1.0.0"

"""Optimisation algorithms, one a file. They take arrays and know nothing of estimators."""

"""Choosing settings, and seeing how they matter, from training rows alone."""

from sllc_core.experiments.tuning.choice import Tuning, tune, tune_settings

__all__ = ["Tuning", "tune", "tune_settings"]

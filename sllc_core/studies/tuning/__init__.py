"""Choosing settings, and seeing how they matter, from training rows alone."""

from sllc_core.studies.tuning.choice import Tuning, tune, tune_settings

__all__ = ["Tuning", "tune", "tune_settings"]

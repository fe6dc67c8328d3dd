"""The search that `SLLCClassifierCV` runs on folds of its training rows."""

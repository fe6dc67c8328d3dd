"""Cross-validation of SLLC on training rows, and the search that `SLLCClassifierCV` runs on it."""

"""Settings, fitted runs, and the experiments built on them."""

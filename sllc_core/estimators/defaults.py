"""The defaults that the estimators and the table of settings share. Reading them needs no scikit-learn."""

PAPER_BETA = 1e-3
DEFAULT_GAMMA = 0.1
DEFAULT_L1_PENALTY = 0.1
"""The default λ. SLLC hardly feels it, so it suits cosine, which loses points at λ = 1 on curved data."""

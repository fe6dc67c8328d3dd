"""(ε, γ, τ)-goodness of a similarity, after Balcan, Blum and Srebro (2008)."""

import numpy as np

from sllc_core.arrays import Vector


def hinge_goodness(margins: Vector, gamma: float) -> float:
    """ε in the hinge definition: the mean of [1 − margin / γ]₊."""
    return float(np.maximum(1 - margins / gamma, 0).mean())

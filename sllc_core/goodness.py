"""(ε, γ, τ)-goodness of a similarity, after Balcan, Blum and Srebro (2008).

The margin of a row (x, y) is y·g(x), where g(x) is the mean of y′K(x, x′) over the reasonable points.
"""

import numpy as np

from sllc_core.arrays import Rows, Vector
from sllc_core.similarity import Similarity

ON_THE_MARGIN = 1e-4
"""The relative tolerance within which a margin reaches γ. SLLC puts some rows exactly there."""


def mean_similarity(similarity: Similarity, rows: Rows, reasonable: Rows, reasonable_signs: Vector) -> Vector:
    """g(x) for each row, without forming K."""
    signed_mean = reasonable_signs @ similarity.landmark_factor(reasonable) / len(reasonable_signs)
    return similarity.query_factor(rows) @ signed_mean


def hinge_losses(margins: Vector, gamma: float) -> Vector:
    """V = [1 − margin / γ]₊ for each row."""
    return np.maximum(1 - margins / gamma, 0)


def hinge_goodness(margins: Vector, gamma: float) -> float:
    """ε in the hinge definition: the mean of [1 − margin / γ]₊."""
    return float(hinge_losses(margins, gamma).mean())


def margin_goodness(margins: Vector, gamma: float) -> float:
    """ε in the first definition: the share of rows whose margin falls short of γ."""
    return float(np.mean(margins < gamma * (1 - ON_THE_MARGIN)))

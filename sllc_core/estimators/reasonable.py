"""The reasonable points R, and their signed mean μ."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from sllc_core.arrays import Indices, Rows, Vector, squared_norms


def draw_reasonable(signs: Vector, fraction: float, random_state: Any) -> Indices:
    """A stratified sample of at least one row. With one seed, a larger one holds every smaller one."""
    count = max(1, round(fraction * len(signs)))
    if count == len(signs):
        return np.arange(count)
    generator = check_random_state(random_state)
    # Each class is shuffled and spread evenly over [0, 1], so every prefix of the merged order is stratified.
    position = np.empty(len(signs))
    for members in (np.flatnonzero(signs < 0), np.flatnonzero(signs > 0)):
        position[generator.permutation(members)] = (np.arange(len(members)) + 0.5) / len(members)
    return np.sort(np.argsort(position, kind="stable")[:count])


def signed_mean(signed_rows: Rows, reasonable: Indices) -> Vector:
    """μ, the mean of yₖxₖ over R. A sum that cancels to rounding noise becomes exactly 0."""
    rows = signed_rows if len(reasonable) == signed_rows.shape[0] else signed_rows[reasonable]
    mean = np.full(len(reasonable), 1 / len(reasonable)) @ rows
    return mean if mean @ mean > 1e-26 * squared_norms(rows).max() else np.zeros_like(mean)

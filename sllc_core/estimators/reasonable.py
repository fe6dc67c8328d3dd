"""The reasonable points R, and their signed mean μ."""

from typing import Any

import numpy as np

from sllc_core.arrays import Indices, Rows, Vector, squared_norms
from sllc_core.evaluation.sampling import shuffled_classes


def draw_reasonable(signs: Vector, fraction: float, random_state: Any) -> Indices:
    """A stratified sample of at least one row. With one seed, a larger one holds every smaller one."""
    count = reasonable_count(fraction, len(signs))
    return np.arange(count) if count == len(signs) else np.sort(reasonable_order(signs, random_state)[:count])


def reasonable_count(fraction: float, n_rows: int) -> int:
    return max(1, round(fraction * n_rows))


def reasonable_order(signs: Vector, random_state: Any) -> Indices:
    """The rows in the order in which they join R."""
    # Each class is shuffled and spread evenly over [0, 1], so every prefix of the merged order is stratified.
    position = np.empty(len(signs))
    for members in shuffled_classes(signs, random_state):
        position[members] = (np.arange(len(members)) + 0.5) / len(members)
    return np.argsort(position, kind="stable")


def signed_mean(signed_rows: Rows, reasonable: Indices) -> Vector:
    """μ, the mean of yₖxₖ over R. A sum that cancels to rounding noise becomes exactly 0."""
    rows = signed_rows if len(reasonable) == signed_rows.shape[0] else signed_rows[reasonable]
    mean = np.full(len(reasonable), 1 / len(reasonable)) @ rows
    return mean if mean @ mean > 1e-26 * squared_norms(rows).max() else np.zeros_like(mean)

"""Stratified draws of rows.

scikit-learn's splitters refuse a class of one row, may leave a rare class out of a part, and draw other
rows for the same seed.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from sllc_core.arrays import Indices, Labels


def shuffled_classes(labels: Labels, random_state: Any) -> list[Indices]:
    """The positions of each class's rows, in random order."""
    generator = check_random_state(random_state)
    return [generator.permutation(np.flatnonzero(labels == label)) for label in np.unique(labels)]


def stratified_sample(labels: Labels, size: int, random_state: Any) -> Indices:
    """About `size` rows, in their order, with each class in proportion and none left with a single row."""
    classes = shuffled_classes(labels, random_state)
    kept = [members[: max(2, round(size * len(members) / len(labels)))] for members in classes]
    return np.sort(np.concatenate(kept))


def stratified_part(
    labels: Labels, count: Callable[[int], int], seed: int | Sequence[int]
) -> NDArray[np.bool_]:
    """Marks `count(n)` of a class's n rows, but leaves it a row on each side. A lone row is not marked."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    marked = np.zeros(len(labels), dtype=bool)
    for label in np.unique(labels):
        members = shuffled[labels[shuffled] == label]
        marked[members[: min(max(count(len(members)), 1), len(members) - 1)]] = True
    return marked

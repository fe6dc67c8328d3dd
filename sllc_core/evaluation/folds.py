"""Stratified samples, and folds that cost no more on a huge table than on a large one.

scikit-learn's splitters refuse a class of one row, may leave a rare class out of a part, and draw other
rows for the same seed.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from sllc_core.arrays import Indices, Labels, Rows
from sllc_core.errors import DataError

MOST_ROWS = 8000
"""Larger tables are validated on a stratified sample of about this size."""
ENOUGH_HELD_OUT = 3000
"""No further fold is made once this many rows have been held out."""
_FEWEST_SAMPLED = 20
"""A sample keeps at least this many rows of each class, if there are so many."""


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


@dataclass(frozen=True, eq=False)
class Fold:
    """Rows to learn from, and rows held out to judge the result. Every class is among the former."""

    train: Rows
    train_labels: Labels
    held: Rows
    held_labels: Labels

    def mapped(self, transform: Callable[[Rows], Rows]) -> Self:
        return replace(self, train=transform(self.train), held=transform(self.held))


def make_folds(X: Rows, y: Labels, n_folds: int, random_state: Any) -> list[Fold]:
    """Up to `n_folds` folds. The only row of a class is never held out."""
    classes = [
        members[: max(len(members) * MOST_ROWS // len(y), _FEWEST_SAMPLED)]
        for members in shuffled_classes(y, random_state)
    ]
    used = np.concatenate(classes)
    dealt = np.concatenate([members if len(members) > 1 else members[:0] for members in classes])
    if not len(dealt):
        raise DataError("Each class has only one training row, so none can be held out. Add more rows.")
    n_folds = min(n_folds, len(dealt))
    needed = min(n_folds, math.ceil(ENOUGH_HELD_OUT * n_folds / len(dealt)))
    held_out = [np.sort(dealt[first::n_folds]) for first in range(needed)]
    kept = [np.setdiff1d(used, held) for held in held_out]
    return [Fold(X[train], y[train], X[held], y[held]) for train, held in zip(kept, held_out, strict=True)]


def validation_split(labels: Labels, share: float, seed: int) -> tuple[Indices, Indices]:
    """The positions of the rows to fit on, and of about `share` of each class to tune on."""
    if len(np.unique(labels)) < 2:
        raise DataError("The training rows hold only one class. Give rows of at least two classes.")
    # The second seed word keeps this shuffle apart from the one that chose the test rows.
    held = stratified_part(labels, lambda size: round(share * size), [seed, 1])
    if not held.any():
        raise DataError("Each class has a single training row, which leaves none to tune on. Add rows.")
    return np.flatnonzero(~held), np.flatnonzero(held)

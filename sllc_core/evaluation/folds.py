"""Stratified samples, folds that cost no more on a huge table than on a large one, and the loop over them.

scikit-learn's splitters refuse a class of one row, may leave a rare class out of a part, and draw other
rows for the same seed.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from sllc_core.arrays import Indices, Labels, Rows, Vector
from sllc_core.errors import DataError
from sllc_core.evaluation.copies import first_copies
from sllc_core.progress import checkpoint, in_parts

T = TypeVar("T")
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


def stratified_sample(labels: Labels, size: int, random_state: Any, fewest: int = 2) -> Indices:
    """About `size` rows, in their order. Each class is in proportion, but keeps `fewest` if it has them."""
    classes = shuffled_classes(labels, random_state)
    kept = [members[: max(fewest, round(size * len(members) / len(labels)))] for members in classes]
    return np.sort(np.concatenate(kept))


def stratified_part(
    labels: Labels, count: Callable[[int], int], seed: int | Sequence[int], copies: Indices | None = None
) -> NDArray[np.bool_]:
    """Mark `count(n)` of a class's n rows, but leave it a row on each side. A lone row is not marked.

    With `copies`, from `first_copies`, each row goes where its first copy goes.
    """
    copies = np.arange(len(labels)) if copies is None else copies
    sizes = np.bincount(copies, minlength=len(labels))
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    marked = np.zeros(len(labels), dtype=bool)
    for label in np.unique(labels):
        members = shuffled[(labels[shuffled] == label) & (sizes[shuffled] > 0)]
        taken = np.count_nonzero(np.cumsum(sizes[members]) <= count(int(sizes[members].sum())))
        marked[members[: min(max(taken, 1), len(members) - 1)]] = True
    return marked[copies]


@dataclass(frozen=True, eq=False)
class Fold:
    """Rows to learn from, and rows held out to judge the result. Every class is among the former."""

    train: Rows
    train_labels: Labels
    held: Rows
    held_labels: Labels
    train_weights: Vector | None = None
    held_weights: Vector | None = None

    def mapped(self, transform: Callable[[Rows], Rows]) -> Self:
        return self.with_rows(transform(self.train), transform(self.held))

    def with_rows(self, train: Rows, held: Rows) -> Self:
        return replace(self, train=train, held=held)


@dataclass(frozen=True, eq=False)
class Folds:
    """The one loop that fits on each fold's training rows, and answers for the rows that it holds out."""

    parts: Sequence[Fold]

    @classmethod
    def of(
        cls, X: Rows, y: Labels, splits: Iterable[tuple[Indices, ...]], weights: Vector | None = None
    ) -> Self:
        """Make folds from the positions of each one's training and held-out rows."""

        def fold(train: Indices, held: Indices) -> Fold:
            own = () if weights is None else (weights[train], weights[held])
            return Fold(X[train], y[train], X[held], y[held], *own)

        return cls([fold(*split) for split in splits])

    def each(self, work: Callable[[Fold], T]) -> list[T]:
        def do(at: int) -> T:
            checkpoint()
            return work(self.parts[at])

        return in_parts(len(self.parts), do)

    def transformed(self, step: Callable[[Fold], Fold]) -> Self:
        """Transform each fold by a step that is fitted again in each."""
        return replace(self, parts=self.each(step))

    def predict(self, fit_and_predict: Callable[[Fold], NDArray[Any]], axis: int = 0) -> NDArray[Any]:
        """Fit on each fold, and join its held-out predictions along `axis` in the order of `held_labels`."""
        return np.concatenate(self.each(fit_and_predict), axis=axis)

    @cached_property
    def held_labels(self) -> Labels:
        return self.predict(lambda fold: fold.held_labels)

    @cached_property
    def held_classes(self) -> Indices:
        """`held_labels`, as positions in the sorted classes."""
        return np.searchsorted(np.unique(self.parts[0].train_labels), self.held_labels)


def make_folds(
    X: Rows,
    y: Labels,
    n_folds: int,
    random_state: Any,
    *,
    keep_copies: bool = True,
    weights: Vector | None = None,
) -> Folds:
    """Up to `n_folds` stratified folds. With `keep_copies`, a row and its copies are held out together."""
    copies = first_copies(X, y) if keep_copies else None
    return Folds.of(X, y, fold_positions(y, n_folds, random_state, copies), weights)


def fold_positions(
    y: Labels, n_folds: int, random_state: Any, copies: Indices | None = None
) -> list[tuple[Indices, Indices]]:
    """Each fold's training and held-out rows. The only row of a class is never held out."""
    copies = np.arange(len(y)) if copies is None else copies
    originals = np.unique(copies)
    classes = [
        originals[members[: max(len(members) * MOST_ROWS // len(y), _FEWEST_SAMPLED)]]
        for members in shuffled_classes(y[originals], random_state)
    ]
    used = np.flatnonzero(np.isin(copies, np.concatenate(classes)))
    dealt = np.concatenate([members if len(members) > 1 else members[:0] for members in classes])
    if not len(dealt):
        raise DataError("Each class has only one training row, so none can be held out. Add more rows.")
    n_folds = min(n_folds, len(dealt))
    needed = min(n_folds, math.ceil(ENOUGH_HELD_OUT * n_folds / len(dealt)))
    held_out = [np.isin(copies[used], dealt[first::n_folds]) for first in range(needed)]
    return [(used[~held], used[held]) for held in held_out]


def validation_split(
    labels: Labels, share: float, seed: int, copies: Indices | None = None
) -> tuple[Indices, Indices]:
    """The positions of the rows to fit on, and of about `share` of each class to tune on."""
    if len(np.unique(labels)) < 2:
        raise DataError("The training rows hold only one class. Give rows of at least two classes.")
    # The second seed word keeps this shuffle apart from the one that chose the test rows.
    held = stratified_part(labels, lambda size: round(share * size), [seed, 1], copies)
    if not held.any():
        raise DataError("Each class has a single training row, which leaves none to tune on. Add rows.")
    return np.flatnonzero(~held), np.flatnonzero(held)

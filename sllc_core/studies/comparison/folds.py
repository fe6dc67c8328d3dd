"""One run's rows: training against test, and within the training rows, fitting against validation."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sllc_core.arrays import Indices, Rows
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.preparation import Preparation
from sllc_core.datasets.split import Split, split_rows
from sllc_core.errors import DataError
from sllc_core.estimators.embedding import Embedding
from sllc_core.studies.comparison.protocol import Protocol


@dataclass(frozen=True, eq=False)
class Points:
    """A fold's rows in the unit ball."""

    embedding: Embedding
    train: Rows
    held_out: Rows


@dataclass(frozen=True, eq=False)
class Fold:
    """Prepared rows to learn from, and rows to score on. Every step is fitted on the first alone."""

    protocol: Protocol
    seed: int
    train: Rows
    train_labels: Indices
    held_out: Rows
    held_out_labels: Indices
    _embedded: dict[str, Points] = field(default_factory=dict, repr=False)

    def embedded(self, normalization: str) -> Points:
        if normalization not in self._embedded:
            embedding = self.protocol.embedding(normalization, self.seed)
            train = embedding.fit_transform(self.train)
            self._embedded[normalization] = Points(embedding, train, embedding.transform(self.held_out))
        return self._embedded[normalization]

    def accuracy(self, predicted: Indices) -> float:
        return accuracy(predicted, self.held_out_labels, self.protocol.balanced)


def accuracy(predicted: Indices, labels: Indices, balanced: bool) -> float:
    """The share of rows that are right; if `balanced`, the mean of that share over the classes."""
    if not balanced:
        return float(np.mean(predicted == labels))
    sizes, hits = np.bincount(labels), np.bincount(labels, predicted == labels)
    return float(np.mean(hits[sizes > 0] / sizes[sizes > 0]))


@dataclass(frozen=True, eq=False)
class Trial:
    """One run of the protocol on a dataset. Tuning is given `validation` only, which holds no test row."""

    dataset: Dataset
    protocol: Protocol
    run: int
    checkpoint: Callable[[], None] = lambda: None
    """Called between fits. It raises `Cancelled` to stop."""

    @cached_property
    def split(self) -> Split:
        return split_rows(self.dataset, self.protocol.test_share, self.protocol.seed_of(self.run))

    @cached_property
    def final(self) -> Fold:
        return self._fold(self.split.train, self.split.test)

    @cached_property
    def validation(self) -> Fold:
        """Stratified. Each class keeps at least one row to fit on, and gives one if it has two."""
        # The second seed word keeps this shuffle apart from the one that chose the test rows.
        rows = np.random.default_rng([self.protocol.seed_of(self.run), 1]).permutation(self.split.train)
        labels = self.dataset.labels[rows]
        held = np.zeros(len(rows), dtype=bool)
        for label in np.unique(labels):
            members = np.flatnonzero(labels == label)
            count = max(1, round(self.protocol.validation_share * len(members)))
            held[members[: min(count, len(members) - 1)]] = True
        if not held.any():
            raise DataError("Each class has a single training row, which leaves none to tune on. Add rows.")
        return self._fold(np.sort(rows[~held]), np.sort(rows[held]))

    def _fold(self, train: Indices, held_out: Indices) -> Fold:
        features, labels = self.dataset.take(train), self.dataset.labels
        preparation = Preparation.fit(features)
        return Fold(
            self.protocol,
            self.protocol.seed_of(self.run),
            preparation.transform(features),
            labels[train],
            preparation.transform(self.dataset.take(held_out)),
            labels[held_out],
        )

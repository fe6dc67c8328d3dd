"""One run's rows: training against test, and within the training rows, fitting against validation."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from sllc_core.arrays import Indices, Labels
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.preparation import Preparation
from sllc_core.datasets.split import Split, split_rows
from sllc_core.estimators.embedding import EmbeddingSteps
from sllc_core.evaluation.folds import Fold, validation_split
from sllc_core.evaluation.scores import accuracy
from sllc_core.studies.comparison.protocol import Protocol


@dataclass(frozen=True, eq=False)
class Trial:
    """One run of the protocol on a dataset. Tuning is given `validation` only, which holds no test row."""

    dataset: Dataset
    protocol: Protocol
    run: int
    checkpoint: Callable[[], None] = lambda: None
    """Called between fits. It raises `Cancelled` to stop."""
    _embedded: dict[tuple[Fold, str], tuple[Fold, EmbeddingSteps]] = field(default_factory=dict, repr=False)

    @property
    def seed(self) -> int:
        return self.protocol.seed_of(self.run)

    @cached_property
    def split(self) -> Split:
        return split_rows(self.dataset, self.protocol.test_share, self.seed)

    @cached_property
    def final(self) -> Fold:
        return self._prepared(self.split.train, self.split.test)

    @cached_property
    def validation(self) -> Fold:
        rows = self.split.train
        train, held = validation_split(self.dataset.labels[rows], self.protocol.validation_share, self.seed)
        return self._prepared(rows[train], rows[held])

    def embedded(self, fold: Fold, normalization: str) -> tuple[Fold, EmbeddingSteps]:
        """The fold in the unit ball, and the steps that took it there. All methods share them."""
        if (fold, normalization) not in self._embedded:
            embedding = self.protocol.embedding(normalization, self.seed)
            points = replace(
                fold, train=embedding.fit_transform(fold.train), held=embedding.transform(fold.held)
            )
            self._embedded[fold, normalization] = points, embedding.steps_
        return self._embedded[fold, normalization]

    def validation_accuracy(self, predicted: Labels) -> float:
        return accuracy(predicted, self.validation.held_labels, self.protocol.balanced)

    def _prepared(self, train: Indices, held: Indices) -> Fold:
        data = self.dataset
        fold = Fold(data.take(train), data.labels[train], data.take(held), data.labels[held])
        return fold.mapped(Preparation.fit(fold.train).transform)

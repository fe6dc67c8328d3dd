"""Everything that decides a comparison's numbers, and the rows that it gives one run on a dataset."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Self

from sllc_core.arrays import Indices, Labels
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.limits import check_embedding
from sllc_core.datasets.preparation import Preparation
from sllc_core.datasets.rules import keep_rows
from sllc_core.datasets.split import Split, split_rows
from sllc_core.errors import SettingsError
from sllc_core.estimators.checks import check_count, check_positive
from sllc_core.estimators.embedding import Ball, Embedding, EmbeddingSteps
from sllc_core.estimators.parameters import from_attributes
from sllc_core.evaluation.folds import Fold, validation_split
from sllc_core.evaluation.scores import accuracy
from sllc_core.run.settings import Settings

MAX_RUNS = 10_000


@dataclass(frozen=True)
class Protocol:
    """A comparison's splits, embedding and grids, simplest first. docs/compare.md explains the defaults."""

    seed: int = 0
    """Run r splits and draws with the seed `seed + r`."""
    test_share: float = 0.3
    validation_share: float = 0.3
    """The share of the training rows that is held out for tuning."""
    balanced: bool = False
    """Weigh the classes equally in the hinge losses, and tune and report by balanced accuracy."""

    recipe: str = "paper"
    scaling: str = "auto"
    kernel: str | None = "auto"
    sigma: float | None = None
    degree: int = 3
    n_components: int | None = None
    intercept: bool = True
    max_basis: int = 1000

    normalizations: tuple[str, ...] = ("unit", "box")
    n_neighbors: int = 3
    l1_penalties: tuple[float, ...] = (100.0, 10.0, 1.0, 0.1, 0.01, 0.001)
    sllc_costs: tuple[float, ...] = (0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 1e3, 1e4)
    itml_slack_costs: tuple[float, ...] = (0.01, 1.0, 100.0)
    lmnn_steps: tuple[int, ...] = (2, 10, 200)
    """LMNN has no penalty, so it is held back by stopping early."""
    lmnn_rows: int = 10_000

    svm_scalings: tuple[str, ...] = ("standard", "range")
    linear_svm_costs: tuple[float, ...] = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0)
    rbf_svm_costs: tuple[float, ...] = (0.3, 3.0, 30.0, 300.0)
    rbf_svm_widths: tuple[float, ...] = (2.0, 1.0, 0.5, 0.25)
    """σ, as multiples of the mean distance between training rows."""
    rbf_svm_rows: int = 20_000
    rbf_svm_tuning_rows: int = 4_000

    n_prototypes: int | None = None
    """For the methods on prototypes alone. With None, validation chooses from `prototypes_per_class`."""
    prototypes_per_class: tuple[int, ...] = (2, 4, 8)

    def __post_init__(self) -> None:
        if not isinstance(self.seed, int) or not 0 <= self.seed < 2**32:
            raise SettingsError(f"The seed must be a whole number from 0 to {2**32 - 1}, not {self.seed!r}.")
        for name in ("test_share", "validation_share"):
            check_positive(name, getattr(self, name), at_most=0.99)
        for name in ("n_neighbors", "lmnn_rows", "rbf_svm_rows", "rbf_svm_tuning_rows"):
            check_count(name, getattr(self, name))
        if empty := [name for name, value in vars(self).items() if value == ()]:
            raise SettingsError(f"{empty[0]} is empty. Give at least one value to choose from.")

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        """Take the user's split, embedding and class weights. Validation chooses β, γ, λ and the unit ball.

        What a search chose is left out, since it saw rows that other splits test on.
        """
        settings = settings.untuned()
        shared = (field.name for field in fields(cls) if hasattr(settings, field.name))
        return cls(**{name: getattr(settings, name) for name in shared})

    @property
    def class_weight(self) -> str | None:
        return "balanced" if self.balanced else None

    def seed_of(self, run: int) -> int:
        return (self.seed + run) % 2**32

    def embedding(self, normalization: str, seed: int, n_prototypes: int | None = None) -> Embedding:
        return from_attributes(
            Embedding, self, normalization=normalization, random_state=seed, n_prototypes=n_prototypes
        )


PAPER = Protocol()


def runs_for(dataset: Dataset, runs: int) -> int:
    """Count the runs to make: only one for data that comes with its own split."""
    if not 1 <= runs <= MAX_RUNS:
        raise SettingsError(f"The number of runs must be from 1 to {MAX_RUNS:,}, not {runs}.")
    return runs if dataset.n_train is None else 1


@dataclass(frozen=True, eq=False)
class Repetition:
    """One run of the protocol on a dataset. Tuning is given `validation` only, which holds no test row."""

    dataset: Dataset
    protocol: Protocol
    run: int
    _embedded: dict[tuple[Fold, str, int | None], tuple[Fold, EmbeddingSteps]] = field(
        default_factory=dict, repr=False
    )

    @property
    def seed(self) -> int:
        return self.protocol.seed_of(self.run)

    @cached_property
    def split(self) -> Split:
        return split_rows(self.dataset, self.protocol.test_share, self.seed, self.protocol.recipe)

    @cached_property
    def final(self) -> Fold:
        return self._prepared(self.split.train, self.split.test)

    @cached_property
    def validation(self) -> Fold:
        rows, protocol = self.split.train, self.protocol
        copies = keep_rows(self.dataset, rows).copies if protocol.recipe == "auto" else None
        train, held = validation_split(
            self.dataset.labels[rows], protocol.validation_share, self.seed, copies
        )
        return self._prepared(rows[train], rows[held])

    def embedded(
        self, fold: Fold, normalization: str, n_prototypes: int | None = None
    ) -> tuple[Fold, EmbeddingSteps]:
        """The fold in the unit ball, and the steps that took it there. All methods share them."""
        if (key := (fold, normalization, n_prototypes)) not in self._embedded:
            steps = self._steps(fold, n_prototypes)
            components = fold.mapped(steps.components)
            ball = Ball.fit(components.train, normalization, self.protocol.intercept)
            self._embedded[key] = components.mapped(ball), replace(steps, ball=ball)
        return self._embedded[key]

    def validation_accuracy(self, predicted: Labels) -> float:
        return accuracy(predicted, self.validation.held_labels, self.protocol.balanced)

    def _steps(self, fold: Fold, n_prototypes: int | None) -> EmbeddingSteps:
        """Fit the steps before the unit ball, once for all the normalisations."""
        for (known, _, count), (_, steps) in self._embedded.items():
            if known is fold and count == n_prototypes:
                return steps
        embedding = self.protocol.embedding("unit", self.seed, n_prototypes)
        check_embedding(len(self.dataset), embedding.most_components(fold.train))
        return embedding.fit(fold.train, fold.train_labels).steps_

    def _prepared(self, train: Indices, held: Indices) -> Fold:
        data = self.dataset
        fold = Fold(data.take(train), data.labels[train], data.take(held), data.labels[held])
        return fold.mapped(Preparation.fit(fold.train, recipe=self.protocol.recipe).transform)

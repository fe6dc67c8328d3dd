"""A run's first stage: the dataset split, prepared and embedded."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sllc_core.arrays import Indices, Labels, Matrix, Rows, finite
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.limits import check_embedding
from sllc_core.datasets.preparation import CategoryInput, Preparation
from sllc_core.datasets.split import Split, split_rows
from sllc_core.estimators.checks import as_rows
from sllc_core.estimators.embedding import EmbeddingSteps, Recipe
from sllc_core.estimators.recipe.basis import SMALLEST_GROUP
from sllc_core.evaluation.folds import MOST_ROWS
from sllc_core.messages import Advice, counted, named
from sllc_core.run.setting import Stage
from sllc_core.run.settings import LIVE_SLIDERS, Settings
from sllc_core.run.stage_cache import StageCache

_FEWEST_RARE = 5
_MOST_KEPT = 200_000


@dataclass(frozen=True, eq=False)
class Embedded:
    dataset: Dataset
    split: Split
    preparation: Preparation
    steps: EmbeddingSteps
    train: Rows
    """The training rows in the unit ball, in the order of `split.train`."""
    test: Rows
    notices: tuple[str, ...]
    cost: float | None = None
    """The C that the automatic recipe found to suit the kernel."""
    is_held_out: bool = True
    """False when `test` only repeats the training rows."""
    is_draft: bool = False
    """Whether it only comes near the exact fit: see `draft.py`."""
    numbers: Rows | None = None
    """Every row, prepared, if they are few. Preparing a few rows again would cost as much as a small fit."""

    @property
    def scored_rows(self) -> str:
        """What to call the rows of `test`."""
        return "test" if self.is_held_out else "training"

    @cached_property
    def train_labels(self) -> Indices:
        return self.dataset.labels[self.split.train]

    @cached_property
    def test_labels(self) -> Indices:
        return self.dataset.labels[self.split.test]

    @cached_property
    def prototypes(self) -> Matrix | None:
        """The prototypes in `prepared`'s units, less the marks of gaps. Coordinate i stands for row i."""
        points = self.steps.prototypes
        return None if points is None else points[:, : self.preparation.n_filled]

    @cached_property
    def coordinate_names(self) -> tuple[str, ...]:
        """What A's rows and columns stand for."""
        kernel_map = self.steps.kernel_map
        names = self.preparation.output_names
        if kernel_map:
            prefix = "P" if kernel_map.learned else "PC"
            names = tuple(f"{prefix}{number + 1}" for number in range(len(kernel_map.shift)))
        return names if self.steps.ball.constant is None else (*names, "(constant)")

    @cached_property
    def majority_rate(self) -> float:
        """The test accuracy of always answering the commonest training class."""
        return float(np.mean(self.test_labels == np.bincount(self.train_labels).argmax()))

    @cached_property
    def rare_values(self) -> str:
        """Which categories would single out rows in a model file, as names and remarks do. Empty if none."""
        columns = []
        for column in self.preparation.inputs:
            if isinstance(column, CategoryInput):
                counts = self.dataset.features[column.name].iloc[self.split.train].value_counts()
                n_rare = counts.between(1, SMALLEST_GROUP - 1).sum()
                if n_rare >= max(_FEWEST_RARE, len(column.categories) / 2):
                    columns.append(column.name)
        return f"values of {named(columns)} that only one or two rows have" if columns else ""

    def prepared(self, rows: Indices) -> Rows:
        """Some of the dataset's rows as numbers, before scaling."""
        return (
            self.preparation.transform(self.dataset.take(rows))
            if self.numbers is None
            else self.numbers[rows]
        )


@dataclass(frozen=True, eq=False)
class Groundwork:
    """What is learned from the training rows before σ and the components. The recipe holds no rows."""

    key: Hashable
    preparation: Preparation
    recipe: Recipe


def groundwork(dataset: Dataset, settings: Settings, cache: StageCache) -> Groundwork:
    key = "groundwork", dataset.fingerprint, settings.key(Stage.SPLIT | Stage.EMBEDDING, without=LIVE_SLIDERS)

    def learn() -> Groundwork:
        train = split_rows(dataset, settings.test_share, settings.seed, settings.recipe).train
        preparation = Preparation.fit(dataset.take(train), dataset.layout, settings.recipe)
        prepared, embedding = preparation.transform(dataset.take(train)), settings.embedding()
        check_embedding(len(dataset), embedding.most_components(prepared))
        recipe = embedding.start(as_rows(prepared), dataset.labels[train])
        return Groundwork(key, preparation, replace(recipe, rows=np.empty((0, 0))))

    return cache.get(key, learn)


def embed(
    dataset: Dataset, settings: Settings, cache: StageCache | None = None, lent: Groundwork | None = None
) -> Embedded:
    """Split, prepare and embed, with every step fitted on training rows. A draft is `lent` its groundwork."""
    cache = cache or StageCache()
    split = split_rows(dataset, settings.test_share, settings.seed, settings.recipe)
    ground = lent or groundwork(dataset, settings, cache)
    preparation, numbers = ground.preparation, None
    if len(dataset) * len(preparation.output_names) <= _MOST_KEPT:
        key = "prepared", ground.key, dataset.fingerprint
        numbers = cache.get(key, lambda: preparation.transform(dataset.features))

    def prepare(rows: Indices) -> Rows:
        return preparation.transform(dataset.take(rows)) if numbers is None else numbers[rows]

    def start(X: Rows, y: Labels) -> Recipe:
        if lent:
            return cache.get((lent.key, dataset.fingerprint), lambda: lent.recipe.on(X, y))
        return replace(ground.recipe, rows=finite(ground.recipe.scaling(X)))

    embedding = settings.embedding()
    prepared = prepare(split.train)
    check_embedding(len(dataset), embedding.most_components(prepared))
    train = embedding.fit_from(start, prepared, dataset.labels[split.train])
    test = embedding.transform(prepare(split.test))
    notices = (
        *preparation.unseen(dataset.take(split.test)),
        *_copy_notices(dataset, split),
        *_kernel_notices(embedding.steps_, settings, train),
    )
    steps, cost = embedding.steps_, embedding.cost_
    return Embedded(
        dataset, split, preparation, steps, train, test, notices, cost, is_draft=bool(lent), numbers=numbers
    )


def _copy_notices(dataset: Dataset, split: Split) -> list[str]:
    copies = dataset.copies
    if crossing := int(np.isin(copies[split.test], copies[split.train]).sum()):
        cause = (
            "The test file holds"
            if dataset.has_test_file
            else "The paper's recipe splits rows one by one, leaving"
        )
        count_in_words = counted(crossing, "test row")
        return [Advice(f"{cause} copies of training rows in {count_in_words}, which flatters the figures.")]
    if count := len(copies) - len(np.unique(copies)):
        return [f"Copies of earlier rows, {count:,} in all, stay with them on one side of the split."]
    return []


def _kernel_notices(steps: EmbeddingSteps, settings: Settings, train: Rows) -> list[str]:
    if steps.kernel_map and settings.n_prototypes:
        return _prototype_notices(len(steps.kernel_map.shift), settings.n_prototypes, train.shape[0])
    if steps.kernel_map is None and settings.kernel == "auto":
        return ["The data is sparse and wide, so it is used without a kernel."]
    basis = steps.kernel_map.basis.shape[0] if steps.kernel_map else train.shape[0]
    if settings.recipe == "paper" and basis < train.shape[0]:
        return [f"Kernel PCA is fitted on a sample of {basis:,} of the {train.shape[0]:,} training rows."]
    return []


def _prototype_notices(count: int, wanted: int, n_rows: int) -> list[str]:
    sample = f"a sample of about {MOST_ROWS:,} of " if n_rows > MOST_ROWS else ""
    fewer = f" There are too few different rows for {wanted}." if count < wanted else ""
    return [
        f"Our extension of the paper: kernel PCA is replaced by {counted(count, 'prototype')}, learned from "
        f"{sample}the {n_rows:,} labelled training rows. Cosine gets the same help.{fewer}"
    ]

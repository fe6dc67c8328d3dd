"""One of a run's two-class problems, as the theory sees it: rows, signs and ways to learn and embed again."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

import numpy as np

from sllc_core.arrays import Indices, Rows, Vector, scale_rows
from sllc_core.estimators.checks import hinge_weights
from sllc_core.estimators.embedding import Ball
from sllc_core.estimators.kernel_map import KernelMap
from sllc_core.estimators.sllc import SLLC, draw_reasonable, signed_mean
from sllc_core.evaluation.scores import accuracy
from sllc_core.run.fit import Run
from sllc_core.run.setting import Stage
from sllc_core.run.settings import Settings
from sllc_core.solvers.learn_matrix import learn_matrix

T = TypeVar("T")
Experiment = TypeVar("Experiment", bound=Callable[..., Any])
_MOST_TEST_ROWS = 5000


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Rows
    signs: Vector

    def __len__(self) -> int:
        return len(self.signs)

    @property
    def signed(self) -> Rows:
        return scale_rows(self.rows, self.signs)

    def take(self, positions: Indices) -> "Sample":
        return Sample(self.rows[positions], self.signs[positions])

    def positions(self, most: int, seed: int = 0) -> Indices:
        """A stratified sample of at most `most` rows."""
        return draw_reasonable(self.signs, min(most / len(self), 1.0), seed)

    def at_most(self, most: int, seed: int = 0) -> "Sample":
        return self if len(self) <= most else self.take(self.positions(most, seed))

    def margins(self, image: Vector) -> Vector:
        """y·xᵀAμ for each row, given `image` = Aμ."""
        return self.signs * (self.rows @ image)

    def accuracy(self, scores: Vector) -> float:
        """The share of scores with the right sign. A score of 0 answers −1, as in the classifiers."""
        return accuracy(scores > 0, self.signs > 0)


@dataclass(frozen=True, eq=False)
class Problem:
    """A run's two-class problem. Experiments that learn many times use `few_train` and `few_test`."""

    run: Run
    index: int = 0

    @property
    def settings(self) -> Settings:
        return self.run.resolved

    @property
    def learner(self) -> SLLC:
        return self.run.similarities[self.index]

    @cached_property
    def train(self) -> Sample:
        return Sample(self.run.data.train, self._signs(self.run.data.train_labels))

    @cached_property
    def test(self) -> Sample:
        return Sample(self.run.data.test, self._signs(self.run.data.test_labels))

    @property
    def most_rows(self) -> int:
        return 2000 if self.train.rows.shape[1] <= 64 else 500

    @cached_property
    def few_train(self) -> Sample:
        return self.train.at_most(self.most_rows)

    @cached_property
    def few_test(self) -> Sample:
        return self.test.at_most(_MOST_TEST_ROWS)

    @property
    def tau(self) -> float:
        return len(self.learner.reasonable_indices_) / len(self.train)

    @property
    def image(self) -> Vector:
        """Aμ, which is all that the loss sees of A."""
        return self.learner.matrix_.times(self.learner.mean_)

    def cached(
        self,
        key: Hashable,
        compute: Callable[[], T],
        using: Stage = Stage.LEARNER,
        without: tuple[str, ...] = (),
    ) -> T:
        """Cache a result under the embedding and the stages in `using`, less the settings in `without`."""
        return self.run.stages.get(("theory", key, self.index, self.settings.key(using, without)), compute)

    def sampling_note(self, train: Sample | None = None) -> str:
        """What the experiments leave out of large data, or nothing."""
        parts = [
            f"{len(part):,} of the {len(whole):,} {name} rows"
            for name, part, whole in (
                ("training", train or self.few_train, self.train),
                ("test", self.few_test, self.test),
            )
            if len(part) < len(whole)
        ]
        return f"To stay quick, the experiments use a sample: {' and '.join(parts)}." if parts else ""

    def _signs(self, labels: Indices) -> Vector:
        return np.where(labels == self.run.positive_class(self.index), 1.0, -1.0)


def cached(using: Stage = Stage.LEARNER, without: tuple[str, ...] = ()) -> Callable[[Experiment], Experiment]:
    """Cache the results of a function whose arguments are a problem and then plain values."""

    def decorate(experiment: Experiment) -> Experiment:
        @wraps(experiment)
        def run(problem: Problem, *values: Hashable) -> Any:
            return problem.cached((experiment, values), lambda: experiment(problem, *values), using, without)

        return cast(Experiment, run)

    return decorate


def reasonable_mean(sample: Sample, fraction: float, seed: int) -> Vector:
    """μ, for the reasonable points that `SLLC` would draw."""
    return signed_mean(sample.signed, draw_reasonable(sample.signs, fraction, seed))


def learn_image(sample: Sample, settings: Settings, mean: Vector | None = None) -> Vector:
    """Aμ for the A that `settings` learn on the sample, which may hold one class only. `mean` fixes μ."""
    if mean is None:
        mean = reasonable_mean(sample, settings.reasonable_fraction, settings.seed)
    learner, weights = settings.learner(), hinge_weights(settings.class_weight, sample.signs)
    solution = learn_matrix(
        sample.signed, mean, learner.beta, learner.gamma, settings.regularizer, row_weights=weights
    )
    return solution.matrix.times(mean)


def counts_up_to(lowest: int, highest: int, steps: int) -> Indices:
    """Whole numbers spread evenly on a log scale, ending at `highest`."""
    return np.unique(np.geomspace(min(lowest, highest), highest, steps).round().astype(np.intp))


@dataclass(frozen=True, eq=False)
class WideEmbedding:
    """Rows before the unit ball, whose leading columns are kernel components, or else features."""

    train: Sample
    test: Sample
    unit: str
    normalization: str
    intercept: bool

    def counts(self, steps: int) -> Indices:
        return counts_up_to(2, self.train.rows.shape[1], steps)

    def leading(self, count: int) -> tuple[Sample, Sample]:
        """The training and test rows on the first `count` columns, in the unit ball."""
        ball = Ball.fit(self.train.rows[:, :count], self.normalization, self.intercept)
        train, test = (Sample(ball(side.rows[:, :count]), side.signs) for side in (self.train, self.test))
        return train, test


@cached(Stage.NONE)
def wide_embedding(problem: Problem, most_rows: int, most_components: int) -> WideEmbedding:
    """The problem embedded again, to be cut to fewer or more dimensions with everything else the same."""
    data, settings = problem.run.data, problem.settings
    fitted = data.steps.kernel_map
    wider = KernelMap.fit(fitted.basis, fitted.kernel, most_components) if fitted else None

    def side(sample: Sample, split: Indices, most: int) -> Sample:
        positions = sample.positions(most)
        scaled: Rows = data.steps.scaling(data.prepared(split[positions]))
        return Sample(wider(scaled) if wider else scaled, sample.signs[positions])

    return WideEmbedding(
        side(problem.train, data.split.train, most_rows),
        side(problem.test, data.split.test, len(problem.few_test)),
        "coordinates" if wider else "leading features",
        settings.normalization,
        settings.intercept,
    )

"""A problem embedded again with fewer or more dimensions, and everything else the same."""

from dataclasses import dataclass

from sllc_core.arrays import Indices, Rows
from sllc_core.estimators.ball import Ball
from sllc_core.estimators.kernel_map import KernelMap
from sllc_core.run.setting import Stage
from sllc_core.studies.theory.problem import Problem, Sample, counts_up_to


@dataclass(frozen=True, eq=False)
class Widths:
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


def widths(problem: Problem, most_rows: int, most_components: int) -> Widths:
    return problem.cached(
        ("widths", most_rows, most_components),
        lambda: _widths(problem, most_rows, most_components),
        Stage.NONE,
    )


def _widths(problem: Problem, most_rows: int, most_components: int) -> Widths:
    data, settings = problem.run.data, problem.settings
    fitted = data.steps.kernel_map
    wider = KernelMap.fit(fitted.basis, fitted.kernel, most_components) if fitted else None

    def side(sample: Sample, split: Indices, most: int) -> Sample:
        positions = sample.positions(most)
        scaled: Rows = data.steps.scaling(data.prepared(split[positions]))
        return Sample(wider(scaled) if wider else scaled, sample.signs[positions])

    return Widths(
        side(problem.train, data.split.train, most_rows),
        side(problem.test, data.split.test, len(problem.few_test)),
        "components" if wider else "leading features",
        settings.normalization,
        settings.intercept,
    )

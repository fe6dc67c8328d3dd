"""The online learner on a problem's training rows, with a snapshot now and then."""

from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Indices, Vector
from sllc_core.estimators.online import OnlineSLLC
from sllc_core.similarity import FactoredMatrix
from sllc_core.studies.theory.problem import Problem, cached

FRAMES = 40
_MOST_PASSES = 60
_MOST_ROWS = 60_000
_MOST_CELLS = 1_000_000_000
"""The most rows × columns in a stream. A step costs time for every column, even on sparse rows."""


@dataclass(frozen=True, eq=False)
class Frame:
    seen: int
    """Rows so far, counting repeats."""
    matrix: FactoredMatrix
    image: Vector
    """Aμ."""
    accuracy: float
    """On test rows, by the sign of g(x)."""
    distance: float
    """‖A − A*‖ / ‖A*‖ for the batch solution A*, or ‖A‖ when A* = 0."""


@dataclass(frozen=True, eq=False)
class Stream:
    order: Indices
    """Positions among the training rows, in the order of arrival."""
    frames: tuple[Frame, ...]
    batch_accuracy: float


@cached()
def stream(problem: Problem) -> Stream:
    """Run `OnlineSLLC` on shuffled passes, cut short on large data, with ever rarer snapshots."""
    settings, train, test = problem.settings, problem.train, problem.few_test
    generator = np.random.default_rng(settings.seed)
    longest = min(_MOST_ROWS, _MOST_CELLS // train.rows.shape[1])
    passes = min(longest // len(train) + 1, _MOST_PASSES)
    order = np.concatenate([generator.permutation(len(train)) for _ in range(passes)])[:longest]
    learner = OnlineSLLC(
        problem.learner.beta, settings.gamma, settings.reasonable_fraction, random_state=settings.seed
    )
    frames = []
    stops = np.maximum(np.geomspace(2, len(order), FRAMES).round().astype(int), np.arange(FRAMES) + 2)
    for seen, batch in zip(stops, np.split(order, stops[:-1]), strict=True):
        learner.partial_fit(train.rows[batch], train.signs[batch], classes=[-1.0, 1.0])
        matrix = learner.matrix_
        image = matrix.times(learner.mean_)
        distance = _distance(matrix, problem.learner.matrix_)
        frames.append(Frame(int(seen), matrix, image, test.accuracy(test.rows @ image), distance))
    return Stream(order, tuple(frames), test.accuracy(test.rows @ problem.image))


def _distance(matrix: FactoredMatrix, target: FactoredMatrix) -> float:
    inner = np.sum((matrix.left.T @ target.left) * (matrix.right.T @ target.right))
    squared = matrix.norm() ** 2 - 2 * inner + target.norm() ** 2
    return float(np.sqrt(max(squared, 0.0)) / (target.norm() or 1.0))

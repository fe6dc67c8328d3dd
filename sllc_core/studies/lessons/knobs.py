"""What the three main controls do. Each point is solved on its own, and classifies by the sign of g(x)."""

from dataclasses import dataclass, replace

import numpy as np

from sllc_core.arrays import Indices, Matrix, Vector
from sllc_core.studies.theory.problem import Problem, counts_up_to, learn_image, reasonable_mean

GAMMAS = (0.01, 0.1, 1.0)
PRODUCTS = 10.0 ** np.arange(-7, 0)
"""The values of βγ² at which each γ is tried."""
DRAWS = 8


@dataclass(frozen=True, eq=False)
class Draws:
    """By the number of reasonable points (rows) and the draw (columns)."""

    counts: Indices
    accuracy: Matrix
    angles: Matrix
    """In degrees, between μ and the μ of all the rows."""


def accuracy_by_product(problem: Problem) -> Matrix:
    """Test accuracy, by `GAMMAS` (rows) and `PRODUCTS` (columns)."""

    def accuracy(gamma: float, product: float) -> float:
        settings = replace(problem.settings, beta=product / gamma**2, gamma=gamma)
        return _accuracy(problem, learn_image(problem.few_train, settings))

    return problem.cached(
        "by product",
        lambda: np.array([[accuracy(gamma, product) for product in PRODUCTS] for gamma in GAMMAS]),
        without=("beta", "gamma"),
    )


def reasonable_draws(problem: Problem) -> Draws:
    train = problem.few_train
    counts = counts_up_to(1, len(train), 7)

    def trial(count: int, draw: int) -> tuple[float, float]:
        mean = reasonable_mean(train, count / len(train), draw)
        return _accuracy(problem, learn_image(train, problem.settings, mean)), turn(problem, mean)

    def compute() -> Draws:
        trials = np.array([[trial(count, draw) for draw in range(DRAWS)] for count in counts])
        return Draws(counts, trials[..., 0], trials[..., 1])

    return problem.cached("draws of R", compute, without=("reasonable_fraction",))


def turn(problem: Problem, mean: Vector) -> float:
    """The angle in degrees between `mean` and the μ of all the training rows; 90 if either is 0."""
    whole = problem.train.signs @ problem.train.rows
    lengths = np.linalg.norm(mean) * np.linalg.norm(whole)
    return float(np.degrees(np.arccos(np.clip(mean @ whole / lengths if lengths else 0, -1, 1))))


def _accuracy(problem: Problem, image: Vector) -> float:
    return problem.few_test.accuracy(problem.few_test.rows @ image)

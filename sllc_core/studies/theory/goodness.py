"""How good SLLC's similarity and cosine are, and Balcan's theorem on random landmarks as an experiment."""

from dataclasses import dataclass, replace

import numpy as np

from sllc_core.arrays import Indices, Matrix, Rows, Vector, dense, scale_rows
from sllc_core.estimators.checks import hinge_weights
from sllc_core.estimators.sparse_classifier import similarity_bound
from sllc_core.goodness import margin_goodness, mean_similarity
from sllc_core.run.setting import Stage
from sllc_core.similarity import Similarity
from sllc_core.solvers.l1.solve import solve_l1_program
from sllc_core.studies.theory.problem import Problem, cached, counts_up_to

VOTED_DRAWS = 30
LEARNED_DRAWS = 4
_MOST_LANDMARKS = 128


@dataclass(frozen=True, eq=False)
class Margins:
    """y·g(x) for every row under one similarity."""

    name: str
    train: Vector
    test: Vector

    @property
    def sides(self) -> dict[str, Vector]:
        return {"training": self.train, "test": self.test}


@dataclass(frozen=True, eq=False)
class Goodness:
    sllc: Margins
    cosine: Margins
    gamma: float
    tau: float
    peak: float
    """The largest |K_A| between training rows. The definition asks for at most 1."""

    @property
    def methods(self) -> tuple[Margins, Margins]:
        return self.sllc, self.cosine

    def rescaled(self) -> "Goodness":
        """K_A and γ divided by `peak` if it exceeds 1. SLLC's ε stays; cosine faces the smaller margin."""
        scale = max(self.peak, 1.0)
        sllc = replace(self.sllc, train=self.sllc.train / scale, test=self.sllc.test / scale)
        return replace(self, sllc=sllc, gamma=self.gamma / scale, peak=self.peak / scale)


def similarities(problem: Problem) -> dict[str, Similarity]:
    return {"SLLC": problem.learner, "Cosine": problem.run.cosine.classifiers[0].similarity_}


@cached()
def measure_goodness(problem: Problem) -> Goodness:
    """Measure the margins of SLLC and cosine on all the rows."""
    sllc, cosine = (_margins(problem, *each) for each in similarities(problem).items())
    return Goodness(sllc, cosine, problem.settings.gamma, problem.tau, _peak(problem))


def _margins(problem: Problem, name: str, similarity: Similarity) -> Margins:
    reasonable = problem.train.take(problem.learner.reasonable_indices_)
    train, test = (
        side.signs * mean_similarity(similarity, side.rows, reasonable.rows, reasonable.signs)
        for side in (problem.train, problem.test)
    )
    return Margins(name, train, test)


def _peak(problem: Problem) -> float:
    """Find the largest |K_A|: exactly for rank one, and otherwise over `few_train`."""
    learner, rows = problem.learner, problem.train.rows
    if learner.regularizer in ("frobenius", "l21"):
        queries, landmarks = dense(learner.query_factor(rows)), dense(learner.landmark_factor(rows))
        return float(np.abs(queries).max() * np.abs(landmarks).max())
    return float(np.abs(learner.similarity(problem.few_train.rows, problem.few_train.rows)).max())


@dataclass(frozen=True, eq=False)
class LandmarkCurve:
    """Test errors, by number of landmarks (rows) and draw (columns)."""

    name: str
    counts: Indices
    voted: Matrix
    """The theorem's own separator: each reasonable landmark votes with its label, and nothing is learned."""
    learned: Matrix
    """α from the L1 program over the drawn landmarks."""
    epsilon: float
    """The share of test rows that miss the margin γ."""


def random_landmarks(problem: Problem) -> list[LandmarkCurve]:
    """The test error of a linear separator over landmarks drawn at random: for SLLC, then cosine."""
    goodness = measure_goodness(problem)
    return [
        _curve(problem, each.name, margin_goodness(each.test, goodness.gamma)) for each in goodness.methods
    ]


def _curve(problem: Problem, name: str, epsilon: float) -> LandmarkCurve:
    counts = counts_up_to(1, min(_MOST_LANDMARKS, len(problem.train)), 8)
    using = Stage.LEARNER | Stage.LANDMARKS if name == "SLLC" else Stage.LANDMARKS
    voted = problem.cached(("voted", name), lambda: _voted(problem, name, counts))
    learned = problem.cached(("learned", name), lambda: _learned(problem, name, counts), using)
    return LandmarkCurve(name, counts, voted, learned, epsilon)


def _draw(problem: Problem, count: int, number: int) -> Indices:
    """Draw random landmarks. Within one draw, a larger count keeps those of a smaller one."""
    generator = np.random.default_rng([problem.settings.seed, number])
    return generator.choice(len(problem.train), count, replace=False)


def _voted(problem: Problem, name: str, counts: Indices) -> Matrix:
    similarity, test = similarities(problem)[name], problem.few_test
    queries, errors = similarity.query_factor(test.rows), []
    for number in range(VOTED_DRAWS):
        drawn = _draw(problem, counts[-1], number)
        votes = problem.train.signs[drawn] * np.isin(drawn, problem.learner.reasonable_indices_)
        landmarks = similarity.landmark_factor(problem.train.rows[drawn])
        errors.append([1 - test.accuracy(queries @ (votes[:n] @ landmarks[:n])) for n in counts])
    return np.array(errors).T


def _learned(problem: Problem, name: str, counts: Indices) -> Matrix:
    similarity, train, test = similarities(problem)[name], problem.few_train, problem.few_test
    fitted, tested = similarity.query_factor(train.rows), similarity.query_factor(test.rows)
    scale = similarity_bound(fitted, similarity.landmark_factor(train.rows))
    signed, errors = scale_rows(fitted, train.signs / scale), []
    for number in range(LEARNED_DRAWS):
        landmarks = similarity.landmark_factor(problem.train.rows[_draw(problem, counts[-1], number)])
        separators = (_alpha(problem, signed, landmarks[:n]) @ landmarks[:n] for n in counts)
        errors.append([1 - test.accuracy(tested @ separator) for separator in separators])
    return np.array(errors).T


def _alpha(problem: Problem, signed: Rows, landmarks: Rows) -> Vector:
    """Solve for α over the given landmarks, on K itself where they are fewer than the factors."""
    count, rank = landmarks.shape
    queries, factor = (dense(signed @ landmarks.T), None) if count < rank else (signed, landmarks)
    weights = hinge_weights(problem.settings.class_weight, problem.few_train.signs)
    return solve_l1_program(queries, factor, problem.settings.l1_penalty, row_weights=weights).alpha

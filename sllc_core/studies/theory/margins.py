"""How good SLLC's similarity and cosine are, on training and test rows."""

from dataclasses import dataclass, replace

import numpy as np

from sllc_core.arrays import Vector, dense
from sllc_core.goodness import mean_similarity
from sllc_core.similarity import Similarity
from sllc_core.studies.theory.problem import Problem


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


def measure_goodness(problem: Problem) -> Goodness:
    """On all the rows."""

    def compute() -> Goodness:
        sllc, cosine = (_margins(problem, *each) for each in similarities(problem).items())
        return Goodness(sllc, cosine, problem.settings.gamma, problem.tau, _peak(problem))

    return problem.cached("goodness", compute)


def _margins(problem: Problem, name: str, similarity: Similarity) -> Margins:
    reasonable = problem.train.take(problem.learner.reasonable_indices_)
    train, test = (
        side.signs * mean_similarity(similarity, side.rows, reasonable.rows, reasonable.signs)
        for side in (problem.train, problem.test)
    )
    return Margins(name, train, test)


def _peak(problem: Problem) -> float:
    """Exact for rank one. Otherwise it is the largest over `few_train`."""
    learner, rows = problem.learner, problem.train.rows
    if learner.regularizer in ("frobenius", "l21"):
        queries, landmarks = dense(learner.query_factor(rows)), dense(learner.landmark_factor(rows))
        return float(np.abs(queries).max() * np.abs(landmarks).max())
    return float(np.abs(learner.similarity(problem.few_train.rows, problem.few_train.rows)).max())

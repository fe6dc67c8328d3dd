"""What a learned matrix looks like: its eigenvalues beside LMNN's, and the neighbours that it picks."""

from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Matrix, Vector, squared_norms
from sllc_core.baselines.lmnn import LMNN
from sllc_core.baselines.neighbours import most_similar
from sllc_core.run.setting import Stage
from sllc_core.studies.lessons.contest import NEIGHBOURS, few_rows, learner
from sllc_core.studies.theory.problem import Problem, Sample


@dataclass(frozen=True, eq=False)
class Spectra:
    """Eigenvalues, largest first, each divided by its matrix's largest in size."""

    lmnn: LMNN
    of_distance: Vector
    of_similarity: Vector
    """Of (A + Aᵀ)/2, the part of A that xᵀAx sees."""
    triplets: int
    """LMNN's constraints: a row, one of its target neighbours, and a row of the other class."""
    anchor: Sample
    """The training row of the class +1 that is nearest to that class's mean."""
    anchor_position: int


@dataclass(frozen=True)
class NeighbourVote:
    """k-NN by largest K_A, on test rows."""

    distinct_sets: int
    agreement: float
    """With the linear classifier."""
    accuracy: float
    linear_accuracy: float


def spectra(problem: Problem) -> Spectra:
    train = few_rows(problem)
    lmnn = problem.cached(
        "LMNN", lambda: learner("LMNN", problem.settings).fit(train.rows, train.signs), Stage.NONE
    )
    matrix = problem.learner.A_
    sizes = np.unique(train.signs, return_counts=True)[1]
    triplets = int(np.sum(sizes * np.minimum(sizes - 1, NEIGHBOURS) * (len(train) - sizes)))
    members = np.flatnonzero(train.signs == train.signs.max())
    central = members[[squared_norms(train.rows[members] - train.rows[members].mean(axis=0)).argmin()]]
    return Spectra(
        lmnn,
        _eigenvalues(lmnn.get_mahalanobis_matrix()),
        _eigenvalues((matrix + matrix.T) / 2),
        triplets,
        train.take(central),
        int(problem.train.positions(len(train))[central[0]]),
    )


def neighbour_vote(problem: Problem) -> NeighbourVote:
    test = problem.few_test
    neighbours = most_similar(problem.learner, test.rows, problem.train.rows, NEIGHBOURS)
    votes = neighbours.votes((problem.train.signs > 0).astype(np.intp), 2) @ np.array([-1.0, 1.0])
    linear = problem.run.sllc.classifiers[problem.index].decision_function(test.rows)
    return NeighbourVote(
        len(np.unique(np.sort(neighbours.indices, axis=1), axis=0)),
        float(np.mean((votes > 0) == (linear > 0))),
        test.accuracy(votes),
        test.accuracy(linear),
    )


def _eigenvalues(symmetric: Matrix) -> Vector:
    values = np.linalg.eigvalsh(symmetric)[::-1]
    return (values / (np.abs(values).max() or 1.0)).round(9) + 0.0

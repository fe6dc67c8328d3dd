"""SLLC and its landmarks on one embedded fold, for many values of β at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from sllc_core.arrays import Labels, Matrix, Rows, Vector, scale_rows
from sllc_core.estimators.checks import hinge_weights, two_class_signs
from sllc_core.estimators.one_against_rest import TwoClassProblem, two_class_problems
from sllc_core.estimators.sllc import SLLC, draw_reasonable, signed_mean
from sllc_core.estimators.sparse_classifier import similarity_bound
from sllc_core.evaluation.folds import Fold, Folds
from sllc_core.similarity import FactoredMatrix
from sllc_core.solvers.l1.solve import solve_l1_program
from sllc_core.solvers.learn_matrix import effective_cost, factor_matrix, learn_matrix
from sllc_core.solvers.svm.solve import solve_hinge_path

_TOLERANCE = 1e-5
"""The duality gap of a fit that is only compared with others. A chosen model is refitted in full."""


@dataclass(frozen=True, eq=False)
class SignedProblem:
    """One two-class problem, as the solvers take it."""

    signs: Vector
    rows: Rows
    mean: Vector
    weights: Vector | None


def signed_problems(
    X: Rows, y: Labels, learner: SLLC, weights: Vector | None = None
) -> Iterator[SignedProblem]:
    """Give the two-class problems one at a time, since each holds a signed copy of the rows."""

    def signed(problem: TwoClassProblem) -> SignedProblem:
        signs = two_class_signs(problem.labels, np.unique(problem.labels))
        rows = scale_rows(X, signs)
        mean = signed_mean(rows, draw_reasonable(signs, learner.reasonable_fraction, learner.random_state))
        return SignedProblem(signs, rows, mean, hinge_weights(problem.class_weight, problem.labels, weights))

    return map(signed, two_class_problems(y, learner.class_weight))


def beta_at_unit_cost(X: Rows, y: Labels, learner: SLLC) -> float:
    """The β at which C = 1, so that β is this over C. With many classes, it is their mean C that is 1."""
    squared = float(np.mean([problem.mean @ problem.mean for problem in signed_problems(X, y, learner)]))
    return effective_cost(squared or 1.0, len(y), 1.0, learner.gamma)


def held_scores(fold: Fold, learner: SLLC, l1_penalty: float, costs: Sequence[float]) -> Matrix:
    """The scores of the fold's held-out rows: C × rows × two-class problems."""
    unit = beta_at_unit_cost(fold.train, fold.train_labels, learner)
    return path_scores(fold, learner, l1_penalty, [unit / cost for cost in costs], fold.held)


def held_weights(folds: Folds, learner: SLLC) -> Vector:
    """Weigh the held-out rows by their own weights, and as their classes are weighted in training."""
    labels = folds.parts[0].train_labels
    own = folds.predict(
        lambda fold: np.ones(len(fold.held_labels)) if fold.held_weights is None else fold.held_weights
    )
    if (weights := hinge_weights(learner.class_weight, labels)) is None:
        return own
    return own * weights[np.unique(labels, return_index=True)[1]][folds.held_classes]


def path_scores(fold: Fold, learner: SLLC, l1_penalty: float, betas: Sequence[float], rows: Rows) -> Matrix:
    """The scores that the classifier fitted on the fold gives to `rows`: β × rows × two-class problems."""
    scores = [
        [
            _landmark_scores(fold, problem, matrix, l1_penalty, rows)
            for matrix in _matrices(problem, learner, betas)
        ]
        for problem in signed_problems(fold.train, fold.train_labels, learner, fold.train_weights)
    ]
    return np.moveaxis(np.array(scores), 0, 2)


def _matrices(problem: SignedProblem, learner: SLLC, betas: Sequence[float]) -> list[FactoredMatrix]:
    rows, mean, gamma = problem.rows, problem.mean, learner.gamma
    if learner.regularizer != "frobenius" or not mean.any():
        return [
            learn_matrix(rows, mean, beta, gamma, learner.regularizer, row_weights=problem.weights).matrix
            for beta in betas
        ]
    costs = [effective_cost(float(mean @ mean), rows.shape[0], beta, gamma) for beta in betas]
    path = solve_hinge_path(rows, costs, row_weights=problem.weights, tol=_TOLERANCE)
    return [factor_matrix(gamma * solution.weights, mean) for solution in path]


def _landmark_scores(
    fold: Fold, problem: SignedProblem, matrix: FactoredMatrix, l1_penalty: float, rows: Rows
) -> Vector:
    keep_sparse = sparse.issparse(fold.train)
    queries = matrix.query_factor(fold.train, keep_sparse=keep_sparse)
    candidates = matrix.landmark_factor(fold.train, keep_sparse=keep_sparse)
    scale = similarity_bound(queries, candidates)
    signed_queries = scale_rows(queries, problem.signs / scale)
    alpha = solve_l1_program(signed_queries, candidates, l1_penalty, row_weights=problem.weights).alpha
    return matrix.query_factor(rows, keep_sparse=keep_sparse) @ (alpha @ candidates / scale)

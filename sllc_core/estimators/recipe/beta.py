"""Choose β: the value that gives the SVM's cost C which suits the embedded rows."""

from typing import Any

import numpy as np
from sklearn.base import clone

from sllc_core.arrays import Labels, Rows, Vector, rounded
from sllc_core.estimators.checks import hinge_weights
from sllc_core.estimators.defaults import DEFAULT_L1_PENALTY, PAPER_BETA
from sllc_core.estimators.one_against_rest import two_class_problems
from sllc_core.estimators.search.path import beta_at_unit_cost, held_scores, held_weights, signed_problems
from sllc_core.estimators.sllc import SLLC
from sllc_core.evaluation.calibration import calibrated_loss, margins, smoothed
from sllc_core.evaluation.folds import make_folds
from sllc_core.solvers.svm.solve import solve_hinge

_COSTS = (0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0)
_NEAR_BEST = 1.005
_FOLDS = 3


def choose_beta(
    points: Rows, y: Labels, learner: SLLC, recipe: str, cost: float | None, weights: Vector | None = None
) -> float:
    """The β for this learner. `cost` is the embedding's C; where it has none, folds choose one."""
    if recipe == "paper":
        return PAPER_BETA
    cost = cost / _unevenness(y, learner, weights) if cost else _cost_by_folds(points, y, learner, weights)
    if learner.regularizer == "l21":
        return rounded(_beta_for_l21(points, y, learner, cost))
    return rounded(beta_at_unit_cost(points, y, learner) / cost)


def _unevenness(y: Labels, learner: SLLC, own: Vector | None) -> float:
    """The mean squared weight of a row. Uneven weights leave fewer rows that count, so C must be lower."""
    problems = two_class_problems(y, learner.class_weight)
    weights = (hinge_weights(each.class_weight, each.labels, own) for each in problems)
    return float(np.mean([1.0 if each is None else np.mean(each**2) / each.mean() for each in weights]))


def _cost_by_folds(points: Rows, y: Labels, learner: SLLC, weights: Vector | None) -> float:
    """The lowest C whose held-out loss is near the best, along the SVM's path."""
    if len(np.unique(y)) == len(y):
        return 1.0
    seed: Any = learner.random_state or 0
    plain = clone(learner).set_params(regularizer="frobenius", reasonable_fraction=1.0)
    folds = make_folds(points, y, _FOLDS, seed, weights=weights)
    scores = folds.predict(lambda fold: held_scores(fold, plain, DEFAULT_L1_PENALTY, _COSTS), axis=1)
    losses = smoothed(calibrated_loss(margins(scores, folds.held_classes), held_weights(folds, learner)))
    return _COSTS[int(np.argmax(losses <= _NEAR_BEST * losses.min()))]


def _beta_for_l21(points: Rows, y: Labels, learner: SLLC, cost: float) -> float:
    """The β whose L1 penalty pulls on the SVM's solution as hard as the squared penalty does at this C."""
    betas = []
    for problem in signed_problems(points, y, learner):
        v = solve_hinge(problem.rows, cost, row_weights=problem.weights, tol=1e-3).weights
        if v.any() and problem.mean.any():
            penalty = v @ v / (cost * np.abs(v).sum())
            betas.append(penalty * np.linalg.norm(problem.mean) / (len(y) * learner.gamma))
    return float(np.median(betas)) if betas else PAPER_BETA

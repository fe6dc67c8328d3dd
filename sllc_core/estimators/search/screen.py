"""A quick first look at an embedding: least squares in place of the hinge loss, which has a closed form."""

import numpy as np
from scipy import linalg

from sllc_core.arrays import Matrix
from sllc_core.estimators.checks import ClassWeight, hinge_weights
from sllc_core.evaluation.folds import Fold

SCREEN_COSTS = np.logspace(-1, 4, 6)


def least_squares_scores(fold: Fold, class_weight: ClassWeight) -> Matrix:
    """Held-out scores of the v that minimises ‖v‖² + C Σ wᵢ (yᵢ − xᵢ·v)²: C × rows × two-class problems."""
    classes = np.unique(fold.train_labels)
    targets = np.where(
        fold.train_labels[:, None] == (classes[1:] if len(classes) == 2 else classes), 1.0, -1.0
    )
    rows = fold.train
    if (weights := hinge_weights(class_weight, fold.train_labels)) is not None:
        rows, targets = rows * np.sqrt(weights)[:, None], targets * np.sqrt(weights)[:, None]
    gram, pull, identity = rows.T @ rows, rows.T @ targets, np.eye(rows.shape[1])
    factors = (linalg.cho_factor(gram + identity / cost, check_finite=False) for cost in SCREEN_COSTS)
    return np.array([fold.held @ linalg.cho_solve(factor, pull, check_finite=False) for factor in factors])

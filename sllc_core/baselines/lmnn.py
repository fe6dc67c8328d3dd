"""Large-margin nearest neighbours (Weinberger and Saul, 2009)."""

from typing import Any

import numpy as np
from scipy.optimize import minimize

from sllc_core.arrays import Indices, Matrix, Vector
from sllc_core.baselines.lmnn_loss import Targets, find_targets, lmnn_loss
from sllc_core.baselines.mahalanobis import MahalanobisSimilarity, require_count, require_positive
from sllc_core.evaluation.sampling import stratified_sample

RIDGE = 1e-2
"""Keeps the change of variables finite along directions in which target neighbours do not differ."""


class LMNN(MahalanobisSimilarity):
    """Learn a distance under which each row's nearest like rows are nearer, by a margin, than unlike ones.

    L-BFGS runs on the linear map L itself, so M = LᵀL is positive semi-definite with no projection.

    Parameters
    ----------
    n_neighbors : target neighbours of each row. A class with that many rows or fewer uses all it has.
    pull_weight : weight of the pull on target neighbours; the push on impostors gets the rest.
    max_rows : above this many rows, learn from a stratified sample, as each step compares all unlike
        pairs. None uses every row.
    max_iter, tol : stop after so many steps, or when a step lowers the objective by less than this share.
    random_state : seeds the sample.

    Attributes
    ----------
    components_ : L.
    objective_ : the objective at L, over the rows used.
    n_rows_used_ : fewer than the training rows when they were sampled.
    n_iter_ : steps taken.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sllc_core import LMNN
    >>> X, y = load_iris(return_X_y=True)
    >>> LMNN().fit(X, y).components_.shape
    (4, 4)
    """

    def __init__(
        self,
        n_neighbors: int = 3,
        *,
        pull_weight: float = 0.5,
        max_rows: int | None = 10_000,
        max_iter: int = 500,
        tol: float = 1e-7,
        random_state: Any = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.pull_weight = pull_weight
        self.max_rows = max_rows
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _learn(self, rows: Matrix, codes: Indices) -> Matrix:
        self._check_settings()
        if self.max_rows is not None and len(rows) > self.max_rows:
            kept = stratified_sample(codes, self.max_rows, self.random_state)
            rows, codes = rows[kept], codes[kept]
        targets = find_targets(rows, codes, self.n_neighbors)
        whitening, start = _starting_point(rows, targets)
        whitened = rows @ whitening.T

        def loss(flat: Vector) -> tuple[float, Vector]:
            value, gradient = lmnn_loss(flat.reshape(start.shape), whitened, codes, targets, self.pull_weight)
            return value, gradient.ravel()

        options = {"maxiter": self.max_iter, "ftol": self.tol, "gtol": 0.0}
        found = minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options=options)
        linear_map = found.x.reshape(start.shape)
        self.objective_ = loss(found.x)[0]
        self.n_rows_used_ = len(rows)
        self.n_iter_ = max(int(found.nit), 1)
        return linear_map @ whitening

    def _check_settings(self) -> None:
        require_count("n_neighbors", self.n_neighbors)
        require_count("max_iter", self.max_iter)
        require_positive("pull_weight", self.pull_weight, below=1)
        require_positive("tol", self.tol)
        if self.max_rows is not None:
            require_count("max_rows", self.max_rows, lowest=2)


def _starting_point(rows: Matrix, targets: Targets) -> tuple[Matrix, Matrix]:
    """A change of variables that makes the pull term round, and the Euclidean distance written in them.

    That distance is scaled so that target neighbours start about one margin apart. The result then does
    not depend on the rows' unit, and the first step does not find every unlike row an impostor.
    """
    differences = targets.differences(rows).reshape(-1, rows.shape[1])
    scatter = differences.T @ differences / max(targets.present.sum(), 1.0)
    spread = rows.var(axis=0).sum()
    if np.trace(scatter) <= 1e-12 * spread:
        scatter = np.eye(rows.shape[1]) * (spread or 1.0) / rows.shape[1]
    variances, axes = np.linalg.eigh(scatter)
    deviations = np.sqrt(variances + RIDGE * variances.mean())
    return axes.T / deviations[:, None], np.diag(deviations) / np.sqrt(variances.sum())

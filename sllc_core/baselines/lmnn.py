"""Large-margin nearest neighbours (Weinberger and Saul, 2009).

    w · Σᵢⱼ d²(i, j)  +  (1 − w) · Σᵢⱼₗ [1 + d²(i, j) − d²(i, l)]₊

Here j runs over the target neighbours of row i, and l over the rows of other classes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from sklearn.neighbors import NearestNeighbors

from sllc_core.arrays import Indices, Matrix, Vector, squared_norms
from sllc_core.baselines.mahalanobis import MahalanobisSimilarity
from sllc_core.estimators.checks import check_count, check_positive
from sllc_core.evaluation.folds import stratified_sample

RIDGE = 1e-2
"""Keeps the change of variables finite along directions in which target neighbours do not differ."""
BLOCK_CELLS = 500_000
"""The most distances held at once."""


@dataclass(frozen=True)
class Targets:
    """For each row, the nearest rows of its own class. A small class leaves some places empty."""

    neighbours: Indices
    """N × k. An empty place holds the row itself."""
    present: Matrix
    """N × k: 1 where the place is filled, else 0."""

    def differences(self, points: Matrix) -> Matrix:
        """Each point minus each of its targets, N × k × d."""
        return points[:, None, :] - points[self.neighbours]


def find_targets(rows: Matrix, codes: Indices, n_neighbors: int) -> Targets:
    width = max(1, min(n_neighbors, np.bincount(codes).max() - 1))
    neighbours = np.repeat(np.arange(len(rows))[:, None], width, axis=1)
    present = np.zeros(neighbours.shape)
    for code in np.unique(codes):
        members = np.flatnonzero(codes == code)
        if count := min(width, len(members) - 1):
            nearest = NearestNeighbors(n_neighbors=count).fit(rows[members]).kneighbors(return_distance=False)
            neighbours[members, :count] = members[nearest]
            present[members, :count] = 1.0
    return Targets(neighbours, present)


def lmnn_loss(
    linear_map: Matrix, rows: Matrix, codes: Indices, targets: Targets, pull_weight: float
) -> tuple[float, Matrix]:
    """The objective at `linear_map`, and its gradient, with impostors searched a block at a time."""
    points = rows @ linear_map.T
    differences = targets.differences(points)
    target_distances = np.einsum("ijk,ijk->ij", differences, differences)
    margins = np.ascontiguousarray(((1 + target_distances) * targets.present).T)
    target_weights = pull_weight * targets.present
    push_weight = 1 - pull_weight
    value = pull_weight * target_distances.sum()
    forces = np.zeros_like(points)

    for anchors, impostors, distances in _impostors(points, codes, margins.max(axis=0)):
        weights = np.zeros(len(anchors))
        for place, margin in enumerate(margins):
            violations = np.maximum(margin[anchors] - distances, 0.0)
            active = push_weight * (violations > 0)
            value += push_weight * violations.sum()
            weights -= active
            target_weights[:, place] += np.bincount(anchors, active, len(points))
        forces += _laplacian_product(points, anchors, impostors, weights)

    every = np.repeat(np.arange(len(points)), targets.neighbours.shape[1])
    forces += _laplacian_product(points, every, targets.neighbours.ravel(), target_weights.ravel())
    return float(value), 2 * forces.T @ rows


def _impostors(points: Matrix, codes: Indices, reach: Vector) -> Iterator[tuple[Indices, Indices, Vector]]:
    """Batches of (i, l, d²(i, l)) over the pairs of unlike rows with d²(i, l) below the reach of i."""
    norms, ones = squared_norms(points), np.ones(len(points))
    # One product of these two gives reach − d², so that a block is passed over only once more.
    left = np.column_stack([2 * points, reach - norms, -ones])
    right = np.column_stack([points, ones, norms])
    batch: list[tuple[Indices, Indices, Vector]] = []
    held = 0
    for code in range(codes.max() + 1):
        members, others = np.flatnonzero((codes == code) & (reach > 0)), np.flatnonzero(codes != code)
        unlike = right[others].T
        step = max(1, BLOCK_CELLS // len(others))
        for start in range(0, len(members), step):
            block = members[start : start + step]
            slack = (left[block] @ unlike).ravel()
            found = np.flatnonzero(slack > 0)
            within, among = np.divmod(found, len(others))
            anchors = block[within]
            batch.append((anchors, others[among], np.maximum(reach[anchors] - slack[found], 0.0)))
            held += len(found)
            if held >= BLOCK_CELLS:
                yield _joined(batch)
                batch, held = [], 0
    if held:
        yield _joined(batch)


def _joined(batch: list[tuple[Indices, Indices, Vector]]) -> tuple[Indices, Indices, Vector]:
    anchors, impostors, distances = map(np.concatenate, zip(*batch, strict=True))
    return anchors, impostors, distances


def _laplacian_product(points: Matrix, first: Indices, second: Indices, weights: Vector) -> Matrix:
    """Half the gradient, in the points, of Σ weight · ‖first − second‖²: a graph Laplacian times them."""
    size = len(points)
    graph = sparse.coo_array((weights, (first, second)), shape=(size, size))
    degrees = np.bincount(first, weights, size) + np.bincount(second, weights, size)
    return degrees[:, None] * points - graph @ points - graph.T @ points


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
        check_count("n_neighbors", self.n_neighbors)
        check_count("max_iter", self.max_iter)
        check_positive("pull_weight", self.pull_weight, below=1)
        check_positive("tol", self.tol)
        if self.max_rows is not None:
            check_count("max_rows", self.max_rows, lowest=2)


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

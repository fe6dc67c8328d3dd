"""A few learned points in place of kernel PCA's basis of training rows. This is our extension of the paper.

As in ProtoNN (Gupta and others, ICML 2017), the prototypes B and the width σ minimise

    softmax loss of k(x, B) W + b  +  (λ/2) tr(Wᵀ k(B, B) W)

together with W and b, which are then thrown away: SLLC learns the classifier.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg, optimize, sparse
from sklearn.utils import check_random_state

from sllc_core.arrays import Indices, Labels, Matrix, Rows, Vector, dense, squared_norms
from sllc_core.estimators.checks import ClassWeight, hinge_weights
from sllc_core.estimators.kernel_map import Kernel, KernelMap, mean_distance, squared_distances
from sllc_core.evaluation.folds import MOST_ROWS, stratified_sample
from sllc_core.progress import checkpoint

STEPS = 200
PENALTY = 0.1
"""λ, times the number of rows."""
_PACE = 0.2
"""The speed of B and σ against that of W and b, which need time to tell them where to go."""
_LOG_SIGMA_LIMIT = 7.0
_RIDGE = 1e-8
"""Keeps k(B, B) invertible when two prototypes meet."""


def learn_prototypes(
    X: Rows,
    y: Labels,
    count: int,
    sigma: float | None,
    class_weight: ClassWeight,
    random_state: Any,
    *,
    off_rows: bool = False,
) -> KernelMap:
    """Learn the map x ↦ k(x, B) k(B, B)^(−1/2), less its mean. A given σ is held fixed.

    There are never more prototypes than different rows. With `off_rows`, none stays on a training row.
    """
    generator = check_random_state(random_state)
    sample = stratified_sample(y, MOST_ROWS, generator)
    rows, labels = dense(X[sample]), np.unique(y[sample], return_inverse=True)[1]
    weights = hinge_weights(class_weight, y[sample])
    # Measured from their centre in units of the first σ, all tables look alike to the optimiser.
    centre = rows.mean(axis=0)
    unit = sigma or mean_distance(rows[:: len(rows) // 500 + 1] - centre) / 2
    loss = PrototypeLoss(
        (rows - centre) / unit, labels, np.ones(len(rows)) if weights is None else weights, not sigma
    )
    points, width = loss.minimise(_cluster_centres(loss.rows, labels, count, generator))
    moved = _move_off_rows(points, loss.rows)
    points = moved if off_rows else points
    prototypes, kernel = points * unit + centre, Kernel("gaussian", width * unit)
    # Centring on B, as kernel PCA would, loses the direction that tells the near from the far.
    values, vectors = linalg.eigh(Kernel("gaussian", width)(points, points))
    projection = np.ascontiguousarray(vectors / np.sqrt(values + _RIDGE) @ vectors.T)
    shift = kernel(rows, prototypes).mean(axis=0) @ projection
    basis = sparse.csr_array(prototypes) if sparse.issparse(X) else prototypes
    return KernelMap(
        kernel, basis, projection, shift, learned=True, of_rows=not np.array_equal(moved, points)
    )


def _move_off_rows(points: Matrix, rows: Matrix) -> Matrix:
    """Move a point that is ten times nearer one row than its third nearest to the mean of those three."""
    distinct, moved = np.unique(rows, axis=0), points.copy()
    for point, distances in zip(moved, squared_distances(points, distinct), strict=True):
        nearest = np.argsort(distances)[:3]
        if 100 * distances[nearest[0]] <= distances[nearest[-1]]:
            point[:] = distinct[nearest].mean(axis=0)
    return moved


def _cluster_centres(rows: Matrix, labels: Indices, count: int, generator: np.random.RandomState) -> Matrix:
    """k-means within each class. The prototypes are dealt to the classes in turn, the largest first."""
    from scipy.cluster.vq import kmeans2  # not at start-up

    classes = [np.unique(rows[labels == label].round(9), axis=0) for label in range(labels.max() + 1)]
    turns = sorted(
        (turn, -len(members), label)
        for label, members in enumerate(classes)
        for turn in range(min(len(members), count))
    )
    shares = np.bincount([label for *_, label in turns[:count]], minlength=len(classes))
    return np.vstack(
        [
            kmeans2(members, share, minit="++", rng=generator.randint(2**31 - 1))[0]
            for members, share in zip(classes, shares, strict=True)
            if share
        ]
    )


@dataclass(frozen=True, eq=False)
class PrototypeLoss:
    """The loss of B, log σ, W and b, given as one vector. Arrays have a column a row, which is faster."""

    rows: Matrix
    labels: Indices
    weights: Vector
    learns_sigma: bool

    def minimise(self, start: Matrix) -> tuple[Matrix, float]:
        """The prototypes and σ that L-BFGS reaches from these prototypes and σ = 1."""
        first = np.concatenate([start.ravel(), np.zeros(1 + (len(start) + 1) * len(self._targets))])
        pace = np.where(np.arange(len(first)) <= start.size, _PACE, 1.0)

        def paced(vector: Vector) -> tuple[float, Vector]:
            value, gradient = self(vector * pace)
            return value, gradient * pace

        found = optimize.minimize(
            paced, first / pace, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}
        )
        points, log_sigma, _, _ = self._parts(found.x * pace)
        return points, float(np.exp(log_sigma))

    def __call__(self, vector: Vector) -> tuple[float, Vector]:
        checkpoint()
        points, log_sigma, W, b = self._parts(vector)
        precision, penalty = np.exp(-2 * log_sigma), PENALTY / len(self.rows)
        # −‖x − z‖²/2σ² is the product of (z, −1/2, −‖z‖²/2)/σ² with (x, ‖x‖², 1).
        factors = precision * np.column_stack(
            [points, np.full(len(points), -0.5), -0.5 * squared_norms(points)]
        )
        own = _extended(points)
        kernel, gram = _exp(factors @ self._columns), _exp(factors @ own)

        scores = W.T @ kernel + b[:, None]
        scores -= scores.max(axis=0)
        chances = np.exp(scores)
        totals = chances.sum(axis=0)
        value = self._shares @ np.log(totals) - np.vdot(self._targets, scores)
        errors = chances * (self._shares / totals) - self._targets

        by_weights = kernel @ errors.T + penalty * gram @ W
        # The slopes along each exponent give the slopes along `factors`, and so along B and σ.
        kernel *= W @ errors
        gram *= penalty / 2 * (W @ W.T)
        by_rows, by_own = kernel @ self._columns.T, gram @ own.T
        pulls = by_rows + 2 * by_own
        by_points = precision * (pulls[:, :-2] - pulls[:, -1:] * points)
        is_free = self.learns_sigma and abs(log_sigma) < _LOG_SIGMA_LIMIT
        by_sigma = -2 * np.vdot(factors, by_rows + by_own) * is_free
        gradient = np.concatenate([by_points.ravel(), [by_sigma], by_weights.ravel(), errors.sum(axis=1)])
        return float(value + gram.sum()), gradient

    def _parts(self, vector: Vector) -> tuple[Matrix, float, Matrix, Vector]:
        width, classes = self.rows.shape[1], len(self._targets)
        count = (len(vector) - 1 - classes) // (width + classes)
        at = count * width
        log_sigma = min(max(vector[at], -_LOG_SIGMA_LIMIT), _LOG_SIGMA_LIMIT)
        W = vector[at + 1 : -classes].reshape(count, classes)
        return vector[:at].reshape(count, width), log_sigma, W, vector[-classes:]

    @cached_property
    def _columns(self) -> Matrix:
        return _extended(self.rows)

    @cached_property
    def _shares(self) -> Vector:
        return self.weights / self.weights.sum()

    @cached_property
    def _targets(self) -> Matrix:
        return (np.arange(self.labels.max() + 1)[:, None] == self.labels) * self._shares


def _extended(rows: Matrix) -> Matrix:
    return np.ascontiguousarray(np.vstack([rows.T, squared_norms(rows), np.ones(len(rows))]))


def _exp(exponents: Matrix) -> Matrix:
    """Exponentiate in place, with a floor that avoids subnormal numbers, which are many times slower."""
    return np.exp(exponents.clip(-100, 0, out=exponents), out=exponents)

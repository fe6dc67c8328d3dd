"""LMNN's objective and its gradient, with impostors searched a block at a time.

    w · Σᵢⱼ d²(i, j)  +  (1 − w) · Σᵢⱼₗ [1 + d²(i, j) − d²(i, l)]₊

Here j runs over the target neighbours of row i, and l over the rows of other classes.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from sllc_core.arrays import Indices, Matrix, Vector, squared_norms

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
    """The objective at `linear_map`, and its gradient."""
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
        forces += _forces(points, anchors, impostors, weights)

    every = np.repeat(np.arange(len(points)), targets.neighbours.shape[1])
    forces += _forces(points, every, targets.neighbours.ravel(), target_weights.ravel())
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


def _forces(points: Matrix, first: Indices, second: Indices, weights: Vector) -> Matrix:
    """Half the gradient, in the points, of Σ weight · ‖first − second‖²: a graph Laplacian times them."""
    size = len(points)
    graph = sparse.coo_array((weights, (first, second)), shape=(size, size))
    degrees = np.bincount(first, weights, size) + np.bincount(second, weights, size)
    return degrees[:, None] * points - graph @ points - graph.T @ points

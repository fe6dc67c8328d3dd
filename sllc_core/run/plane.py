"""The plane on which the data and a decision surface are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse, spatial

from sllc_core.arrays import Indices, Matrix, Rows, Vector, dense
from sllc_core.estimators.one_against_rest import class_scores
from sllc_core.estimators.sparse_classifier import SparseSimilarityClassifier
from sllc_core.run.embedded import Embedded

if TYPE_CHECKING:
    from sklearn.decomposition import PCA

_GRID = 56
_NEIGHBOURS = 12


@dataclass(frozen=True)
class Plane:
    """The features themselves when there are at most two, else their two principal components.

    A projection has no decision surface of its own, and a slice through many dimensions can miss all the
    data. So a projection's grid takes the mean score of the nearest drawn rows.
    """

    axis_names: tuple[str, str]
    x: Vector
    y: Vector
    probes: Rows
    """The embedded points whose scores make the surface."""
    averaging: Rows | None
    """For a projection: grid nodes × probes."""
    projection: "PCA | None"

    def scores(self, classifiers: Sequence[SparseSimilarityClassifier]) -> Matrix:
        """Indexed by two-class problem, then y, then x."""
        scores = class_scores(classifiers, self.probes)
        if self.averaging is not None:
            scores = self.averaging @ scores
        return scores.T.reshape(-1, len(self.y), len(self.x))

    def place(self, data: Embedded, rows: Indices) -> Matrix:
        """Where some of the dataset's rows lie."""
        return _place(data, rows, self.projection) if len(rows) else np.empty((0, 2))


def fit_plane(data: Embedded, drawn: Indices, bounds: tuple[Vector, Vector] | None = None) -> Plane:
    """`drawn` are positions among the training rows. `bounds` are the lowest and highest corner."""
    rows, names = data.split.train[drawn], data.preparation.output_names
    projection = None
    if len(names) > 2:
        projection = _principal_components(data.steps.scaling(data.prepared(rows)))
    points = _place(data, rows, projection)
    low, high = bounds or _padded(np.vstack([points, _place(data, data.split.test[:2000], projection)]))
    x, y = np.linspace(low[0], high[0], _GRID), np.linspace(low[1], high[1], _GRID)
    nodes = np.column_stack([axis.ravel() for axis in np.meshgrid(x, y)])
    if projection is None:
        return Plane(
            (names[0], names[-1] if len(names) == 2 else ""),
            x,
            y,
            data.steps(nodes[:, : len(names)]),
            None,
            None,
        )
    shares = np.nan_to_num(projection.explained_variance_ratio_)
    first, second = (f"PC{axis + 1} of the features ({share:.0%})" for axis, share in enumerate(shares))
    return Plane((first, second), x, y, data.train[drawn], _averaging(points, nodes), projection)


def _principal_components(scaled: Rows) -> "PCA":
    from sklearn.decomposition import PCA  # slow to import, and Explore never projects

    if sparse.issparse(scaled) and scaled.shape[0] > 2 and scaled.count_nonzero():
        return PCA(2, svd_solver="arpack", random_state=0).fit(scaled)
    with np.errstate(invalid="ignore", divide="ignore"):
        return PCA(2, random_state=0).fit(dense(scaled))


def _place(data: Embedded, rows: Indices, projection: "PCA | None") -> Matrix:
    values = data.prepared(rows)
    if projection is not None:
        return projection.transform(data.steps.scaling(values))
    return np.pad(dense(values), ((0, 0), (0, 2 - values.shape[1])))


def _padded(points: Matrix) -> tuple[Vector, Vector]:
    low, high = points.min(axis=0), points.max(axis=0)
    margin = np.where(high > low, 0.06 * (high - low), 1.0)
    return low - margin, high + margin


def _averaging(points: Matrix, nodes: Matrix) -> Rows:
    count = min(_NEIGHBOURS, len(points))
    distances, neighbours = spatial.KDTree(points).query(nodes, k=count)
    weights = np.exp(-3 * (distances / np.maximum(distances[:, -1:], 1e-300)) ** 2)
    weights /= weights.sum(axis=1, keepdims=True)
    starts = np.arange(0, weights.size + 1, count)
    return sparse.csr_array((weights.ravel(), neighbours.ravel(), starts), shape=(len(nodes), len(points)))

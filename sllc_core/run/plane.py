"""The plane on which data of at most two features, and its decision surface, are drawn."""

from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Indices, Matrix, Rows, Vector, dense
from sllc_core.run.embedded import Embedded

_GRID = 56


@dataclass(frozen=True)
class Plane:
    axis_names: tuple[str, str]
    x: Vector
    y: Vector
    nodes: Matrix
    """The grid's points, line by line from the bottom."""
    probes: Rows
    """The nodes, embedded."""
    places: Matrix
    """Of the drawn rows."""

    @staticmethod
    def place(data: Embedded, rows: Indices) -> Matrix:
        """Where some of the dataset's rows lie."""
        values = dense(data.prepared(rows))[:, : data.preparation.n_filled] if len(rows) else np.empty((0, 2))
        return np.pad(values, ((0, 0), (0, 2 - values.shape[1])))


def fit_plane(data: Embedded, drawn: Indices, square: tuple[float, float] | None = None) -> Plane:
    """`drawn` are positions among the training rows. `square` fixes the range of both axes."""
    names = data.preparation.output_names[: data.preparation.n_filled]
    places = Plane.place(data, data.split.train[drawn])
    shown = np.vstack([places, Plane.place(data, data.split.test[:2000])])
    low, high = (np.full(2, end) for end in square) if square else _padded(shown)
    x, y = np.linspace(low[0], high[0], _GRID), np.linspace(low[1], high[1], _GRID)
    nodes = np.column_stack([axis.ravel() for axis in np.meshgrid(x, y)])[:, : len(names)]
    probes = data.steps(np.pad(nodes, ((0, 0), (0, len(data.preparation.gappy)))))
    return Plane((names[0], names[-1] if len(names) == 2 else ""), x, y, nodes, probes, places)


def _padded(points: Matrix) -> tuple[Vector, Vector]:
    low, high = points.min(axis=0), points.max(axis=0)
    margin = np.where(high > low, 0.06 * (high - low), 1.0)
    return low - margin, high + margin

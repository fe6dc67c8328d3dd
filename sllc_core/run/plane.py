"""The plane on which data of at most two features, and its decision surface, are drawn."""

from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Indices, Matrix, Rows, Vector, dense
from sllc_core.datasets.entries import DRAWN
from sllc_core.datasets.sketch import SIDE
from sllc_core.run.embedded import Embedded

_GRID, _COARSE_GRID = 56, 28


@dataclass(frozen=True)
class Plane:
    axis_names: tuple[str, str]
    x: Vector
    y: Vector
    nodes: Matrix
    """The grid's points, line by line from the bottom."""
    probes: Rows
    """The nodes, embedded."""


def place(data: Embedded, rows: Indices) -> Matrix:
    """Where some of the dataset's rows lie."""
    values = dense(data.prepared(rows))[:, : data.preparation.n_filled]
    return np.pad(values, ((0, 0), (0, 2 - values.shape[1])))


def fit_plane(data: Embedded, drawn: Indices, *, is_coarse: bool = False) -> Plane:
    """Lay a grid over the `drawn` training rows and some test rows, or over a drawing's whole square."""
    names = data.preparation.output_names[: data.preparation.n_filled]
    shown = place(data, np.r_[data.split.train[drawn], data.split.test[:2000]])
    for before in data.dataset.provenance.vacated:  # so that the plane does not shrink behind a point
        shown = np.vstack([shown, (*before, 0)[:2]])
    is_drawing = data.dataset.provenance.source == DRAWN and 0 <= shown.min() <= shown.max() <= SIDE
    low, high = (np.zeros(2), np.full(2, SIDE)) if is_drawing else _padded(shown)
    x, y = np.linspace(low, high, _COARSE_GRID if is_coarse else _GRID).T
    nodes = np.column_stack([axis.ravel() for axis in np.meshgrid(x, y)])[:, : len(names)]
    probes = data.steps(np.pad(nodes, ((0, 0), (0, len(data.preparation.gappy)))))
    return Plane((names[0], names[-1] if len(names) == 2 else ""), x, y, nodes, probes)


def _padded(points: Matrix) -> tuple[Vector, Vector]:
    low, high = points.min(axis=0), points.max(axis=0)
    margin = np.where(high > low, 0.06 * (high - low), 1.0)
    return low - margin, high + margin

"""A as a heatmap."""

from collections.abc import Sequence

import numpy as np

from sllc_core.arrays import Indices, squared_norms
from sllc_core.figures import style
from sllc_core.figures.figure import Figure, Spec, literal
from sllc_core.run.fit import Run
from sllc_core.similarity import FactoredMatrix

_MAX_WHOLE = 200
_HEAVIEST = 30
_MAX_TICKS = 13


def matrix_heatmap(run: Run, problem: int = 0) -> Figure:
    whose = f" for “{run.dataset.classes[problem]}”" if len(run.similarities) > 1 else ""
    return heatmap(run.similarities[problem].matrix_, run.data.coordinate_names, name=f"A{whose}")


def heatmap(matrix: FactoredMatrix, names: Sequence[str], name: str, rows: Indices | None = None) -> Figure:
    """`rows` are the coordinates to show."""
    if rows is None:
        rows = heaviest_coordinates(matrix, matrix.size if matrix.size <= _MAX_WHOLE else _HEAVIEST)
    entries = matrix.block(rows, rows)
    limit = float(np.abs(entries).max()) or 1.0
    shown = [names[index] for index in rows]
    trace = {
        "type": "heatmap",
        "z": entries,
        "x": [literal(each) for each in shown],
        "y": [literal(each) for each in shown],
        "zmin": -limit,
        "zmax": limit,
        "colorscale": style.diverging(),
        "colorbar": {
            "thickness": 10,
            "outlinewidth": 0,
            "xpad": 4,
            "ypad": 0,
            "nticks": 6,
            "tickformat": ".2~g",
        },
        "hovertemplate": "row %{y}<br>column %{x}<br>%{z:.3g}<extra></extra>",
    }
    room = 14 + 6 * min(max(map(len, shown)), 14)
    layout = style.layout(
        _ticks(shown) | {"tickangle": -45},
        _ticks(shown) | {"autorange": "reversed"},
        margin={"l": room, "r": 68, "t": 6, "b": round(0.75 * room) + 8, "autoexpand": False},
    )
    caption = (
        f"The {len(rows)} heaviest of {matrix.size:,} rows and columns." if len(rows) < matrix.size else ""
    )
    return Figure(f"{name}: rank {matrix.rank():,}, norm {matrix.norm():.3g}", [trace], layout, caption)


def heaviest_coordinates(matrix: FactoredMatrix, count: int) -> Indices:
    """In rising order: those whose row or column of A, or of A − I, is among the longest, taken in turn."""
    sides = (matrix.left, matrix.right @ np.linalg.qr(matrix.left).R.T)
    in_turn = np.column_stack([np.argsort(-squared_norms(side), kind="stable")[:count] for side in sides])
    return np.sort(list(dict.fromkeys(in_turn.ravel()))[:count])


def _ticks(names: list[str]) -> Spec:
    step = -(-len(names) // _MAX_TICKS)
    return style.axis(
        type="category",
        tickvals=list(range(0, len(names), step)),
        ticktext=[literal(each, 14) for each in names[::step]],
        ticks="",
        showgrid=False,
    )

"""One prediction's scores."""

from collections.abc import Sequence

import numpy as np

from sllc_core.arrays import Indices, Matrix, Vector
from sllc_core.figures import style
from sllc_core.figures.curves import vertical
from sllc_core.figures.figure import Figure, Spec, literal

_BINS = 40
_MOST_CLASSES = 10


def score_chart(
    scores: Matrix, position: int, row: int, classes: Sequence[str], labels: Indices | None
) -> Figure:
    """The scores at `position`, which is numbered `row`. `labels` are the true classes, where known."""
    if scores.shape[1] == 1:
        return _among_all_rows(scores[:, 0], position, row, classes, labels)
    return _by_class(scores[position], row, classes)


def _among_all_rows(
    scores: Vector, position: int, row: int, classes: Sequence[str], labels: Indices | None
) -> Figure:
    reach = 1.02 * float(np.abs(scores).max()) or 1.0
    edges = np.linspace(-reach, reach, _BINS + 1)
    groups = scores > 0 if labels is None else labels
    bars: list[Spec] = [
        {
            "type": "bar",
            "name": literal(name, 24),
            "x": (edges[1:] + edges[:-1]) / 2,
            "y": np.histogram(scores[groups == at], edges)[0],
            "marker": {
                "color": style.faded(style.class_colour(at), 0.75),
                "pattern": {"shape": "/" * at, "fillmode": "overlay", "solidity": 0.15},
            },
            "hovertemplate": "%{y:,} rows<extra></extra>",
        }
        for at, name in enumerate(classes)
    ]
    rules = [
        vertical(0, line={"color": style.MUTED, "dash": "dash"}),
        vertical(float(scores[position]), line={"color": style.INK, "width": 3}),
    ]
    layout = style.layout(style.axis("score"), style.axis("rows"), {"t": 30}, shapes=rules, showlegend=True)
    layout |= {"barmode": "stack", "bargap": 0.05}
    layout["legend"]["traceorder"] = "normal"
    kind = "predicted" if labels is None else "true"
    caption = f"Rows by {kind} class. The solid line is row {row}; the answer changes at the dashes."
    return Figure(f"Row {row} among all the scores", bars, layout, caption)


def _by_class(scores: Vector, row: int, classes: Sequence[str]) -> Figure:
    order = np.argsort(-scores, kind="stable")[:_MOST_CLASSES].tolist()
    places = list(range(len(order)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": scores[order],
        "y": places,
        "marker": {"color": [style.faded(style.class_colour(at), 0.75) for at in order]},
        "hovertemplate": "%{x:.4g}<extra></extra>",
    }
    names = style.axis(
        tickvals=places,
        ticktext=[literal(classes[at], 16) for at in order],
        autorange="reversed",
        automargin=True,
        showgrid=False,
    )
    caption = "Each class is scored against all the others, and the highest wins."
    if len(order) < len(classes):
        caption += f" These are the best {len(order)} of {len(classes)}."
    layout = style.layout(style.axis("score", zeroline=True), names, showlegend=False)
    return Figure(f"Row {row}: each class's score", [bars], layout, caption)

"""One row's scores, when there are more than two classes."""

from collections.abc import Sequence

import numpy as np

from sllc_core.arrays import Vector
from sllc_core.figures import style
from sllc_core.figures.figure import Figure, literal
from sllc_core.messages import shortened

_MOST_CLASSES = 10


def score_chart(scores: Vector, row: int, classes: Sequence[str]) -> Figure:
    order = np.argsort(-scores, kind="stable")[:_MOST_CLASSES].tolist()
    places, short = list(range(len(order))), shortened(classes, 16)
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
        ticktext=[literal(short[at]) for at in order],
        autorange="reversed",
        automargin=True,
        showgrid=False,
    )
    caption = "Each class is scored against all the others, and the highest wins."
    if len(order) < len(classes):
        caption += f" These are the best {len(order)} of {len(classes)}."
    layout = style.layout(style.axis("score", zeroline=True), names, showlegend=False)
    return Figure(f"Row {row}: each class's score", [bars], layout, caption)

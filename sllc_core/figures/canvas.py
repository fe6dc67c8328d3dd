"""The square on which points are drawn by hand, with SLLC's decision surface once there is one."""

import numpy as np

from sllc_core.arrays import Indices, Matrix
from sllc_core.datasets.sketch import CLASSES, SIDE, Sketch
from sllc_core.figures import style
from sllc_core.figures.curves import markers
from sllc_core.figures.figure import Figure, KeyEntry, Spec
from sllc_core.figures.points import class_key
from sllc_core.figures.surface import decision_surface
from sllc_core.run.fit import Run

_SQUARE = (-0.02 * SIDE, 1.02 * SIDE)
"""A little wider than the points can be, so that none is cut in half."""
_SIZE = 12
_ENLARGED = 1.7


def fitted_canvas(run: Run) -> Figure:
    """Every point: Explore's surface shows the training rows, and the held-out ones are added."""
    surface = decision_surface(run, run.sllc, square=_SQUARE)
    places = run.dataset.features.iloc[run.data.split.test].to_numpy()
    held_out = _points(places, run.data.test_labels, run.dataset.classes, "-open-dot", ", held out")
    key = (*surface.key, KeyEntry("⊙", style.MUTED, "held out for testing"))
    traces = [*map(_enlarged, surface.data), *held_out]
    return Figure("Your drawing, with SLLC's boundary", traces, _layout(), key=key)


def bare_canvas(sketch: Sketch) -> Figure:
    """The points alone, while there are too few for a model."""
    places = np.array([(point.x, point.y) for point in sketch.points]).reshape(-1, 2)
    labels = np.array([point.label for point in sketch.points], dtype=np.intp)
    return Figure("Your drawing", _points(places, labels, CLASSES), _layout(), key=tuple(class_key(CLASSES)))


def _points(
    places: Matrix, labels: Indices, classes: tuple[str, ...], variant: str = "", remark: str = ""
) -> list[Spec]:
    traces = []
    for label, name in enumerate(classes):
        x, y = places[labels == label].T
        symbol, colour = style.class_symbol(label) + variant, style.class_colour(label)
        marker = {"symbol": symbol, "size": _SIZE, "color": colour, "line": {"width": 1.6 if variant else 0}}
        traces.append(markers(x, y, marker, name=name + remark, hoverinfo="skip"))
    return traces


def _enlarged(trace: Spec) -> Spec:
    """Markers large enough to click on, and no hover box to hide the next click's place."""
    if "marker" not in trace:
        return trace
    marker = trace["marker"] | {"size": _ENLARGED * trace["marker"]["size"]}
    return trace | {"marker": marker, "hoverinfo": "skip", "hovertemplate": None}


def _layout() -> Spec:
    x, y = (
        style.axis(
            name,
            range=list(_SQUARE),
            fixedrange=True,
            constrain="domain",
            showline=True,
            mirror=True,
            dtick=1,
        )
        for name in ("x1", "x2")
    )
    return style.layout(x | {"constraintoward": "left"}, y | {"scaleanchor": "x", "constraintoward": "top"})

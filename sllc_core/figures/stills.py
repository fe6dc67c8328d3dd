"""SLLC's four pictures on the stage, each as a figure of its own."""

from collections.abc import Callable

import numpy as np

from sllc_core.estimators.one_against_rest import class_scores
from sllc_core.figures import style
from sllc_core.figures.curves import vertical
from sllc_core.figures.figure import Figure, Spec, literal
from sllc_core.figures.maps import similarity_map
from sllc_core.figures.matrix import matrix_heatmap
from sllc_core.figures.stage.cast import is_plane
from sllc_core.figures.surface import decision_surface
from sllc_core.run.fit import Run

_PAIRED_ROWS = 100
_BINS = 30


def _row_against_row(run: Run, problem: int) -> Figure:
    """K_A between evenly spaced training rows, sorted by class."""
    data, classes = run.data, run.dataset.classes
    by_class = np.argsort(data.train_labels, kind="stable")
    rows = by_class[np.linspace(0, len(by_class) - 1, min(len(by_class), _PAIRED_ROWS)).astype(np.intp)]
    numbers = [f"row {number}" for number in run.dataset.source_rows[data.split.train[rows]]]
    trace = {
        "type": "heatmap",
        "z": run.similarities[problem].similarity(data.train[rows], data.train[rows]),
        "x": numbers,
        "y": numbers,
        "zmid": 0,
        "colorscale": style.diverging(),
        "hovertemplate": "K(%{y}, %{x}) = %{z:.3g}<extra></extra>",
    }
    present, starts, counts = np.unique(data.train_labels[rows], return_index=True, return_counts=True)
    names = [literal(classes[label], 14) for label in present]
    ticks = style.axis(tickvals=starts + counts // 2, ticktext=names, showgrid=False, automargin=True)
    whose = f" for “{classes[problem]}”" if len(run.similarities) > 1 else ""
    layout = style.layout(ticks, ticks | {"autorange": "reversed"})
    return Figure(f"SLLC: similarity{whose}", [trace], layout, f"{len(rows)} training rows, sorted by class.")


def _decision(run: Run, problem: int) -> Figure:
    """Only a plane has a surface. Other data has its test rows' scores."""
    if is_plane(run):
        return decision_surface(run, run.sllc, problem)
    classes, labels, cut = run.dataset.classes, run.data.test_labels, run.fitted.threshold
    scores = class_scores(run.sllc.classifiers, run.data.test)
    if scores.shape[1] == 1:
        along, name = scores[:, 0], f"score; above {cut:g} is “{classes[1]}”"
    else:
        is_own = labels[:, None] == np.arange(len(classes))
        along, name = scores[is_own] - np.where(is_own, -np.inf, scores).max(axis=1), "own score − best other"
    edges = np.histogram_bin_edges(along, _BINS)
    width = edges[1] - edges[0]
    start = cut + width * np.floor((edges[0] - cut) / width)  # so that the threshold is an edge
    traces: list[Spec] = [
        {
            "type": "histogram",
            "x": along[labels == position],
            "xbins": {"start": start, "size": width},
            "name": literal(label, 40),
            "marker": {"color": style.class_colour(position)},
        }
        for position, label in enumerate(classes)
    ]
    layout = style.layout(
        style.axis(name),
        style.axis("test rows"),
        barmode="stack",
        showlegend=True,
        shapes=[vertical(cut, line={"color": style.INK, "width": 2})],
    )
    layout["legend"]["traceorder"] = "normal"
    return Figure("SLLC: scores, by true class", traces, layout)


STILLS: dict[str, Callable[[Run, int], Figure]] = {
    "matrix": matrix_heatmap,
    "similarity": _row_against_row,
    "map": lambda run, problem: similarity_map(run, run.sllc, problem),
    "decision": _decision,
}

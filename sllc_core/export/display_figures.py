"""SLLC's four pictures as Plotly figures, for `SLLCDisplay.figure`."""

from collections.abc import Iterator

import numpy as np

from sllc_core.arrays import Matrix, Vector
from sllc_core.estimators.one_against_rest import class_scores
from sllc_core.figures import style
from sllc_core.figures.curves import markers, vertical
from sllc_core.figures.figure import Figure, Spec, literal
from sllc_core.figures.stage.pictures import each_class, map_picture, marked_rows, matrix_picture
from sllc_core.figures.stage.scene import paired_rows, plane_of
from sllc_core.figures.stage.subset import heaviest_coordinates, is_plane
from sllc_core.messages import shortened
from sllc_core.run.fit import Run
from sllc_core.run.plane import place

_MOST_WHOLE = 200
_HEAVIEST = 30
_BINS = 30
_NODES = 60
_DIVERGING = [
    (0.5 + step * abs(step) / 50, style.faded(style.POSITIVE if step > 0 else style.NEGATIVE, abs(step) / 5))
    for step in range(-5, 6)
]
"""The stage's purple and green, which rise fast near zero, so that small entries show."""


def _matrix(run: Run, problem: int) -> Figure:
    matrix, names = run.similarities[problem].matrix_, run.data.coordinate_names
    shown = heaviest_coordinates(matrix, matrix.size if matrix.size <= _MOST_WHOLE else _HEAVIEST)
    picture = matrix_picture(f"A{_whose(run, problem)}", matrix, names, shown)
    labels = [literal(names[index]) for index in shown]
    return _heatmap(picture.title, matrix.block(shown, shown), labels, picture.caption)


def _similarity(run: Run, problem: int) -> Figure:
    data, rows = run.data, paired_rows(run.data.train_labels, np.arange(len(run.data.train_labels)))
    numbers = [f"row {number}" for number in run.dataset.source_rows[data.split.train[rows]]]
    values = run.similarities[problem].similarity(data.train[rows], data.train[rows])
    present, starts, counts = np.unique(data.train_labels[rows], return_index=True, return_counts=True)
    names = [*map(literal, shortened((run.dataset.classes[label] for label in present), 14))]
    title, caption = f"SLLC: similarity{_whose(run, problem)}", f"{len(rows)} training rows, sorted by class."
    return _heatmap(title, values, numbers, caption, tickvals=starts + counts // 2, ticktext=names)


def _map(run: Run, problem: int) -> Figure:
    """Draw the map, over the regions of the scores' least-squares fit. A line has a strip for each class."""
    spec = map_picture("", run.data, run.sllc, run.similarities[problem].reasonable_indices_).spec
    (xs, ys), (across, up) = spec["map"]["places"], spec["map"]["names"]
    linear = np.linalg.lstsq(np.c_[xs, ys, np.ones(len(xs))], np.transpose(spec["scores"]), rcond=1e-9)[0]
    if spec["map"]["isLine"]:
        ys, up = spec["scene"]["rows"]["label"] + np.random.default_rng(0).uniform(-0.3, 0.3, len(xs)), ""
    x, y = (each.min() + (np.ptp(each) or 1.0) * np.linspace(-0.05, 1.05, _NODES) for each in (xs, ys))
    scores = np.tensordot(linear.T, [*np.meshgrid(x, y), np.ones((_NODES, _NODES))], 1)
    traces = [*_regions(x, y, scores), *_rows(spec, xs, ys)]
    caption = f"The regions are the scores' best fit in this view. {spec['sampled']}".strip()
    return Figure("SLLC: similarity map", traces, _axes(across, up), caption)


def _decision(run: Run, problem: int) -> Figure:
    """Draw a plane's decision surface, or other data's scores."""
    if not is_plane(run):
        return _scores(run)
    plane, sllc, reasonable = plane_of(run), run.sllc, run.similarities[problem].reasonable_indices_
    rows = marked_rows(run.data, sllc.landmarks, reasonable, sllc.predictions)
    scores = each_class(class_scores(sllc.classifiers, plane.probes) - sllc.threshold)
    regions = _regions(plane.x, plane.y, scores.reshape(-1, len(plane.y), len(plane.x)))
    traces = [*regions, *_rows(rows, *place(run.data, rows["ids"]).T)]
    return Figure("SLLC: decision surface", traces, _axes(*plane.axis_names), rows["sampled"])


def _scores(run: Run) -> Figure:
    classes, labels, cut = run.dataset.classes, run.data.test_labels, run.sllc.threshold
    scores = class_scores(run.sllc.classifiers, run.data.test)
    if scores.shape[1] == 1:
        along, name = scores[:, 0], f"score; above {cut:g} is “{classes[1]}”"
    else:
        along, name = _leads(scores.T)[labels, np.arange(len(labels))], "own score − best other"
    low, width = along.min(), (np.ptp(along).round(9) or 1.0) / _BINS
    bins = {"start": cut + width * np.floor((low - cut) / width), "size": width}  # the threshold is an edge
    traces = [
        {"type": "histogram", "x": along[labels == at], "xbins": bins, "name": literal(label)}
        | {"marker": {"color": style.class_colour(at)}}
        for at, label in enumerate(shortened(classes, 40))
    ]
    rule = vertical(cut, line={"color": style.INK, "width": 2})
    layout = _axes(name, f"{run.data.scored_rows} rows")
    layout.update(barmode="stack", shapes=[rule], legend=layout["legend"] | {"traceorder": "normal"})
    return Figure("SLLC: scores, by true class", traces, layout)


def _whose(run: Run, problem: int) -> str:
    return f" for “{run.dataset.classes[problem]}”" if len(run.similarities) > 1 else ""


def _axes(across: str, up: str) -> Spec:
    return style.layout(style.axis(across), style.axis(up, showticklabels=bool(up)))


def _heatmap(title: str, values: Matrix, names: list[str], caption: str, **ticks: object) -> Figure:
    cells = {"type": "heatmap", "z": values, "x": names, "y": names, "zmid": 0, "colorscale": _DIVERGING}
    axis = style.axis("", type="category", showgrid=False, **ticks)
    return Figure(title, [cells], style.layout(axis, axis | {"autorange": "reversed"}), caption)


def _leads(scores: Matrix) -> Matrix:
    """How far each class, along the first axis, is ahead of the best other."""
    second, first = np.sort(scores, axis=0)[-2:]
    return scores - np.where(scores == first, second, first)


def _regions(x: Vector, y: Vector, scores: Matrix) -> Iterator[Spec]:
    """Shade where each class leads. Plotly fills the side that breaks a constraint."""
    grid = {"type": "contour", "x": x, "y": y, "showlegend": False, "hoverinfo": "skip"}
    look = {"contours": {"type": "constraint", "operation": "<", "value": 0}, "line": {"color": style.INK}}
    for label, lead in enumerate(_leads(scores)):
        if (lead > 0).any():
            yield grid | look | {"z": lead, "fillcolor": style.faded(style.class_colour(label), 0.16)}


def _rows(spec: Spec, xs: Vector, ys: Vector) -> Iterator[Spec]:
    """Mark the training rows of a `RowsPicture`, hollow unless reasonable, and its errors and landmarks."""
    scene, rows = spec["scene"], spec["scene"]["rows"]

    def trace(name: str, chosen: np.ndarray, **marker: object) -> Spec:
        hover = {"customdata": rows["number"][chosen], "hovertemplate": "row %{customdata}"}
        return markers(xs[chosen], ys[chosen], marker, name=literal(name), **hover)

    names = shortened((each["name"] for each in scene["classes"]), 40)
    for label, each in enumerate(scene["classes"]):
        chosen = (rows["label"] == label) & (rows["isTest"] == 0)
        symbols = np.where(spec["hollow"][chosen], f"{each['symbol']}-open", each["symbol"])
        yield trace(names[label], chosen, symbol=symbols, color=each["colour"])
    ink = {"color": style.INK, "line": {"width": 1.6}}
    yield trace(scene["words"]["testError"], spec["marks"]["errors"], symbol="x-thin-open", **ink)
    yield trace("landmark", spec["marks"]["landmarks"], symbol="star-open", size=16, **ink)


FIGURES = {"matrix": _matrix, "similarity": _similarity, "map": _map, "decision": _decision}

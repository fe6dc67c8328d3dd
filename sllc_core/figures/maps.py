"""A method's similarity map, with the separator and the landmarks."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from sllc_core.arrays import Indices, Matrix
from sllc_core.errors import SettingsError
from sllc_core.estimators.one_against_rest import class_scores, winners
from sllc_core.figures import style
from sllc_core.figures.curves import lines, vertical
from sllc_core.figures.figure import Figure, Spec, literal
from sllc_core.figures.points import marks, threshold_of
from sllc_core.run.embedded import Embedded
from sllc_core.run.fit import Outcome, Run
from sllc_core.run.similarity_map import MapView, anchored_view, principal_view

_BINS = 36
_BORDER = {"color": style.INK, "width": 2}
_WHY_A_LINE = (
    "A line, not a cloud: A has rank one, so all of a point's similarities are multiples of one number."
)


def map_view(run: Run, outcome: Outcome, problem: int = 0, anchors: tuple[int, int] | None = None) -> MapView:
    """Principal components, or with `anchors` the similarity to the two rows with those source numbers."""
    data = run.data
    if anchors is None:
        reasonable = run.similarities[problem].reasonable_indices_
        return principal_view(outcome.classifiers, data.train, data.train_labels, reasonable)
    rows = np.array([_row_numbered(data, number) for number in anchors])
    return anchored_view(outcome.classifiers[problem], data.steps(data.prepared(rows)), data.train)


def similarity_map(run: Run, outcome: Outcome, problem: int = 0) -> Figure:
    reasonable = run.similarities[problem].reasonable_indices_
    return map_figure(run.data, outcome, reasonable, threshold_of(run, outcome))


def map_figure(data: Embedded, outcome: Outcome, reasonable: Indices, threshold: float = 0.0) -> Figure:
    """By principal components."""
    view = principal_view(outcome.classifiers, data.train, data.train_labels, reasonable)
    shown = marks(data, outcome, reasonable)
    train = view(data.train)
    drawn = train[shown.drawn]
    errors = view(data.test[shown.errors]) if len(shown.errors) else np.empty((0, 2))
    scores = class_scores(outcome.classifiers, data.train[shown.drawn]) - threshold
    linear = np.asarray(np.linalg.lstsq(_with_ones(drawn), scores, rcond=1e-9)[0], dtype=np.float64)
    names = _axis_names(view)
    layout = style.layout(style.axis(names[0]), style.axis(names[1]))
    traces = shown.traces(drawn, train[shown.landmarks], errors)
    if view.is_line:
        histograms = list(_histograms(train[:, 0], data))
        layout["yaxis"] = _count_axis(histograms)
        layout["shapes"] = list(_thresholds(drawn[:, 0], scores))
        traces, caption = histograms + traces, _line_caption(outcome, train)
    else:
        traces.append(_separator(linear, drawn))
        agreement = np.mean(winners(_with_ones(drawn) @ linear) == winners(scores))
        caption = (
            f"Line: the separator's best fit in this view, which matches it on {agreement:.0%} of points."
        )
    return Figure(f"{outcome.name}: similarity map", traces, layout, caption, shown.key())


def _row_numbered(data: Embedded, number: int) -> int:
    matches = np.flatnonzero(data.dataset.source_rows == number)
    if not len(matches):
        raise SettingsError(f"Row {number} is not among the rows in use. Pick another.")
    return int(matches[0])


def _with_ones(places: Matrix) -> Matrix:
    return np.column_stack([places, np.ones(len(places))])


def _axis_names(view: MapView) -> list[str]:
    assert view.explained is not None
    # The upright title is the shorter, to fit a low chart in large type.
    return [
        f"PC{axis + 1} ({share:.0%}{'' if axis else ' of variance'})"
        for axis, share in enumerate(view.explained)
    ]


def _line_caption(outcome: Outcome, train: Matrix) -> str:
    if not np.ptp(train, axis=0).any():
        return "A single point: every row has the same similarities."
    return _WHY_A_LINE if outcome.name == "SLLC" else "A line: the embedded rows vary in one direction only."


def _histograms(along: Matrix, data: Embedded) -> Iterator[Spec]:
    """All training rows, by class. With two classes, the first hangs below the line."""
    if not np.ptp(along) > 1e-4 * abs(along).max():
        return
    edges = np.histogram_bin_edges(along.astype(np.float32), _BINS)
    classes = data.dataset.classes
    for position, name in enumerate(classes):
        counts = np.histogram(along[data.train_labels == position].clip(edges[0], edges[-1]), edges)[0]
        sign = -1 if position == 0 and len(classes) == 2 else 1
        x, y, colour = (
            np.repeat(edges, 2),
            sign * np.pad(np.repeat(counts, 2), 1),
            style.class_colour(position),
        )
        steps = lines(x, y, {"color": colour, "width": 1}, fill="tozeroy", fillcolor=style.faded(colour, 0.3))
        yield steps | {"name": literal(name, 40), "hoverinfo": "skip", "showlegend": False}


def _count_axis(histograms: list[Spec]) -> Spec:
    peak = max((int(np.abs(each["y"]).max()) for each in histograms), default=1)
    tick = int(float(f"{0.7 * peak:.1g}")) or 1
    return style.axis(
        "rows",
        range=[-1.1 * peak, 1.1 * peak],
        tickvals=[-tick, 0, tick],
        ticktext=[f"{tick:,}", "0", f"{tick:,}"],
    )


def _thresholds(along: Matrix, scores: Matrix) -> Iterator[Spec]:
    """Where the answer changes along the line. The scores are linear in it, so interpolation is exact."""
    order = np.argsort(along)
    along, scores = along[order], _against_zero(scores[order])
    answers = scores.argmax(axis=1)
    for index in np.flatnonzero(np.diff(answers))[:10]:
        lead = scores[index : index + 2, answers[index + 1]] - scores[index : index + 2, answers[index]]
        x = float(np.interp(0, lead, along[index : index + 2]))
        yield vertical(x, line=_BORDER)


def _against_zero(scores: Matrix) -> Matrix:
    """One column a class: with two classes, the first scores 0."""
    return np.pad(scores, ((0, 0), (1, 0))) if scores.shape[1] == 1 else scores


def _separator(linear: Matrix, places: Matrix) -> Spec:
    """The borders between the classes' linear scores, inside the points' bounding box."""
    linear = _against_zero(linear)
    low, span = places.min(axis=0), np.ptp(places, axis=0)
    in_unit_square = np.vstack([linear[:2] * span[:, None], low @ linear[:2] + linear[2]])
    steps = np.linspace(-1.5, 1.5, 600)[:, None]
    ends = [np.empty((0, 2))]
    for first, second in combinations(range(linear.shape[1]), 2):
        *normal, offset = in_unit_square[:, first] - in_unit_square[:, second]
        if not (length := np.hypot(*normal)):
            continue
        line = (steps * [-normal[1], normal[0]] - offset * np.array(normal) / length) / length
        scores = _with_ones(line) @ in_unit_square
        leading = scores[:, first] >= scores.max(axis=1) - 1e-9 * length
        on_border = leading & (abs(line - 0.5) <= 0.53).all(axis=1)
        if on_border.any():
            ends += [low + line[on_border][[0, -1]] * span, np.full((1, 2), np.nan)]
    x, y = np.vstack(ends).T
    return lines(x, y, _BORDER, name="separator", hoverinfo="skip")

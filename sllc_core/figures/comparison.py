"""Pictures of a comparison of methods. Partial results leave gaps for what is to come."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from sllc_core.arrays import Vector
from sllc_core.evaluation.intervals import Estimate
from sllc_core.evaluation.methods import (
    CLASSIFIER_TITLES,
    ON_PROTOTYPES,
    REFERENCE,
    SIMILARITIES,
    TITLES,
    UNTUNED,
    Entrant,
)
from sllc_core.evaluation.scores import Chosen, measure_name
from sllc_core.figures import style
from sllc_core.figures.curves import (
    awaiting,
    curve,
    log_axis,
    markers,
    method_colour,
    method_marker,
    whiskers,
    with_legend,
)
from sllc_core.figures.figure import Figure, Spec, literal
from sllc_core.figures.stage.pictures import Picture, map_picture, message
from sllc_core.messages import counted
from sllc_core.studies.comparison.maps import FittedSimilarity
from sllc_core.studies.comparison.overfitting import Overfitting
from sllc_core.studies.comparison.published import published
from sllc_core.studies.comparison.reproduction import Reproduction
from sllc_core.studies.comparison.results import Comparison
from sllc_core.studies.failures import Failure

_GAP_CAPTION = "Above zero, ours is higher. Bars are our 95% intervals; none is published."
_STEP = 0.16
"""Between the methods of one set, where sets are 1 apart."""
_LEVELS = "Solid: test rows. Dotted: training rows. Click a name to hide a method."
_WIDENING = "A gap that widens to the right is overfitting."
_ASIDES = {"linear-svm": " (no kernel)"} | dict.fromkeys(ON_PROTOTYPES, " (our extension)")


@dataclass(frozen=True)
class SizePoint:
    method: str
    """A key of `TITLES`. It gives the marker, and the name in the legend."""
    size: float
    accuracy: float | Estimate
    """A fraction. An estimate is drawn with its interval."""
    label: str = ""
    """Written beside the marker."""
    hollow: bool = False
    detail: str = ""
    """For the hover box."""


def size_chart(
    title: str, points: Sequence[SizePoint], size_name: str, caption: str = "", measure: str = "accuracy"
) -> Figure:
    """Accuracy against size, on a logarithmic axis called `size_name`. All text is plain."""
    xaxis = log_axis(size_name, [max(point.size, 1) for point in points] or [1], headroom=0.04)
    xaxis |= {"tickformat": ",d"}
    layout = with_legend(xaxis, style.axis(f"{measure} (%)"))
    layout["legend"] |= {"traceorder": "normal"}
    first = {point.method: point for point in reversed(points)}
    middle = 10 ** np.mean(xaxis["range"])
    traces = [
        _sized(point, size_name)
        | {"showlegend": point is first[point.method]}
        | {"textposition": "top right" if point.size < middle else "top left"}
        for point in points
    ]
    return Figure(title, traces, layout if points else awaiting(layout), caption)


def _sized(point: SizePoint, size_name: str) -> Spec:
    method, estimate = point.method, point.accuracy
    share = estimate.value if isinstance(estimate, Estimate) else estimate
    marker = method_marker(method, 16 if method == REFERENCE.method else 11, hollow=point.hollow)
    hover = (TITLES[method], point.detail, f"{share:.2%}", f"{size_name}: {round(point.size, 1):,.10g}")
    trace = markers(
        [max(point.size, 1)],
        [100 * share],
        marker,
        mode="markers+text",
        name=TITLES[method] + _ASIDES.get(method, ""),
        legendgroup=method,
        text=[literal(point.label)],
        cliponaxis=False,
        zorder=int(method == REFERENCE.method),
        hovertemplate="<br>".join(map(literal, filter(None, hover))) + "<extra></extra>",
    )
    if isinstance(estimate, Estimate):
        faint = {"color": style.faded(marker["color"], 0.4), "thickness": 1.5, "width": 0}
        trace["error_y"] = whiskers(method, [estimate]) | faint
    return trace


def accuracy_figure(comparison: Comparison) -> Figure:
    points = [
        SizePoint(
            entrant.method,
            each.multiplications,
            each.accuracy,
            label="SLLC" if entrant == REFERENCE else "",
            hollow=entrant.classifier == "knn",
            detail=CLASSIFIER_TITLES.get(entrant.classifier, ""),
        )
        for entrant, each in comparison.summaries.items()
    ]
    measure = measure_name(comparison.protocol.balanced)
    title = f"{comparison.dataset}: test {measure} against model size"
    caption = (
        f"Top left is best. Hollow: k-NN. Bars: 95% intervals. {_guessing(comparison)}" if points else ""
    )
    return size_chart(title, points, "multiplications per prediction", caption, measure)


def _guessing(comparison: Comparison) -> str:
    counts = np.unique(comparison.test_labels, return_counts=True)[1]
    rate = 1 / len(counts) if comparison.protocol.balanced else counts.max() / counts.sum()
    return f"Guessing the commonest class scores {rate:.0%}."


def difference_figure(comparison: Comparison) -> Figure:
    traces = [
        markers(
            [100 * difference.value],
            [entrant.title],
            method_marker(entrant.method, 10, hollow=entrant.classifier == "knn"),
            error_x=whiskers(entrant.method, [difference]),
            hovertemplate="%{y}<br>%{x:.2f} points<extra></extra>",
        )
        for entrant, difference in comparison.differences.items()
    ]
    xaxis = style.axis("points", zeroline=True, zerolinecolor=style.INK, rangemode="tozero")
    margin = {"l": 190 if UNTUNED.keys() & comparison.methods else 132}
    layout = style.layout(xaxis, style.axis(autorange="reversed", dtick=1), margin, showlegend=False)
    caption = (
        "Right of zero beats SLLC on the same test rows. A 95% interval across zero leaves the order open."
    )
    return Figure("Difference from SLLC's sparse linear classifier", traces, layout, caption)


def gap_figure(reproduction: Reproduction, classifier: str) -> Figure:
    names = list(reproduction.datasets)
    methods = [method for method in SIMILARITIES if method in reproduction.methods]
    traces = [
        _gaps(reproduction, Entrant(method, classifier), _STEP * (place - (len(methods) - 1) / 2))
        for place, method in enumerate(methods)
    ]
    xaxis = style.axis(
        tickvals=list(range(len(names))), ticktext=names, range=[-0.5, len(names) - 0.5], showgrid=False
    )
    xaxis["automargin"] = True  # on a narrow screen the names stand upright
    yaxis = style.axis("points", zeroline=True, zerolinecolor=style.INK, rangemode="tozero")
    layout = with_legend(xaxis, yaxis)
    if not any(trace["x"] for trace in traces):
        layout = awaiting(layout)
    return Figure(f"Ours minus published: {CLASSIFIER_TITLES[classifier]}", traces, layout, _GAP_CAPTION)


def _gaps(reproduction: Reproduction, entrant: Entrant, offset: float) -> Spec:
    pairs = {
        name: (ours.accuracy, theirs.accuracy)
        for name, comparison in reproduction.comparisons.items()
        if (ours := comparison.summaries.get(entrant)) and (theirs := published(name, entrant))
    }
    return markers(
        [reproduction.datasets.index(name) + offset for name in pairs],
        [100 * (ours.value - theirs) for ours, theirs in pairs.values()],
        method_marker(entrant.method, 9),
        name=TITLES[entrant.method],
        error_y=whiskers(entrant.method, [ours for ours, _ in pairs.values()]),
        text=[
            f"{name}: ours {ours.value:.2%}, published {theirs:.2%}" for name, (ours, theirs) in pairs.items()
        ],
        hovertemplate="%{fullData.name}<br>%{text}<extra></extra>",
    )


def overfitting_figures(curves: Overfitting) -> list[Figure]:
    """Both accuracies for each classifier, then the gap between them. Neighbours share a scale."""
    first = next(iter(curves.comparisons.values()))
    levels: dict[str, list[Spec]] = {}
    gaps: dict[str, list[Spec]] = {}
    for classifier, name in CLASSIFIER_TITLES.items():
        both = levels[f"{first.dataset}: {name}"] = []
        between = gaps[f"Training minus test: {name}"] = []
        for method in first.methods:
            if found := curves.curve(Entrant(method, classifier)):
                train = np.array([100 * summary.train_accuracy for summary in found.values()])
                test = np.array([100 * summary.accuracy.value for summary in found.values()])
                both += [_line(method, [*found], train, "training"), _line(method, [*found], test, "test")]
                between.append(_line(method, [*found], train - test, "gap"))
    counts, unit = list(curves.comparisons), f"{measure_name(first.protocol.balanced)} (%)"
    return [*_on_one_scale(counts, levels, unit, _LEVELS), *_on_one_scale(counts, gaps, "points", _WIDENING)]


def _line(method: str, counts: list[int], values: Vector, part: str) -> Spec:
    training = part == "training"
    line = curve(TITLES[method], counts, values, method_colour(method), dash="dot" if training else "solid")
    return line | {
        "mode": "lines+markers",
        "legendgroup": method,
        "showlegend": not training,
        "marker": method_marker(method, 7, hollow=training),
        "hovertemplate": f"{TITLES[method]}, {part}: %{{y:.1f}} at %{{x}} components<extra></extra>",
    }


def _on_one_scale(counts: list[int], traces: dict[str, list[Spec]], unit: str, caption: str) -> list[Figure]:
    """Make a figure for each title in `traces`, all with the same axes."""
    extent = [np.log10(counts[0]) - 0.08, np.log10(counts[-1]) + 0.08]
    xaxis = style.axis("kernel PCA components", type="log", tickvals=counts, range=extent)
    values = [value for lines in traces.values() for line in lines for value in line["y"]] or [0.0]
    pad = max(0.05 * np.ptp(values), 0.5)
    yaxis = style.axis(unit, range=[min(values) - pad, max(values) + pad])
    layout = with_legend(xaxis, yaxis)
    layout["legend"] |= {"traceorder": "normal"}
    return [
        Figure(title, lines, layout if lines else awaiting(layout), caption)
        for title, lines in traces.items()
    ]


@dataclass(frozen=True, eq=False)
class TunedMaps:
    """The maps of the very models that the comparison scores on its first split."""

    drawn: dict[str, Picture] = field(default_factory=dict)
    chosen: dict[str, Chosen] = field(default_factory=dict)
    """What validation chose for each method that has a map."""
    notes: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()

    @property
    def pictures(self) -> list[Picture]:
        """One for each similarity, with an empty frame for any that is skipped or still to come."""
        return [self.drawn.get(method) or message(TITLES[method], "Not drawn yet") for method in SIMILARITIES]

    @property
    def complete(self) -> bool:
        return len(self.drawn) == len(SIMILARITIES)

    def adding(self, method: str, fitted: FittedSimilarity | Failure, balanced: bool) -> Self:
        if isinstance(fitted, Failure):
            problems = (*self.problems, f"{TITLES[method]} was skipped. {fitted.reason}")
            return replace(
                self, drawn=self.drawn | {method: message(TITLES[method], "Skipped")}, problems=problems
            )
        drawn, chosen = self.drawn | {method: _map(fitted, balanced)}, self.chosen | {method: fitted.chosen}
        return replace(self, drawn=drawn, chosen=chosen, notes=self.notes + fitted.notes)


def _map(fitted: FittedSimilarity, balanced: bool) -> Picture:
    outcome, every_row = fitted.outcome, np.arange(len(fitted.data.train_labels))
    score = f"{fitted.accuracy:.1%} test {measure_name(balanced)}"
    title = f"{outcome.name}: {score}, {counted(len(outcome.landmarks), 'landmark')}"
    return map_picture(title, fitted.data, outcome, every_row)

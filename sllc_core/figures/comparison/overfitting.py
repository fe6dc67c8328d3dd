"""Training and test accuracy against the number of kernel PCA components."""

from collections.abc import Callable

import numpy as np

from sllc_core.arrays import Vector
from sllc_core.evaluation.methods import CLASSIFIER_TITLES, TITLES, Entrant
from sllc_core.evaluation.scores import measure_name
from sllc_core.figures import style
from sllc_core.figures.curves import awaiting, curve, method_colour, method_marker, with_legend
from sllc_core.figures.figure import Figure, Spec
from sllc_core.studies.comparison.overfitting import Overfitting

_LEVELS = "Solid: test rows. Dotted: training rows. Click a name to hide a method."
_GAPS = "A gap that widens to the right is overfitting."


def overfitting_figures(curves: Overfitting) -> list[Figure]:
    """Both accuracies for each classifier, then the gap between them. Neighbours share a scale."""
    first = next(iter(curves.comparisons.values()))
    measure = measure_name(first.protocol.balanced)
    levels: dict[str, list[Spec]] = {name: [] for name in CLASSIFIER_TITLES}
    gaps: dict[str, list[Spec]] = {name: [] for name in CLASSIFIER_TITLES}
    for classifier in CLASSIFIER_TITLES:
        for method in first.methods:
            if found := curves.curve(Entrant(method, classifier)):
                train = np.array([100 * summary.train_accuracy for summary in found.values()])
                test = np.array([100 * summary.accuracy.value for summary in found.values()])
                levels[classifier] += [
                    _line(method, [*found], train, "training"),
                    _line(method, [*found], test, "test"),
                ]
                gaps[classifier].append(_line(method, [*found], train - test, "gap"))
    return [
        *_pair(curves, levels, lambda name: f"{first.dataset}: {name}", f"{measure} (%)", _LEVELS),
        *_pair(curves, gaps, "Training minus test: {}".format, "points", _GAPS),
    ]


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


def _pair(
    curves: Overfitting, traces: dict[str, list[Spec]], title: Callable[[str], str], unit: str, caption: str
) -> list[Figure]:
    counts = list(curves.comparisons)
    extent = [np.log10(counts[0]) - 0.08, np.log10(counts[-1]) + 0.08]
    xaxis = style.axis("kernel PCA components", type="log", tickvals=counts, range=extent)
    values = [value for lines in traces.values() for line in lines for value in line["y"]] or [0.0]
    pad = max(0.05 * np.ptp(values), 0.5)
    yaxis = style.axis(unit, range=[min(values) - pad, max(values) + pad])
    layout = with_legend(xaxis, yaxis)
    layout["legend"] |= {"traceorder": "normal"}
    return [
        Figure(title(CLASSIFIER_TITLES[name]), lines, layout if lines else awaiting(layout), caption)
        for name, lines in traces.items()
    ]

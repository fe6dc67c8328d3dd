"""How far our accuracy on the paper's sets lies from the published one."""

from sllc_core.evaluation.methods import CLASSIFIER_TITLES, SIMILARITIES, TITLES, Entrant
from sllc_core.figures import style
from sllc_core.figures.comparison import parts
from sllc_core.figures.curves import with_legend
from sllc_core.figures.figure import Figure, Spec
from sllc_core.studies.comparison.published import published
from sllc_core.studies.comparison.reproduction import Reproduction

_CAPTION = "Above zero, ours is higher. Bars are our 95% intervals; the slides give none for theirs."
_STEP = 0.16
"""Between the methods of one set, where sets are 1 apart."""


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
    yaxis = style.axis("points", zeroline=True, zerolinecolor=style.INK, rangemode="tozero")
    layout = with_legend(xaxis, yaxis)
    if not any(trace["x"] for trace in traces):
        layout = parts.awaiting(layout)
    return Figure(f"Ours minus published: {CLASSIFIER_TITLES[classifier]}", traces, layout, _CAPTION)


def _gaps(reproduction: Reproduction, entrant: Entrant, offset: float) -> Spec:
    pairs = {
        name: (ours.accuracy, theirs.accuracy)
        for name, comparison in reproduction.comparisons.items()
        if (ours := comparison.summaries.get(entrant)) and (theirs := published(name, entrant))
    }
    return {
        "type": "scatter",
        "mode": "markers",
        "name": TITLES[entrant.method],
        "x": [reproduction.datasets.index(name) + offset for name in pairs],
        "y": [100 * (ours.value - theirs) for ours, theirs in pairs.values()],
        "error_y": parts.whiskers(entrant.method, [ours for ours, _ in pairs.values()]),
        "marker": parts.marker(entrant.method, 9),
        "text": [
            f"{name}: ours {ours.value:.2%}, published {theirs:.2%}" for name, (ours, theirs) in pairs.items()
        ],
        "hovertemplate": "%{fullData.name}<br>%{text}<extra></extra>",
    }

"""Curves, markers, labelled rules and axes, from which the charts are built."""

from collections.abc import Sequence

import numpy as np

from sllc_core.arrays import Indices, Matrix, Vector
from sllc_core.evaluation.intervals import Estimate
from sllc_core.evaluation.methods import ON_PROTOTYPES, TITLES
from sllc_core.figures import style
from sllc_core.figures.figure import Spec

Numbers = Sequence[float] | Vector | Indices
GREEN = style.METHOD_COLOURS["SLLC"]
WARNING = "#d55e00"


def markers(x: object, y: object, marker: Spec, **options: object) -> Spec:
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, **options}


def lines(x: object, y: object, line: Spec, **options: object) -> Spec:
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, **options}


def curve(name: str, x: Numbers, y: Numbers, colour: str, *, dash: str = "solid", symbol: str = "") -> Spec:
    """A line through points. A lone point gets a marker, since a line would not show."""
    return lines(
        np.asarray(x, dtype=float),
        np.asarray(y, dtype=float),
        {"color": colour, "dash": dash, "width": 2.5},
        mode="lines+markers" if symbol or np.size(x) == 1 else "lines",
        name=name,
        marker={"symbol": symbol or "circle", "size": 7},
        hovertemplate="%{fullData.name}<br>%{y:.3~g} at %{x:,.4~g}<extra></extra>",
    )


def mean_curve(name: str, x: Numbers, draws: Matrix, colour: str) -> Spec:
    """The mean of each row of `draws`, with bars from its least to its greatest."""
    mean = draws.mean(axis=1)
    bars = {"array": draws.max(axis=1) - mean, "arrayminus": mean - draws.min(axis=1), "thickness": 1}
    return curve(name, x, mean, colour, symbol="circle") | {"error_y": bars}


def vertical(x: float, **options: object) -> Spec:
    """A line over the chart's whole height."""
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", **options}


def upright(x: float, label: str, colour: str = style.INK, *, side: str = "left") -> Spec:
    """A vertical rule, whose label hangs from the top with its `side` against the rule."""
    place = {"textposition": "end", "textangle": 0, "xanchor": side, "yanchor": "top"}
    return _rule(vertical(x), label, place, colour)


def level(y: float, label: str, colour: str = style.INK, *, end: str = "end") -> Spec:
    """A horizontal rule, labelled above its `start` or its `end`."""
    place = {"textposition": end, "yanchor": "bottom"}
    return _rule({"type": "line", "y0": y, "y1": y, "x0": 0, "x1": 1, "xref": "paper"}, label, place, colour)


def log_axis(title: str, values: Numbers, *, headroom: float = 0.0) -> Spec:
    """A logarithmic axis over `values`, with `headroom` more of its length at the top."""
    low, high = np.log10([np.min(values), np.max(values)])
    span = max(high - low, 0.5)
    if span > 2.7:
        ticks: Spec = {"dtick": int(np.ceil(span / 5)), "exponentformat": "power", "minexponent": 2}
    elif span < 0.7:  # it may hold no round number
        ticks = {"tickformat": ",~g", "nticks": 6}
    else:
        steps = (1, 2, 5) if span < 1.5 else (1, 3)
        powers = range(int(np.floor(low)) - 1, int(high) + 2)
        stops = [float(f"{step}e{power}") for power in powers for step in steps]
        ticks = {"tickvals": stops, "ticktext": [f"{stop:,g}" for stop in stops]}
    return style.axis(title, type="log", range=[low - 0.04 * span, high + (0.04 + headroom) * span], **ticks)


def with_legend(xaxis: Spec, yaxis: Spec, *shapes: Spec) -> Spec:
    margin = {"l": 58, "r": 10, "t": 30, "b": 42}
    return style.layout(xaxis, yaxis, margin, shapes=list(shapes), showlegend=True)


def _rule(ends: Spec, label: str, place: Spec, colour: str) -> Spec:
    line = {"color": colour, "width": 1.5, "dash": "dot"}
    return ends | {"line": line, "label": {"text": label, "font": {"color": colour}, **place}}


def method_colour(method: str) -> str:
    """A method's colour, which a similarity keeps on prototypes."""
    return style.METHOD_COLOURS.get(TITLES[ON_PROTOTYPES.get(method, method)], style.MUTED)


def method_marker(method: str, size: int, *, hollow: bool = False) -> Spec:
    if method in ON_PROTOTYPES:
        return {"color": method_colour(method), "symbol": "star", "size": size + 3}
    symbol = style.METHOD_SYMBOLS.get(TITLES[method], "x" if method == "linear-svm" else "hexagon")
    return {"color": method_colour(method), "symbol": f"{symbol}-open" if hollow else symbol, "size": size}


def whiskers(method: str, estimates: Sequence[Estimate]) -> Spec:
    """Error bars for the estimates' intervals, in percent."""
    return {
        "array": [100 * (each.high - each.value) for each in estimates],
        "arrayminus": [100 * (each.value - each.low) for each in estimates],
        "color": method_colour(method),
        "thickness": 2,
        "width": 3,
    }


def awaiting(layout: Spec) -> Spec:
    """The layout with a message in the middle, and no scale on an axis that has nothing to measure."""
    place = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5, "showarrow": False}
    blank = {"showticklabels": False, "showgrid": False, "zeroline": False}
    axes = {name: layout[name] | blank for name in ("xaxis", "yaxis") if "tickvals" not in layout[name]}
    note = place | {"text": "No results yet", "bgcolor": style.PAPER, "borderpad": 6}
    return layout | axes | {"annotations": [note], "plot_bgcolor": style.faded(style.MUTED, 0.08)}

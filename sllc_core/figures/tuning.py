"""The sweeps as pictures. Points that are not yet done, or that failed, leave gaps."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sllc_core.arrays import Vector
from sllc_core.evaluation.methods import FULL_MATRIX
from sllc_core.evaluation.scores import PooledScore, measure_name
from sllc_core.figures import style
from sllc_core.figures.curves import (
    GREEN,
    curve,
    log_axis,
    markers,
    upright,
    with_legend,
)
from sllc_core.figures.figure import Figure, Spec
from sllc_core.run.settings import SETTINGS, Settings
from sllc_core.studies.sweeps import DRAWS, Plan, Point, Results

_ONE_KNOB = "Only βγ² matters, so the bands are straight."
_BANDS = {
    "frobenius": _ONE_KNOB,
    "symmetric": _ONE_KNOB,
    "l21": "With l21 only βγ matters, so the bands are straight.",
    "identity": "With this regulariser β and γ matter apart.",
}
_WIDEST_COLOUR_SPAN = 15
"""In points of accuracy. Worse cells share one colour, so that differences near the best stay visible."""
_DOT = {"size": 11, "color": "#ffffff", "line": {"color": "#000000", "width": 2}}
_STAR = {"size": 22, "symbol": "star", "color": "#ff7a59", "line": {"color": "#000000", "width": 1}}
"""Large enough to show behind the dot."""


class _Mark(NamedTuple):
    name: str
    beta: float
    other: float
    marker: Spec


def sigma_landscape(
    plan: Plan, results: Results, present: tuple[float, float], chosen: tuple[str, float, float]
) -> Figure:
    """Validation accuracy over log₁₀ β and log₁₀ σ. `chosen` says who chose, then the β and σ."""
    marks = [_Mark(*chosen, _STAR), _Mark("yours", *present, _DOT)]
    ticks = {"tickvals": np.log10(plan.sigmas), "ticktext": [f"{sigma:g}" for sigma in plan.sigmas]}
    caption = (
        "Yellow is best. A small σ follows single rows, and a large one smooths. Click a cell to set both."
    )
    return _heatmap(plan, results, plan.sigma_landscape, "sigma", ticks, marks, caption)


def landscape(plan: Plan, results: Results, present: Settings) -> Figure:
    """Validation accuracy over log₁₀ β and log₁₀ γ."""
    marks = [_Mark("yours", present.learner().beta, present.gamma, _DOT)]
    caption = f"{_BANDS[plan.settings.regularizer]} Click a cell to set both."
    return _heatmap(plan, results, plan.landscape, "gamma", _powers(plan.gammas, 1), marks, caption)


def _heatmap(
    plan: Plan,
    results: Results,
    points: Mapping[tuple[float, float], Point],
    setting: str,
    ticks: Spec,
    marks: Sequence[_Mark],
    caption: str,
) -> Figure:
    """Draw the validation accuracy of `points`, which go by β and another setting, line by line."""
    label, (betas, others) = (
        SETTINGS[setting].label,
        (sorted(set(each)) for each in zip(*points, strict=True)),
    )
    symbol = label.split()[-1]
    accuracy = _percent(points.values(), results).reshape(len(others), len(betas))
    known = accuracy[np.isfinite(accuracy)]
    lowest, best = (known.min(), known.max()) if known.size else (50.0, 100.0)
    x, y = np.log10(betas), np.log10(others)
    cells = {
        "type": "heatmap",
        "x": x,
        "y": y,
        "z": accuracy,
        "zmin": min(max(lowest, best - _WIDEST_COLOUR_SPAN), best - 1),
        "zmax": best,
        "colorscale": "Viridis",
        "colorbar": {"thickness": 10, "ticksuffix": "%", "outlinewidth": 0, "xpad": 4},
        "text": [
            [
                f"β = {beta:.3g}, {symbol} = {other:.3g}"
                + f"<br>validation: {value:.1f}%" * bool(np.isfinite(value))
                for beta, value in zip(betas, line, strict=True)
            ]
            for other, line in zip(others, accuracy, strict=True)
        ],
        "hoverinfo": "text",
    }
    traces = [
        markers(
            [np.clip(np.log10(mark.beta), x[0], x[-1])],
            [np.clip(np.log10(mark.other), y[0], y[-1])],
            mark.marker,
            name=f"{mark.name}: β = {mark.beta:.3g}, {symbol} = {mark.other:.3g}",
            hoverinfo="skip",
        )
        for mark in marks
    ]
    axes = _cell_axis(SETTINGS["beta"].label, x, _powers(betas, 2)), _cell_axis(label, y, ticks)
    layout = style.layout(*axes, {"l": 54, "r": 52, "t": 30}, showlegend=True)
    layout["legend"] |= {"itemclick": False, "itemdoubleclick": False}
    title = f"Validation {measure_name(plan.settings.balanced)} over β and {symbol}"
    return Figure(title, [cells, *traces], layout, caption)


def beta_curves(plan: Plan, results: Results, present: Settings) -> Figure:
    points = plan.along_beta.values()
    traces = _both_curves(plan.betas, _percent(points, results, "training"), _percent(points, results))
    layout = _curve_layout(plan, traces, log_axis(SETTINGS["beta"].label, plan.betas), present.learner().beta)
    layout |= {"hovermode": "x", "hoverdistance": -1}  # so that a click anywhere finds the nearest β
    caption = "Curves that part show overfitting; two low ones, underfitting. The dotted line is the slider."
    return Figure(f"Along β, at γ = {plan.settings.gamma:g}", traces, layout, caption)


def fraction_curves(plan: Plan, results: Results, present: Settings) -> Figure:
    fractions = list(plan.along_fraction)
    (training, _, _), (validation, low, high) = (
        np.array([_spread(_percent(draws, results, part)) for draws in plan.along_fraction.values()]).T
        for part in ("training", "validation")
    )
    traces = _both_curves(fractions, training, validation)
    traces[1]["error_y"] = {"array": high - validation, "arrayminus": validation - low, "thickness": 1.5}
    ticks = {"tickvals": fractions, "ticktext": [f"{100 * fraction:g}%" for fraction in fractions]}
    layout = _curve_layout(
        plan,
        traces,
        log_axis(SETTINGS["reasonable_fraction"].label, fractions) | ticks,
        present.reasonable_fraction,
    )
    caption = f"The mean of {DRAWS} draws of the reasonable points; bars span the worst draw to the best."
    if plan.settings.regularizer == "frobenius":
        caption += " These points affect the predictions only through C."
    return Figure("Along the reasonable points", traces, layout, caption)


def landmark_curves(plan: Plan, results: Results) -> Figure:
    traces = []
    for method, points in plan.along_penalty.items():
        colour, symbol = style.METHOD_COLOURS[method], style.METHOD_SYMBOLS[method]
        sizes = [14 if point.l1_penalty == plan.settings.l1_penalty else 6 for point in points]
        x, y = _values(points, results, "landmarks"), _percent(points, results)
        details = {
            "marker": {"symbol": symbol, "size": sizes, "opacity": 1, "line": {"width": 0}},
            "text": [f"{method}, λ = {point.l1_penalty:g}" for point in points],
            "hovertemplate": "%{text}<br>%{x:.1f} landmarks, %{y:.1f}%<extra></extra>",
        }
        traces.append(curve(method, x, y, colour, symbol=symbol) | details)
    layout = with_legend(
        style.axis("landmarks (mean over the folds)", rangemode="tozero"),
        _percent_axis(f"validation {measure_name(plan.settings.balanced)}", traces),
    )
    caption = "Sparsity λ grows from right to left; the large marker is yours."
    if set(FULL_MATRIX) & set(plan.methods):
        caption += " LMNN and ITML are untuned here; Compare tunes every method."
    return Figure("Accuracy against landmarks, along λ", traces, layout, caption)


def _values(points: Iterable[Point], results: Results, part: str) -> Vector:
    found = (results.get(point) for point in points)
    return np.array(
        [getattr(result, part) if isinstance(result, PooledScore) else np.nan for result in found]
    )


def _percent(points: Iterable[Point], results: Results, part: str = "validation") -> Vector:
    return 100 * _values(points, results, part)


def _spread(values: Vector) -> list[float]:
    known = values[np.isfinite(values)]
    return [known.mean(), known.min(), known.max()] if known.size else [np.nan] * 3


def _both_curves(x: Sequence[float], training: Vector, validation: Vector) -> list[Spec]:
    hover = {"hovertemplate": "%{fullData.name}: %{y:.1f}% at %{x:.3g}<extra></extra>"}
    return [
        curve("training", x, training, style.MUTED, dash="dash", symbol="circle") | hover,
        curve("validation", x, validation, GREEN, symbol="circle") | hover,
    ]


def _curve_layout(plan: Plan, traces: list[Spec], xaxis: Spec, slider: float) -> Spec:
    return with_legend(
        xaxis, _percent_axis(measure_name(plan.settings.balanced), traces), upright(slider, "")
    )


def _percent_axis(title: str, traces: list[Spec]) -> Spec:
    is_empty = not any(np.isfinite(trace["y"]).any() for trace in traces)
    return style.axis(f"{title} (%)", **({"range": [47, 100]} if is_empty else {"autorange": True}))


def _powers(values: Sequence[float], every: int) -> Spec:
    ticks = list(range(round(np.log10(values[0])), round(np.log10(values[-1])) + 1, every))
    labels = [f"10<sup>{tick}</sup>".replace("-", "−") if tick else "1" for tick in ticks]
    return {"tickvals": ticks, "ticktext": labels}


def _cell_axis(title: str, exponents: Vector, ticks: Spec) -> Spec:
    extent = [1.5 * exponents[end] - 0.5 * exponents[inner] for end, inner in ((0, 1), (-1, -2))]
    return style.axis(title, range=extent, showgrid=False, fixedrange=True, **ticks)

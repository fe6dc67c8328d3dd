"""The sweeps as pictures. Points that are not yet done, or that failed, leave gaps."""

from collections.abc import Iterable, Sequence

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
from sllc_core.run.settings import Settings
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


def landscape(plan: Plan, results: Results, present: Settings) -> Figure:
    """Validation accuracy over log₁₀ β and log₁₀ γ."""
    accuracy = _percent(plan.landscape.values(), results).reshape(len(plan.gammas), len(plan.betas))
    known = accuracy[np.isfinite(accuracy)]
    lowest, best = (known.min(), known.max()) if known.size else (50.0, 100.0)
    x, y = np.log10(plan.betas), np.log10(plan.gammas)
    cells = {
        "type": "heatmap",
        "x": x,
        "y": y,
        "z": accuracy,
        "zmin": min(max(lowest, best - _WIDEST_COLOUR_SPAN), best - 1),
        "zmax": best,
        "colorscale": "Viridis",
        "colorbar": {"thickness": 10, "ticksuffix": "%", "outlinewidth": 0},
        "text": [
            [_cell_text(beta, gamma, value) for beta, value in zip(plan.betas, line, strict=True)]
            for gamma, line in zip(plan.gammas, accuracy, strict=True)
        ],
        "hoverinfo": "text",
    }
    here = markers(
        [float(np.clip(np.log10(present.learner().beta), x[0], x[-1]))],
        [float(np.clip(np.log10(present.gamma), y[0], y[-1]))],
        {"size": 13, "color": "#ffffff", "line": {"color": "#000000", "width": 2}},
        hoverinfo="skip",
    )
    layout = style.layout(_cell_axis("β", x, 2), _cell_axis("γ", y, 1), {"l": 58, "r": 60}, showlegend=False)
    caption = f"Click a cell to set β and γ; the dot marks the sliders. {_BANDS[plan.settings.regularizer]}"
    return Figure(
        f"Validation {measure_name(plan.settings.balanced)} over β and γ", [cells, here], layout, caption
    )


def _cell_text(beta: float, gamma: float, percent: float) -> str:
    return f"β = {beta:.3g}, γ = {gamma:.3g}" + f"<br>validation: {percent:.1f}%" * bool(np.isfinite(percent))


def beta_curves(plan: Plan, results: Results, present: Settings) -> Figure:
    points = plan.along_beta.values()
    traces = _both_curves(plan.betas, _percent(points, results, "training"), _percent(points, results))
    layout = _curve_layout(plan, traces, log_axis("β", plan.betas), present.learner().beta)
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
        plan, traces, log_axis("reasonable points", fractions) | ticks, present.reasonable_fraction
    )
    caption = f"The mean of {DRAWS} draws of the reasonable points; bars span the worst draw to the best."
    if plan.settings.regularizer == "frobenius":
        caption += " These points affect the predictions only through C."
    return Figure(f"Along the reasonable points, at β = {plan.settings.beta:g}", traces, layout, caption)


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


def _cell_axis(title: str, exponents: Vector, every: int) -> Spec:
    half = (exponents[1] - exponents[0]) / 2
    ticks = list(range(round(exponents[0]), round(exponents[-1]) + 1, every))
    labels = [f"10<sup>{tick}</sup>".replace("-", "−") if tick else "1" for tick in ticks]
    extent = [exponents[0] - half, exponents[-1] + half]
    return style.axis(title, range=extent, tickvals=ticks, ticktext=labels, showgrid=False, fixedrange=True)

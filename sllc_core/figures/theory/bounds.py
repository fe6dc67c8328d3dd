"""The guarantees beside the measurements."""

import numpy as np

from sllc_core.bounds import StabilityBound
from sllc_core.figures import style
from sllc_core.figures.curves import GREEN, WARNING, curve, level, log_axis, upright, with_legend
from sllc_core.figures.figure import Figure, Spec
from sllc_core.studies.theory.generalisation import DRAWS, Gaps, HeldOutCurve, Stability

_FLOOR = 1e-4
"""A logarithmic axis has no 0, so smaller measurements are drawn here."""
_FLOORED = f"Values under {_FLOOR:g} are drawn at {_FLOOR:g}."
_ALLOWED = "the bound allows"


def gap_against_size(gaps: Gaps, bound: StabilityBound | None) -> Figure:
    """The measured gap against N, with the bound as far as where it begins to say something."""
    traces, sizes, shapes = [_measured(gaps)], gaps.counts.astype(float), []
    caption = f"Measured on {DRAWS} subsamples of each size, and on all the rows. {_FLOORED}"
    if bound:
        needed = bound.rows_needed()
        sizes = np.geomspace(sizes[0], 10.0 * max(sizes[-1], needed or 0), 40)
        slack = [StabilityBound(bound.goodness, size, bound.kappa, bound.delta).slack for size in sizes]
        traces.append(curve(_ALLOWED, sizes, slack, WARNING))
        traces.append(_allowed_now(bound))
        shapes.append(upright(bound.n_train, "your N", style.MUTED, side="right"))
        if needed:
            room = [1 - bound.goodness] * 2
            traces.append(
                curve("no better than learning nothing", sizes[[0, -1]], room, style.INK, dash="dash")
            )
    layout = with_legend(log_axis(gaps.unit, sizes), _gap_axis(traces), *shapes)
    return Figure("The gap as N grows", traces, layout, caption)


def gap_against_dimension(gaps: Gaps, bound: StabilityBound | None) -> Figure:
    traces = [_measured(gaps)]
    caption = f"The same rows, embedded again with fewer or more dimensions. {_FLOORED}"
    if bound:
        traces.append(
            curve(_ALLOWED, gaps.counts, [bound.slack] * len(gaps.counts), WARNING, symbol="square")
        )
    layout = with_legend(log_axis(gaps.unit, gaps.counts), _gap_axis(traces))
    return Figure("The gap as dimensions grow", traces, layout, caption)


def held_out_curve(errors: HeldOutCurve) -> Figure:
    traces = [
        curve("guaranteed at most", errors.counts, 100 * errors.bounds, WARNING),
        curve(
            "seen",
            errors.counts,
            100 * errors.errors / errors.counts,
            style.METHOD_COLOURS[errors.name],
            symbol="circle",
        ),
    ]
    layout = with_legend(log_axis("test rows used", errors.counts), style.axis("error (%)", range=[0, 102]))
    return Figure(errors.name, traces, layout)


def stability_strips(stability: Stability, title: str) -> Figure:
    traces = []
    for flipped, name, symbol, colour in (
        (False, "by an unseen row", "circle-open", style.INK),
        (True, "by itself, with the other label", "triangle-up", GREEN),
    ):
        trials = [each for each in stability.replacements if each.flipped == flipped]
        offsets = np.tile(np.linspace(0.04, 0.3, len(trials) // 2), 2) * (1 if flipped else -1)
        places = offsets + [each.in_reasonable for each in trials]
        points = curve(name, places, [max(each.change, _FLOOR) for each in trials], colour)
        marker = {"symbol": symbol, "size": 10, "color": colour}
        traces.append(
            points | {"mode": "markers", "marker": marker, "hovertemplate": "%{y:.3g}<extra></extra>"}
        )
    kinds = style.axis(
        tickvals=[0, 1],
        ticktext=["yardstick kept", "yardstick changed"],
        range=[-0.5, 1.5],
        showgrid=False,
    )
    limits = [] if stability.limit is None else [stability.limit]
    heights = [*limits, *traces[0]["y"], *traces[1]["y"]]
    rules = [level(limit, f"κ/N = {_written(limit)}", WARNING, end="start") for limit in limits]
    layout = with_legend(kinds, log_axis("largest change in loss", heights, headroom=0.1), *rules)
    return Figure(title, traces, layout, _FLOORED)


def _allowed_now(bound: StabilityBound) -> Spec:
    """Mark the gap that the bound allows at the run's own N."""
    label = {
        "mode": "markers+text",
        "text": [_written(bound.slack)],
        "textposition": "top right",
        "showlegend": False,
    }
    return curve(_ALLOWED, [bound.n_train], [bound.slack], WARNING) | label | {"marker": {"size": 11}}


def _written(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


def _measured(gaps: Gaps) -> Spec:
    return curve("measured", gaps.counts, np.maximum(gaps.gaps, _FLOOR), GREEN, symbol="circle")


def _gap_axis(traces: list[Spec]) -> Spec:
    heights = np.concatenate([[0.01, 1.0], *(trace["y"] for trace in traces)])
    return log_axis("gap", heights, headroom=0.08)

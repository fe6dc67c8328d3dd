"""Goodness in pictures: the margins, ε as a curve in γ, and the error with landmarks drawn at random."""

from collections.abc import Callable, Sequence

import numpy as np

from sllc_core.arrays import Vector
from sllc_core.figures import style
from sllc_core.figures.curves import WARNING, curve, level, log_axis, upright, with_legend
from sllc_core.figures.figure import Figure, Spec
from sllc_core.goodness import ON_THE_MARGIN, hinge_goodness, margin_goodness
from sllc_core.studies.theory.goodness import Goodness, LandmarkCurve, Margins

_BINS = 30
_DASHES = {"training": "solid", "test": "dash"}


def margin_histograms(goodness: Goodness) -> list[Figure]:
    """Draw cosine's margins, then SLLC's, on one scale."""
    every = np.concatenate(
        [[0, goodness.gamma], *(side for each in goodness.methods for side in each.sides.values())]
    )
    room = 0.06 * np.ptp(every)
    span = [every.min() - room, every.max() + room]
    return [margin_histogram(each, goodness.gamma, span) for each in (goodness.cosine, goodness.sllc)]


def margin_histogram(margins: Margins, gamma: float, span: list[float] | None = None) -> Figure:
    """A histogram of the margins with an edge at γ, so that the bars to its left add up to ε."""
    low = min(margins.train.min(), margins.test.min(), 0.0)
    high = max(margins.train.max(), margins.test.max(), gamma)
    width, reached = (high - low) / _BINS, gamma * (1 - ON_THE_MARGIN)
    edges = reached + width * np.arange(np.floor((low - reached) / width), (high - reached) // width + 2)
    colour = style.METHOD_COLOURS[margins.name]
    train, test = (
        100 * np.pad(np.repeat(np.histogram(side, edges)[0], 2), 1) / len(side)
        for side in margins.sides.values()
    )
    filled = {
        "fill": "tozeroy",
        "fillcolor": style.faded(colour, 0.35),
        "line": {"color": colour, "width": 1},
    }
    traces = [
        curve("training rows", np.repeat(edges, 2), train, colour) | filled,
        curve("test rows", np.repeat(edges, 2), test, style.INK)
        | {"line": {"color": style.INK, "width": 1.2}},
    ]
    layout = with_legend(
        style.axis("margin", range=span),
        style.axis("% of rows", range=[0, 1.15 * max(train.max(), test.max())]),
        upright(0, "0", style.MUTED, side="right"),
        upright(gamma, "γ", WARNING),
    )
    return Figure(f"{margins.name}: margins", traces, layout)


def margin_curves(goodness: Goodness) -> Figure:
    return Figure("ε, the share of rows short of γ", *_along_gamma(goodness, margin_goodness, 1.04))


def hinge_curves(goodness: Goodness) -> Figure:
    traces, layout = _along_gamma(goodness, hinge_goodness, 1.5, level(1, "A = 0", style.MUTED))
    return Figure("ε, the mean hinge loss", traces, layout)


def _along_gamma(
    goodness: Goodness, epsilon: Callable[[Vector, float], float], top: float, *rules: Spec
) -> tuple[list[Spec], Spec]:
    spread = np.geomspace(min(goodness.gamma / 5, 0.003), max(goodness.gamma * 3, 1.0), 36)
    gammas, traces = np.union1d(spread, [goodness.gamma]), []
    for method in goodness.methods:
        colour, symbol = style.METHOD_COLOURS[method.name], style.METHOD_SYMBOLS[method.name]
        for side, margins in method.sides.items():
            values = [epsilon(margins, gamma) for gamma in gammas]
            line = curve(f"{method.name}, {side}", gammas, values, colour, dash=_DASHES[side], symbol=symbol)
            traces.append(line | {"marker": {"symbol": symbol, "size": 7, "maxdisplayed": 6}})
    axes = log_axis("margin γ", gammas), style.axis("ε", range=[0, top])
    return traces, with_legend(*axes, upright(goodness.gamma, "γ", WARNING), *rules)


def landmark_errors(curves: Sequence[LandmarkCurve]) -> list[Figure]:
    """One figure a similarity, all on one scale."""
    highest = max(max(each.epsilon, *each.voted.mean(axis=1), *each.learned.mean(axis=1)) for each in curves)
    return [_landmark_figure(each, 115 * max(highest, 0.05)) for each in curves]


def _landmark_figure(errors: LandmarkCurve, top: float) -> Figure:
    voted, learned = 100 * errors.voted.mean(axis=1), 100 * errors.learned.mean(axis=1)
    traces = [
        curve("plain vote", errors.counts, voted, style.MUTED, dash="dash", symbol="diamond"),
        curve("learned weights", errors.counts, learned, style.METHOD_COLOURS[errors.name], symbol="circle"),
    ]
    layout = with_legend(
        log_axis("landmarks drawn at random", errors.counts),
        style.axis("test error (%)", range=[-0.02 * top, top]),
        level(100 * errors.epsilon, f"ε = {errors.epsilon:.1%}", WARNING),
    )
    return Figure(errors.name, traces, layout)

"""(ε, γ, τ)-goodness, in both definitions."""

import streamlit as st

from sllc_core.figures.theory.goodness import hinge_curves, margin_curves, margin_histogram
from sllc_core.goodness import hinge_goodness, margin_goodness
from sllc_core.studies.theory.goodness import Goodness, measure_goodness
from sllc_core.studies.theory.problem import Problem
from sllc_ui.components import charts, widgets
from sllc_ui.pages.theory.exhibit import Exhibit, Item, rounded
from sllc_ui.session import state

IDEA = (
    "A similarity is **good** if most rows are, on average, more like the *reasonable points* R of their "
    "own class than of the other, by a margin γ. The shortfall ε is either the share of rows that miss the "
    "margin, or their mean hinge loss, where $[t]_+ = \\max(t, 0)$. τ is the share of points that are "
    "reasonable."
)
FORMULAS = (
    r"g(x) = \operatorname{mean}_{k \in R}\; y_k\, K(x, x_k), \quad y = \pm 1",
    r"\varepsilon = \Pr[\,y\,g(x) < \gamma\,] \quad\text{or}\quad \mathbb{E}\,[\,1 - y\,g(x)/\gamma\,]_+",
)


def section(problem: Problem) -> Exhibit:
    rescale = state.view("rescale") == "1"
    st.toggle(
        "Rescale SLLC's K to [−1, 1]",
        help="Divide K and γ by the largest |K|, as the definition asks, and hold cosine to the same margin.",
        **widgets.linked("rescale", rescale, lambda on: "1" if on else None),
    )
    measured = measure_goodness(problem)
    shown = measured.rescaled() if rescale else measured
    items: list[Item] = [
        *(margin_histogram(method, shown.gamma) for method in shown.methods),
        _table(shown),
        margin_curves(shown),
        hinge_curves(shown),
    ]
    return Exhibit(items, [comparison(shown), range_of_k(measured)], columns=3)


def comparison(goodness: Goodness) -> str:
    gamma = goodness.gamma
    shares = [margin_goodness(method.test, gamma) for method in goodness.methods]
    losses = [hinge_goodness(method.test, gamma) for method in goodness.methods]
    return (
        f"At γ = {rounded(gamma)}, **{shares[0]:.1%}** of the test rows miss the margin under SLLC and "
        f"**{shares[1]:.1%}** under cosine. In hinge loss, ε is **{rounded(losses[0])}** against "
        f"**{rounded(losses[1])}**."
    )


def range_of_k(goodness: Goodness) -> str:
    if goodness.peak <= 1:
        return (
            f"SLLC's |K| reaches {rounded(goodness.peak)}, so it is within the [−1, 1] that the definition "
            "asks for."
        )
    fair = goodness.rescaled()
    return (
        f"SLLC's |K| reaches **{rounded(goodness.peak)}**, but the definition asks for at most 1. After "
        f"rescaling, its margin of {rounded(goodness.gamma)} is really **{rounded(fair.gamma)}**; at that "
        f"margin, cosine misses on {margin_goodness(fair.cosine.test, fair.gamma):.1%} of the test rows."
    )


def _table(goodness: Goodness) -> charts.Table:
    gamma = goodness.gamma
    rows = [
        [method.name, side, f"{margin_goodness(margins, gamma):.1%}", rounded(hinge_goodness(margins, gamma))]
        for method in goodness.methods
        for side, margins in method.sides.items()
    ]
    title = f"ε at γ = {rounded(gamma)} and τ = {rounded(goodness.tau)}"
    caption = "SLLC was fitted to the training rows, so the test rows are the fair measure."
    return charts.Table(title, ["similarity", "rows", "share", "hinge"], rows, caption=caption)

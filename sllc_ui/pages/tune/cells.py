"""Setting β and γ from the landscape, by mouse or by keyboard."""

import math

import streamlit as st

from sllc_core.estimators.search.space import rounded
from sllc_core.evaluation.scores import PooledScore
from sllc_core.studies.sweeps import Plan, Results
from sllc_ui.components import widgets
from sllc_ui.components.charts import Click
from sllc_ui.session import state


def follow_click(plan: Plan, click: Click) -> None:
    """The landscape is the first chart, and its axes are logarithms. On the second, a click sets β alone."""
    if click.chart == 0:
        _move_to((_nearest(plan.betas, click.x), _nearest(plan.gammas, click.y)))
    elif click.chart == 1:
        state.update(beta=rounded(_nearest(plan.betas, math.log10(click.x))))


def picker(plan: Plan, results: Results) -> None:
    """One cell of each band, the one nearest the present γ. Among equals the simpler model comes first."""
    gamma = state.settings().gamma
    far_to_near = sorted(plan.landscape, key=lambda cell: -abs(math.log(cell[1] / gamma)))
    cells = {plan.landscape[cell]: cell for cell in far_to_near}
    scores = [(score, point) for point in cells if isinstance(score := results.get(point), PooledScore)]
    scores.sort(key=lambda entry: (-entry[0].validation, -entry[1].beta))
    labels = {
        f"{score.validation:.1%} at β = {cells[point][0]:.3g}, γ = {cells[point][1]:.3g}": cells[point]
        for score, point in scores
    }
    st.selectbox(
        "Go to a cell",
        list(labels),
        index=None,
        placeholder="Go to a cell, best first",
        label_visibility="collapsed",
        width=300,
        **widgets.bound("cell", None, lambda label: _move_to(labels[label]) if label in labels else None),
    )


def _move_to(cell: tuple[float, float]) -> None:
    state.update(beta=rounded(cell[0]), gamma=rounded(cell[1]))


def _nearest(values: list[float], exponent: float) -> float:
    return min(values, key=lambda value: abs(math.log10(value) - exponent))

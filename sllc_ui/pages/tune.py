"""What the Tune page shows, and setting β and γ from its landscape by mouse or by keyboard."""

import math
from collections import Counter
from functools import partial

import streamlit as st

from sllc_core.arrays import rounded
from sllc_core.datasets.dataset import Dataset
from sllc_core.evaluation.methods import FULL_MATRIX, IN_EVERY_RUN
from sllc_core.evaluation.scores import PooledScore
from sllc_core.figures import tuning as figures
from sllc_core.messages import counted
from sllc_core.run.settings import RECIPE_NAMES, Settings, span_of
from sllc_core.studies.failures import Failure
from sllc_core.studies.sweeps import Plan, Results, describe_folds
from sllc_ui.components import charts, job_progress, shell, widgets
from sllc_ui.session import state, sweeps
from sllc_ui.session.slots import callback
from sllc_ui.session.studies import Study


def heading(dataset: Dataset, settings: Settings) -> Plan:
    """The page's first line, with the choice of baselines that completes the plan."""
    chosen = [method for method in FULL_MATRIX if method in state.view("methods").split(",")]
    with st.container(horizontal=True, vertical_alignment="center"):
        title = f"Tuning {RECIPE_NAMES[settings.recipe]}."
        st.markdown(f"**{title}** {describe_folds(dataset, settings)}", width="stretch")
        st.pills(
            "Also sweep λ for",
            FULL_MATRIX,
            selection_mode="multi",
            default=chosen,
            format_func="Add {}".format,
            label_visibility="collapsed",
            **widgets.linked("methods", chosen, lambda names: ",".join(names) or None),
        )
    ranges = ((stops[0], stops[-1]) for stops in (span_of("beta").stops, span_of("gamma").stops))
    return Plan(settings, (*IN_EVERY_RUN, *chosen), next(ranges), next(ranges))


def sweep_panel(dataset: Dataset, plan: Plan) -> None:
    request = sweeps.Request(dataset.fingerprint, plan)
    study = sweeps.current(dataset, request)
    with st.container():
        if study is None:
            _offer(dataset, request, "On data this large the sweeps can take minutes.", "Run the sweeps")
        elif study.request != request:
            _offer(dataset, request, "These charts are for earlier settings.", "Update the sweeps")
        elif study.status in ("cancelled", "failed"):
            _offer(dataset, request, "The sweeps are not complete.", "Resume")
        elif not sweeps.is_small(dataset):  # holds the offer's place, so that a click moves no chart
            _offer(
                dataset, request, "These charts are for your settings.", "Update the sweeps", disabled=True
            )
    if study:
        results = job_progress.watch(sweeps.SWEEPS.name, study, is_outdated=study.request != request)
        if results is not None:
            _show(plan.settings, study, results)


def _offer(
    dataset: Dataset, request: sweeps.Request, reason: str, action: str, *, disabled: bool = False
) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        start = callback("sweeps", sweeps.start, dataset, request)
        st.button(action, type="primary", on_click=start, disabled=disabled)
        st.markdown(reason)


def _show(settings: Settings, study: Study[sweeps.Request, Results], results: Results) -> None:
    plan = study.request.plan
    with st.container():
        if not study.active:  # takes the place of the progress bar, so the charts stay under the pointer
            _cell_picker(plan, results)
    pictures = [
        figures.landscape(plan, results, settings),
        figures.beta_curves(plan, results, settings),
        figures.fraction_curves(plan, results, settings),
        figures.landmark_curves(plan, results),
    ]
    charts.grid(
        "sweep-charts",
        pictures,
        height=315,
        scope=study.request.fingerprint,
        on_click=partial(_follow_click, plan),
    )
    shell.warnings(_failures(plan, results), key="sweep-failures")


def _failures(plan: Plan, results: Results) -> list[str]:
    reasons = Counter(
        (point.method, result.reason)
        for point in plan.points
        if isinstance(result := results.get(point), Failure)
    )
    return [
        f"{counted(count, 'point')} of {method} failed and left a gap. {reason}"
        for (method, reason), count in reasons.most_common(3)
    ]


def _follow_click(plan: Plan, chart: int, x: float, y: float) -> None:
    """Set β and γ from the first chart, whose axes are logarithms, or β alone from the second."""
    if chart == 0:
        _move_to((_nearest(plan.betas, x), _nearest(plan.gammas, y)))
    elif chart == 1:
        state.update(beta=rounded(_nearest(plan.betas, math.log10(x))))


def _cell_picker(plan: Plan, results: Results) -> None:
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

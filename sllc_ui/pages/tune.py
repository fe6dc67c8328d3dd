"""What the Tune page shows, and setting β, σ and γ from its landscapes by mouse or by keyboard."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import streamlit as st

from sllc_core.arrays import rounded
from sllc_core.datasets.dataset import Dataset
from sllc_core.estimators.embedding import kernel_name
from sllc_core.evaluation.methods import FULL_MATRIX, IN_EVERY_RUN
from sllc_core.evaluation.scores import PooledScore
from sllc_core.figures import tuning as figures
from sllc_core.messages import counted, quoted
from sllc_core.run.settings import RECIPE_NAMES, SETTINGS, Settings, span_of
from sllc_core.studies.failures import Failure
from sllc_core.studies.sweeps import Plan, Results, describe_folds, sigmas_around
from sllc_ui.components import charts, job_progress, loading, shell, widgets
from sllc_ui.components.text import plain
from sllc_ui.session import state, sweeps, tuning
from sllc_ui.session.slots import callback
from sllc_ui.session.studies import Study


def automatic_choice(dataset: Dataset, settings: Settings) -> tuple[float, float] | None:
    """Give the β and σ that the recipe chooses from the training rows, or None with no kernel."""
    if kernel_name(settings.kernel, dataset.features) == "none":
        return None
    run = loading.run(settings.reset(["beta", "sigma"]), with_cosine=False)
    return run.similarities[0].beta, run.data.steps.sigma or 1.0


def heading(dataset: Dataset, settings: Settings, automatic: tuple[float, float] | None) -> Plan:
    """The page's first line, with the choice of baselines that completes the plan."""
    chosen = [method for method in FULL_MATRIX if method in state.view("methods").split(",")]
    with st.container(horizontal=True, vertical_alignment="center"):
        title = f"Tuning {RECIPE_NAMES[settings.recipe]} on {plain(quoted(dataset.name))}."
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
    sigmas = sigmas_around(automatic[1]) if automatic else ()
    return Plan(settings, (*IN_EVERY_RUN, *chosen), next(ranges), next(ranges), sigmas)


def sweep_panel(dataset: Dataset, plan: Plan, automatic: tuple[float, float] | None) -> None:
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
            _show(plan.settings, automatic, study, results)


def _offer(
    dataset: Dataset, request: sweeps.Request, reason: str, action: str, *, disabled: bool = False
) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        start = callback("sweeps", sweeps.start, dataset, request)
        st.button(action, type="primary", on_click=start, disabled=disabled)
        st.markdown(reason)


def _show(
    settings: Settings,
    automatic: tuple[float, float] | None,
    study: Study[sweeps.Request, Results],
    results: Results,
) -> None:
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
    clicks = [partial(_pick_cell, "gamma", plan.landscape), partial(_pick_beta, plan)]
    if plan.sigmas and automatic:
        present = settings.learner().beta, settings.sigma or automatic[1]
        chosen = _tuned_choice() or ("automatic", *automatic)
        pictures.insert(0, figures.sigma_landscape(plan, results, present, chosen))
        clicks.insert(0, partial(_pick_cell, "sigma", plan.sigma_landscape))
    for key, start, part in (("sweep-charts", 0, pictures[:2]), ("sweep-curves", 2, pictures[2:])):
        charts.grid(
            key,
            part,
            columns=len(part),
            height=315,
            scope=study.request.fingerprint,
            on_click=partial(_follow_click, clicks[start:]),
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


def _tuned_choice() -> tuple[str, float, float] | None:
    """Give the β and σ that a search chose, while the other settings are still those that they suit."""
    found = search.result.settings if (search := tuning.SEARCHES.latest()) and search.result else None
    moved = ["beta", "sigma", "tuned"]
    if found and found.beta and found.sigma and found.reset(moved) == state.settings().reset(moved):
        return "Tune for me", found.beta, found.sigma
    return None


def _follow_click(clicks: Sequence[Callable[[float, float], None]], chart: int, x: float, y: float) -> None:
    if chart < len(clicks):
        clicks[chart](x, y)


def _pick_cell(setting: str, cells: Iterable[tuple[float, float]], x: float, y: float) -> None:
    """Set β and another setting from a landscape, whose axes are logarithms."""
    beta, other = min(cells, key=lambda cell: math.dist([*map(math.log10, cell)], (x, y)))
    state.update(beta=rounded(beta), **{setting: rounded(other)})


def _pick_beta(plan: Plan, x: float, y: float) -> None:
    state.update(beta=rounded(min(plan.betas, key=lambda beta: abs(math.log(beta / x)))))


def _cell_picker(plan: Plan, results: Results) -> None:
    """List the cells of σ, and of each band the one nearest the present γ. Of equals the simpler is first."""
    gamma = plan.settings.gamma
    far_to_near = sorted(plan.landscape, key=lambda cell: -abs(math.log(cell[1] / gamma)))
    cells = {
        point: {"beta": beta, "gamma": gamma, "sigma": sigma}
        for (beta, sigma), point in plan.sigma_landscape.items()
    } | {plan.landscape[cell]: {"beta": cell[0], "gamma": cell[1]} for cell in far_to_near}
    scores = [(score, point) for point in cells if isinstance(score := results.get(point), PooledScore)]
    scores.sort(key=lambda entry: (-entry[0].validation, -entry[1].beta))
    labels = {f"{score.validation:.1%} at {_written(cells[point])}": cells[point] for score, point in scores}

    def go_to(label: str | None) -> None:
        if label in labels:
            state.update(**{name: rounded(value) for name, value in labels[label].items()})

    st.selectbox(
        "Go to a cell",
        list(labels),
        index=None,
        placeholder="Go to a cell, best first",
        label_visibility="collapsed",
        width=360,
        **widgets.bound("cell", None, go_to),
    )


def _written(values: dict[str, float]) -> str:
    return ", ".join(f"{SETTINGS[name].label.split()[-1]} = {value:.3g}" for name, value in values.items())

"""Overfitting: training and test accuracy as kernel PCA keeps more components."""

from dataclasses import replace
from functools import partial

import streamlit as st

from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.split import split_rows
from sllc_core.evaluation.methods import SIMILARITIES
from sllc_core.figures.comparison import overfitting_figures
from sllc_core.run.settings import Settings
from sllc_core.studies.comparison.overfitting import COMPONENTS, DEFAULT_RUNS, Overfitting, overfitting
from sllc_core.studies.comparison.results import Comparison
from sllc_core.studies.comparison.tables import overfitting_tables
from sllc_ui.components import charts
from sllc_ui.components.text import plain
from sllc_ui.pages.compare import choices, display, verdict
from sllc_ui.pages.compare.runner import Request, Runner, attempts

_RUNS = Runner[Overfitting]("overfitting", attempts)
_DEFAULT_MOST = 100
_CLAIM = "The authors' ICML 2012 talk says that LMNN and ITML overfit as the dimension grows."
_RETUNED = "Every method is tuned afresh at each number of components, which holds overfitting back."


def section(dataset: Dataset, settings: Settings) -> None:
    with display.control_row():
        methods = choices.methods("curve_rivals", SIMILARITIES, SIMILARITIES)
        counts = _components(dataset, settings)
        runs = choices.splits("curve_splits", DEFAULT_RUNS, dataset)
        used = replace(settings, n_components=None)
        request = Request.on(dataset, used, methods=methods, runs=runs, components=counts)
        earlier = _RUNS.results(request.shares_splits_with)
        finished = [each for curves in earlier for each in curves.comparisons.values()]
        work = partial(
            overfitting,
            dataset,
            request.protocol,
            components=counts,
            methods=methods,
            runs=runs,
            earlier=finished,
        )
        help = "Runs in the background, and reuses the points already finished."
        _RUNS.button(request, work, "Run the experiment", help)
    blank = Comparison.empty(dataset, request.protocol, methods, runs)
    _RUNS.show(request, _show, Overfitting(dict.fromkeys(counts, blank)))


def _components(dataset: Dataset, settings: Settings) -> tuple[int, ...]:
    rows = len(split_rows(dataset, settings.test_share, settings.seed, settings.recipe).train)
    stops = [count for count in COMPONENTS if count < rows] or [COMPONENTS[0]]
    help = "The largest number of kernel PCA components to try."
    most = choices.count(
        "up_to", "Components", stops, min(_DEFAULT_MOST, stops[-1]), help, written="up to {}"
    )
    return (*(count for count in stops if count < most), most)


def _show(request: Request, curves: Overfitting) -> None:
    with st.container(gap="xxsmall"):
        most = max(curves.comparisons)
        if curves.complete and (gaps := verdict.overfitting_gaps(most, curves.comparisons[most])):
            st.markdown(f"**{_CLAIM} {plain(gaps)}**")
            if conclusion := verdict.verdict(curves.comparisons[most]):
                st.caption(plain(f"On the test rows there: {conclusion}"))
        else:
            st.markdown(f"**{_CLAIM} Does that happen on this data?**")
    figures = overfitting_figures(curves)
    charts.grid("overfitting-charts", figures, height=display.chart_height(8), scope=request.scope)
    display.notes([*_unfinished(curves), *curves.notes, *display.protocol_notes(request.protocol)])
    if any(comparison.summaries for comparison in curves.comparisons.values()):
        with display.details():
            display.tables("overfitting-tables", overfitting_tables(curves), columns=2)
            display.download_buttons("overfitting", curves.comparisons.values())
            st.caption(_RETUNED)


def _unfinished(curves: Overfitting) -> list[str]:
    if curves.complete or not any(comparison.outcomes for comparison in curves.comparisons.values()):
        return []
    return ["These curves are unfinished: some points are missing, or rest on fewer splits than others."]

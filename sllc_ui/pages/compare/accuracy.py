"""Accuracy: every method on the same splits, against its size, with a verdict."""

from collections.abc import Iterator
from functools import partial

import streamlit as st

from sllc_core.datasets.dataset import Dataset
from sllc_core.estimators.embedding import kernel_name
from sllc_core.evaluation.methods import ALL_METHODS, METHODS, TUNED_METHODS
from sllc_core.figures import comparison as figures
from sllc_core.run.settings import Settings
from sllc_core.studies.comparison.results import DEFAULT_RUNS, Comparison
from sllc_core.studies.comparison.tables import comparison_table
from sllc_ui.components import charts, shell
from sllc_ui.components.text import plain
from sllc_ui.pages.compare import choices, display, verdict
from sllc_ui.pages.compare.runner import Request, Runner
from sllc_ui.pages.compare.work import FIRST_SPLITS, all_splits, first_splits

_RUNS = Runner[Comparison]("accuracy", lambda comparison: len(comparison.outcomes))


def section(dataset: Dataset, settings: Settings) -> None:
    with display.control_row():
        default = TUNED_METHODS if kernel_name(settings.kernel, dataset.features) == "gaussian" else METHODS
        methods = choices.methods("rivals", ALL_METHODS, default)
        runs = choices.splits("splits", DEFAULT_RUNS, dataset)
        request = Request.on(dataset, settings, methods=methods, runs=runs)
        earlier = _RUNS.results(request.shares_splits_with)
        known = Comparison.empty(dataset, request.protocol, methods, runs).reusing(earlier)
        so_far = known if known.outcomes else None
        if known.runs_done < min(runs, FIRST_SPLITS):
            _RUNS.start_if_small(dataset, request, partial(first_splits, dataset, known), so_far)
        help = "Runs every split in the background, and reuses those already finished."
        _RUNS.button(request, partial(all_splits, dataset, known), "Run the comparison", help, known=so_far)
    _RUNS.show(request, _show, known, filled=known.runs_done > 0)


def _show(request: Request, comparison: Comparison) -> None:
    study = _RUNS.made_for(request)
    if comparison.summaries or (study and study.active):
        chart = figures.accuracy_figure(comparison)
        charts.grid("accuracy-chart", [chart], columns=1, height=400, scope=request.scope)
    else:
        st.markdown("**Is SLLC as accurate as its rivals on this data, and is it smaller?** Run it and see.")
    shell.warnings(comparison.problems, key="skipped")
    if not comparison.summaries:
        return
    with st.container(gap="xxsmall"):
        if conclusion := verdict.verdict(comparison):
            st.markdown(f"**{plain(conclusion)}**")
        st.markdown(plain(verdict.cheapest(comparison)))
    display.notes([*verdict.svm_inputs(comparison), *comparison.notes, *_cautions(request)])
    with display.details():
        display.tables("accuracy-table", [comparison_table(comparison, request.published_as)])
        if caveats := verdict.caveats(comparison):
            height = display.chart_height(len(comparison.summaries))
            charts.grid("differences", [figures.difference_figure(comparison)], columns=1, height=height)
            st.caption(plain(caveats))
        if request.published_as:
            st.caption("Published figures are from the authors' ICML 2012 talk, and ignore your settings.")
        display.download_buttons("comparison", [comparison], with_published=bool(request.published_as))


def _cautions(request: Request) -> Iterator[str]:
    protocol = request.protocol
    if protocol.n_prototypes:
        yield f"Only the methods on prototypes use your setting of {protocol.n_prototypes} prototypes."
    yield from display.protocol_notes(protocol)

"""Accuracy: every method on the same splits, against its size, with a verdict."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import product

import streamlit as st

from sllc_core.datasets.dataset import Dataset
from sllc_core.estimators.embedding import kernel_name
from sllc_core.evaluation.methods import ALL_METHODS, METHODS
from sllc_core.evaluation.scores import Attempt
from sllc_core.figures import comparison as figures
from sllc_core.run.settings import Settings
from sllc_core.studies.comparison.protocol import Protocol
from sllc_core.studies.comparison.results import DEFAULT_RUNS, Comparison
from sllc_core.studies.comparison.store import Store
from sllc_core.studies.comparison.sweep import compare
from sllc_core.studies.comparison.tables import comparison_table
from sllc_ui.components import charts, shell
from sllc_ui.components.text import plain
from sllc_ui.pages.compare import choices, display, verdict
from sllc_ui.pages.compare.runner import Request, Runner
from sllc_ui.pages.compare.unasked import is_small
from sllc_ui.pages.compare.work import FIRST_SPLITS, first_splits

_RUNS = Runner[Comparison]("accuracy", lambda comparison: len(comparison.outcomes))


def section(dataset: Dataset, settings: Settings) -> None:
    with display.control_row():
        default = ALL_METHODS if kernel_name(settings.kernel, dataset.features) == "gaussian" else METHODS
        methods = choices.methods("rivals", ALL_METHODS, default)
        runs = choices.splits("splits", DEFAULT_RUNS, dataset)
        request = Request.on(dataset, settings, methods=methods, runs=runs)
        store = _finished(request)
        known = store.known(dataset, request)
        work = partial(compare, dataset, request.protocol, methods=methods, runs=runs, store=store)
        done = known.runs_done if known else 0
        if is_small(dataset) and done < min(runs, FIRST_SPLITS):
            _RUNS.start_unasked(request, partial(first_splits, *work.args, **work.keywords), known)
        help = "Runs every split in the background, and reuses those already finished."
        _RUNS.button(request, work, "Run the comparison", help, known=known)
    _RUNS.show(request, _show, known if known and done else request.blank_comparison(), filled=bool(done))


@dataclass(frozen=True)
class _StoreInMemory(Store):
    """A store for one dataset and protocol that never touches the disk, since the data may be private."""

    outcomes: dict[tuple[str, int], Attempt] = field(default_factory=dict)
    """By method and run."""

    def load(self, dataset: Dataset, protocol: Protocol, method: str, run: int) -> Attempt | None:
        return self.outcomes.get((method, run))

    def known(self, dataset: Dataset, request: Request) -> Comparison | None:
        """The part of a comparison that needs no work, if any."""
        wanted = product(request.methods, range(request.runs))
        if found := [self.outcomes[point] for point in wanted if point in self.outcomes]:
            return Comparison.empty(dataset, request.protocol, request.methods, request.runs).adding(found)
        return None

    def save(self, dataset: Dataset, protocol: Protocol, outcome: Attempt) -> None:
        """New points reach the page as the job's results."""


def _finished(request: Request) -> _StoreInMemory:
    alike = _RUNS.results(request.shares_splits_with)
    outcomes = (outcome for comparison in alike for outcome in comparison.outcomes if not outcome.problem)
    return _StoreInMemory(outcomes={(outcome.method, outcome.run): outcome for outcome in outcomes})


def _show(request: Request, comparison: Comparison) -> None:
    job = _RUNS.made_for(request)
    if comparison.summaries or (job and job.active):
        chart = figures.accuracy_figure(comparison)
        charts.grid(
            "accuracy-chart", [chart], columns=1, height=display.chart_height(14), scope=request.scope
        )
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
            st.caption("Published figures are from the authors' ICML 2012 talk, and ignore the sidebar.")
        display.download_buttons("comparison", [comparison], with_published=bool(request.published_as))


def _cautions(request: Request) -> Iterator[str]:
    protocol = request.protocol
    if protocol.n_prototypes:
        yield f"Only the methods on prototypes use the sidebar's {protocol.n_prototypes}."
    if protocol.sigma or protocol.n_components or protocol.n_prototypes:
        yield "If “Tune for me” set the sidebar's embedding, it favours SLLC. Reset it for a fair test."

"""Accuracy: every method on the same splits, with intervals, paired tests, size and time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

import streamlit as st

from sllc_core.datasets.dataset import Dataset
from sllc_core.evaluation.methods import METHODS, entrants
from sllc_core.evaluation.scores import Attempt
from sllc_core.figures import comparison as figures
from sllc_core.run.settings import Settings
from sllc_core.studies.comparison.protocol import PAPER, Protocol
from sllc_core.studies.comparison.results import DEFAULT_RUNS, Comparison
from sllc_core.studies.comparison.store import Store
from sllc_core.studies.comparison.sweep import compare
from sllc_core.studies.comparison.tables import comparison_table
from sllc_ui.components import charts, shell
from sllc_ui.components.text import plain
from sllc_ui.pages.compare import choices, display, verdict
from sllc_ui.pages.compare.runner import Request, Runner

_RUNS = Runner[Comparison]("accuracy", lambda comparison: len(comparison.outcomes))
_ENTRANTS = """
- **Cosine** learns nothing. **SLLC** learns a similarity for a linear classifier. **LMNN** and **ITML** learn
  a distance for nearest neighbours.
- Each is scored under two classifiers: the **sparse linear** one on a few landmarks, and **k-NN**, a vote of
  the most similar training rows.
- The **SVMs** are yardsticks: what a practitioner would try first.
"""


def section(dataset: Dataset, settings: Settings) -> None:
    with display.control_row():
        methods = choices.methods("rivals", METHODS, METHODS)
        runs = choices.splits("splits", DEFAULT_RUNS, dataset)
        request = Request.on(dataset, settings, methods=methods, runs=runs)
        store = _finished(request)
        work = partial(compare, dataset, request.protocol, methods=methods, runs=runs, store=store)
        _RUNS.button(
            request,
            work,
            "Run the comparison",
            "Runs in the background, and reuses the splits already finished.",
            known=store.known(dataset, request),
        )
    display.settings_in_use()
    _RUNS.show(request, _show, request.blank_comparison())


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
    with st.container(gap="xxsmall"):
        if conclusion := verdict.verdict(comparison):
            st.markdown(f"**{plain(conclusion)}**")
            st.caption(plain(verdict.caveats(comparison)))
        elif not comparison.outcomes:
            st.markdown("**How does SLLC compare on this data, and is any gap more than chance?**")
    shell.warnings(comparison.problems, key="skipped")
    height = display.chart_height(len(entrants(comparison.methods)))
    scores = [
        figures.accuracy_figure(comparison, request.published_as),
        figures.difference_figure(comparison),
    ]
    charts.grid("accuracy-charts", scores, height=height, scope=request.scope)
    display.notes([*comparison.notes, *_cautions(request)])
    if comparison.summaries:
        display.tables("accuracy-table", [comparison_table(comparison, request.published_as)])
        costs = [figures.size_figure(comparison), figures.time_figure(comparison)]
        charts.grid("cost-charts", costs, height=height, scope=request.scope)
        display.download_buttons("comparison", [comparison], with_published=bool(request.published_as))
    else:
        st.markdown(_ENTRANTS)


def _cautions(request: Request) -> Iterator[str]:
    protocol = request.protocol
    if request.published_as and replace(protocol, seed=PAPER.seed) != PAPER:
        yield (
            "The sidebar departs from the default protocol, so the published figures are only a rough guide. "
            "“The paper” runs that protocol."
        )
    if protocol.sigma or protocol.n_components:
        yield (
            "σ or the number of components is set in the sidebar. If it was tuned for SLLC on this data, as "
            "“Tune for me” does, it favours SLLC; set it to auto for a fair test."
        )

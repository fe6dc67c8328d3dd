"""The paper: its experiments run again, and the slides' three tables beside ours."""

from functools import partial

import streamlit as st

from sllc_core.datasets.catalogue import CATALOGUE
from sllc_core.evaluation.methods import CLASSIFIER_TITLES, METHODS, SIMILARITIES
from sllc_core.figures.comparison import gap_figure
from sllc_core.studies.comparison.published import PAPER_SETS, PUBLISHED_RUNS
from sllc_core.studies.comparison.reproduction import Reproduction, reproduce
from sllc_core.studies.comparison.store import Store
from sllc_core.studies.comparison.tables import reproduction_notes, slide_tables
from sllc_ui.components import charts
from sllc_ui.components.text import plain
from sllc_ui.pages.compare import choices, display
from sllc_ui.pages.compare.runner import Request, Runner, attempts

_RUNS = Runner[Reproduction]("paper", attempts, on_chosen_data=False)
_DEFAULT_RUNS = 5
_SETS_HELP = (
    "The last three are downloaded and run once, on their own split; cod-rna takes by far the longest."
)


def section() -> None:
    bundled = [name for name in PAPER_SETS if not CATALOGUE[name].downloaded]
    names = choices.several("sets", "Sets", {name: name for name in PAPER_SETS}, bundled, _SETS_HELP)
    with display.control_row():
        methods = choices.methods("paper_rivals", METHODS, SIMILARITIES)
        runs = choices.splits("paper_splits", _DEFAULT_RUNS)
        work = partial(reproduce, names, methods=methods, runs=runs, store=Store())
        request = Request(methods=methods, runs=runs, paper_sets=names)
        help = "Finished splits are saved, so a stopped run resumes." if names else "Choose a set first."
        _RUNS.button(request, work, "Run the experiments", help, disabled=not names)
    _RUNS.show(request, _show, Reproduction(names, methods, {}, {}))


def _show(request: Request, reproduction: Reproduction) -> None:
    started = any(comparison.summaries for comparison in reproduction.comparisons.values())
    st.markdown(
        "**“Published” is from the slides of Bellet, Habrard and Sebban's talk at ICML 2012.** "
        + ("“Ours” was computed by this app." if started else "None was computed here; a run adds ours.")
    )
    st.caption(
        "Your settings have no effect here: ours use the paper's recipe. "
        f"The talk averages {PUBLISHED_RUNS} splits of the small sets."
    )
    if notes := reproduction_notes(reproduction):
        st.caption(plain(" ".join(notes)))
    if started:
        gaps = [gap_figure(reproduction, classifier) for classifier in CLASSIFIER_TITLES]
        charts.grid("paper-charts", gaps, height=display.chart_height(8), scope=request.scope)
    display.tables("paper-tables", slide_tables(reproduction, PAPER_SETS))
    if started:
        display.download_buttons("paper", reproduction.comparisons.values(), with_published=True)

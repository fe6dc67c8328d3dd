"""The four similarity maps, side by side."""

from functools import partial

import streamlit as st

from sllc_core.datasets.dataset import Dataset
from sllc_core.evaluation.methods import TITLES
from sllc_core.evaluation.scores import Chosen
from sllc_core.figures.comparison import TunedMaps, no_maps
from sllc_core.run.settings import Settings
from sllc_ui.components import charts, shell
from sllc_ui.pages.compare import display
from sllc_ui.pages.compare.map_job import draw_maps
from sllc_ui.pages.compare.runner import Request, Runner

_RUNS = Runner[TunedMaps]("maps", lambda maps: len(maps.chosen))
_UNASKED_CELLS = 15_000
_UNASKED_ROWS = 2_000
"""Up to both of these, the maps take a few seconds and are drawn with no button pressed."""
_SYMBOLS = {
    "normalization": "unit ball",
    "beta": "β",
    "gamma": "γ",
    "l1_penalty": "λ",
    "max_iter": "steps",
    "slack_cost": "slack cost",
}


def section(dataset: Dataset, settings: Settings) -> None:
    request, work = Request.on(dataset, settings), partial(draw_maps, dataset, settings)
    if _is_small(dataset) and _RUNS.made_for(request) is None:
        _RUNS.start(request, work)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "**Each row, placed by its similarities to the training rows.** "
            "Click or lasso points to find them in all four maps.",
            width="stretch",
        )
        _RUNS.button(request, work, "Draw the maps", "Tunes each similarity on the comparison's first split.")
    _RUNS.show(request, _show, no_maps())
    display.settings_in_use()


def _is_small(dataset: Dataset) -> bool:
    rows = len(dataset) * (len(dataset.classes) - 1)
    return rows <= _UNASKED_ROWS and rows * len(dataset.feature_names) <= _UNASKED_CELLS


def _show(request: Request, maps: TunedMaps) -> None:
    shell.warnings(maps.problems, key="skipped")
    charts.grid("tuned-maps", maps.figures, height=display.chart_height(8), scope=request.scope)
    chosen = [f"{TITLES[method]} has {_written(values)}" for method, values in maps.chosen.items()]
    display.notes(
        [*maps.notes, *([f"After tuning on the first split: {'. '.join(chosen)}."] if chosen else [])]
    )


def _written(chosen: Chosen) -> str:
    return ", ".join(
        f"{_SYMBOLS.get(name, name)} = {value if isinstance(value, str) else format(value, '.4g')}"
        for name, value in chosen.items()
    )

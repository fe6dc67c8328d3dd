"""The four similarity maps, side by side."""

from functools import partial

import streamlit as st

from sllc_core.datasets.dataset import Dataset
from sllc_core.evaluation.methods import TITLES
from sllc_core.evaluation.scores import Chosen
from sllc_core.figures.comparison import TunedMaps
from sllc_core.run.settings import Settings, as_shown
from sllc_ui.components import charts, shell
from sllc_ui.pages.compare import display
from sllc_ui.pages.compare.runner import Request, Runner
from sllc_ui.pages.compare.work import draw_maps

_RUNS = Runner[TunedMaps]("maps", lambda maps: len(maps.chosen))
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
    _RUNS.start_if_small(dataset, request, work)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "**Each row, placed by its similarities to the training rows.** "
            "Click or lasso points to find them in all four maps.",
            width="stretch",
        )
        _RUNS.button(request, work, "Draw the maps", "Tunes each similarity on the comparison's first split.")
    _RUNS.show(request, _show, TunedMaps())


def _show(request: Request, maps: TunedMaps) -> None:
    shell.warnings(maps.problems, key="skipped")
    charts.grid("tuned-maps", maps.pictures, height=display.chart_height(8), scope=request.scope)
    display.notes([*maps.notes, *display.protocol_notes(request.protocol)])
    with display.details():
        display.notes(f"{TITLES[method]}: {_written(values)}" for method, values in maps.chosen.items())


def _written(chosen: Chosen) -> str:
    return ", ".join(
        f"{_SYMBOLS.get(name, name)} = "
        + (as_shown(name, value) if isinstance(value, str) else f"{value:.4g}")
        for name, value in chosen.items()
    )

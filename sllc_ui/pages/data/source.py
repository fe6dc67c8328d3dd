"""The choice of where the data comes from, and of a built-in set, with what it is and whose."""

from pathlib import Path

import streamlit as st

from sllc_core.datasets.catalogue import CATALOGUE
from sllc_core.run.settings import DATASETS, DRAWN, UPLOAD, Settings
from sllc_ui.components import controls, widgets
from sllc_ui.components.text import plain
from sllc_ui.pages.data import previews, summary
from sllc_ui.session import data_in_use
from sllc_ui.session.slots import Slot

_BUILT_IN = "built-in"
_SOURCES = {_BUILT_IN: "A built-in set", UPLOAD: "Your file", DRAWN: "Draw your own"}
_LAST_BUILT_IN = Slot("last_built_in", lambda: Settings().dataset)


def picker(settings: Settings) -> None:
    st.html(Path(__file__).with_name("page.css"))
    if settings.dataset in CATALOGUE:
        _LAST_BUILT_IN.set(settings.dataset)
    built_in = _LAST_BUILT_IN.get()
    source = _BUILT_IN if settings.dataset in CATALOGUE else settings.dataset
    st.segmented_control(
        "Where the data comes from",
        list(_SOURCES),
        default=source,
        format_func=_SOURCES.__getitem__,
        label_visibility="collapsed",
        **widgets.bound(
            "source", source, lambda name: controls.choose_dataset(built_in if name == _BUILT_IN else name)
        ),
    )


def built_in_panel(settings: Settings) -> None:
    entry = CATALOGUE[settings.dataset]
    st.selectbox(
        "Built-in set",
        **widgets.titled({name: DATASETS[name] for name in CATALOGUE}, settings.dataset),
        help="Splice, Svmguide1 and Cod-RNA download on first use; the others need no network.",
        width=420,
        **widgets.bound("built_in", settings.dataset, controls.choose_dataset),
    )
    st.markdown(plain(entry.description))
    st.caption("Generated from the seed." if entry.generated else f"Credit: {plain(entry.credit)}.")
    chosen = summary.verdict(settings)
    if chosen is None and not settings.classes:
        return
    whole = data_in_use.source(settings).whole_dataset(settings)
    summary.notices((chosen or whole).notices, chosen)
    summary.classes(whole, chosen, settings)
    previews.of_dataset(whole)


def drawing_panel(settings: Settings) -> None:
    st.markdown("Points are added, dragged, flipped and erased on Explore, where the boundary follows them.")
    if drawn := summary.verdict(settings):
        previews.of_dataset(drawn)

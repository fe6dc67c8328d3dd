"""The choice at the top of the Data page: where the data comes from."""

from pathlib import Path

import streamlit as st

from sllc_core.datasets.catalogue import CATALOGUE
from sllc_core.run.settings import DRAWN, UPLOAD, Settings
from sllc_ui.components import controls, widgets
from sllc_ui.session.slots import Slot

_STYLE = (Path(__file__).parent / "page.css").read_text(encoding="utf-8")
_BUILT_IN = "built-in"
_SOURCES = {_BUILT_IN: "A built-in set", UPLOAD: "Your file", DRAWN: "Draw your own"}
_LAST_BUILT_IN = Slot("last_built_in", lambda: Settings().dataset)


def picker(settings: Settings) -> None:
    st.html(f"<style>{_STYLE}</style>")
    if settings.dataset in CATALOGUE:
        _LAST_BUILT_IN.set(settings.dataset)
    built_in = _LAST_BUILT_IN.get()
    st.segmented_control(
        "Where the data comes from",
        list(_SOURCES),
        format_func=_SOURCES.__getitem__,
        label_visibility="collapsed",
        **widgets.bound(
            "source",
            _BUILT_IN if settings.dataset in CATALOGUE else settings.dataset,
            lambda name: controls.choose_dataset(built_in if name == _BUILT_IN else name),
        ),
    )

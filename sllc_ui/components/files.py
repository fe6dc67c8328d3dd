"""Taking a file from the visitor, and showing the one in use."""

from collections.abc import Callable

import streamlit as st

from sllc_core.messages import quoted
from sllc_core.reading.read import Source
from sllc_ui import streamlit_private
from sllc_ui.components.text import plain
from sllc_ui.session.slots import Slot, widget_value

FORMATS_HELP = "CSV or other delimited text, xlsx, xls, ods, Parquet, ARFF or LIBSVM; text may be gzipped."
_TAKEN = Slot("uploads_taken", int)


def uploader(key: str, label: str, accept: Callable[[Source], None], help: str = FORMATS_HELP) -> None:
    """Hands the file over and empties itself, since a widget's own value is lost at a page change."""
    count = _TAKEN.get()

    def take() -> None:
        if file := widget_value(f"{key}-{count}"):
            _TAKEN.set(count + 1)
            accept(Source(file.name, file.getvalue()))
            streamlit_private.release_upload(file.file_id)

    with st.container(key=key):
        st.file_uploader(label, key=f"{key}-{count}", on_change=take, help=help)


def file_in_use(key: str, name: str, remove: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.markdown(f"In use: **{plain(quoted(name, 60))}**")
        st.button("Remove", key=key, on_click=remove, type="tertiary", help="Forget this file.")

"""The visitor's uploaded table, as the rest of the app sees it."""

import streamlit as st

from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import DataError
from sllc_ui.components.text import plain
from sllc_ui.session import state
from sllc_ui.session.own_data import NeedsData, file_widgets, held
from sllc_ui.session.own_data.held import current

__all__ = ["current", "dataset", "invitation", "sidebar_controls"]

_LOW_UPLOADER = """
.st-key-upload [data-testid="stFileUploaderDropzone"] {
  flex-flow: row !important; align-items: center !important; padding: 0.3rem; height: auto; min-height: 0;
}
"""
"""So that the main sliders stay in view."""


def sidebar_controls() -> None:
    with st.container(key="sidebar_upload", gap="xxsmall"):
        st.html(f"<style>{_LOW_UPLOADER}</style>")
        file_widgets.uploader("upload", "Another file" if current() else "File", held.accept)
        with st.container():
            reading = held.reading()
        if reading:
            file_widgets.file_in_use("remove_upload", reading.upload.name, held.remove)
            if reading.upload.test_name:
                st.caption(f"Tested on {plain(reading.upload.test_name)}")
            if notice := held.link_notice():
                st.warning(notice)
            file_widgets.label_picker("label_column", reading)
        st.page_link("pages/Data.py", label="Check how it is read →" if reading else "Formats and limits →")


def dataset() -> Dataset:
    reading = held.reading()
    if reading is None:
        raise NeedsData(invitation())
    if reading.dataset is None:
        raise DataError(reading.refusal)
    return reading.dataset


def invitation() -> str:
    if state.view("file"):
        return (
            "This link was made from an uploaded file, which a link cannot carry, so the file is needed. "
            "Upload the same file to get the same numbers."
        )
    return "A file is needed. Upload a table with a row for each example and a column for its class."

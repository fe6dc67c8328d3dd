"""The visitor's uploaded table."""

import streamlit as st

from sllc_core.data.dataset import Dataset
from sllc_core.data.reading import Source, read_dataset
from sllc_core.errors import DataError


def sidebar_controls() -> None:
    if file := st.file_uploader("File", key="upload"):
        st.session_state["source"] = Source(file.name, file.getvalue())


def dataset() -> Dataset:
    if "source" not in st.session_state:
        raise DataError(
            "These settings are for an uploaded file, which a link cannot carry. Upload it to go on."
        )
    return read_dataset(st.session_state["source"])

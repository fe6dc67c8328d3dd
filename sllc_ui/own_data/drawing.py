"""The points that the visitor has drawn."""

import streamlit as st

from sllc_core.data.dataset import Dataset
from sllc_core.errors import DataError


def dataset() -> Dataset:
    if "drawing" not in st.session_state:
        raise DataError("Nothing is drawn yet. Add points on the Data page.")
    return st.session_state["drawing"]

"""The sidebar's controls for a visitor's own file or drawing."""

import streamlit as st

from sllc_ui.components import files, loading
from sllc_ui.components.reading_options import Overrides
from sllc_ui.components.text import plain
from sllc_ui.session.own_data import drawing, training_file
from sllc_ui.session.own_data.reading import Reading


def upload_controls() -> None:
    with st.container(key="sidebar_upload", gap="xxsmall"):
        files.uploader("upload", "Another file" if training_file.current() else "File", training_file.accept)
        with st.container():
            reading = loading.reading()
        if reading:
            files.file_in_use("remove_upload", reading.upload.name, training_file.remove)
            if reading.upload.test_name:
                st.caption(f"Tested on {plain(reading.upload.test_name)}")
            if notice := training_file.link_notice():
                st.warning(notice)
            label_picker("label_column", reading)
        st.page_link("pages/Data.py", label="Check how it is read →" if reading else "Formats and limits →")


def label_picker(key: str, reading: Reading) -> None:
    """Absent for sparse data, whose format fixes the label."""
    if reading.table and reading.table.sparse_features is None:
        numbers = {column.name: column.number for column in reading.table.columns}
        overrides = Overrides(reading.upload.options, training_file.override)
        overrides.box(key, "label", numbers.get(reading.label or ""), numbers)


def drawing_controls() -> None:
    with st.container(key="sidebar_drawing", gap="xsmall"):
        st.page_link("pages/Data.py", label="Add or remove points →")
        st.caption(drawing.link_status())

"""The widgets for an upload that the sidebar and the Data page share."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from sllc_core.messages import quoted
from sllc_core.reading.read import Source
from sllc_ui.components import widgets
from sllc_ui.components.text import plain
from sllc_ui.session.own_data import held
from sllc_ui.session.own_data.reading import Reading

FORMATS_HELP = "CSV or other delimited text, xlsx, xls, ods, Parquet, ARFF or LIBSVM; text may be gzipped."
GUESS = "↺\u2002Let the reader guess"
"""No column can have this name, since the reader makes every space in a name a plain one."""


def uploader(key: str, label: str, accept: Callable[[Source], None], help: str = FORMATS_HELP) -> None:
    """Hands the file over and empties itself, since a widget's own value is lost at a page change."""
    count = st.session_state.get("uploads_taken", 0)

    def take() -> None:
        if file := st.session_state[f"{key}-{count}"]:
            st.session_state["uploads_taken"] = count + 1
            accept(Source(file.name, file.getvalue()))
            _release(file.file_id)

    with st.container(key=key):
        st.file_uploader(label, key=f"{key}-{count}", on_change=take, help=help)


def _release(file_id: str) -> None:
    """Streamlit would keep every file until the session ends, even one that the visitor has removed."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def file_in_use(key: str, name: str, remove: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.markdown(f"In use: **{plain(quoted(name, 60))}**")
        st.button("Remove", key=key, on_click=remove, type="tertiary", help="Forget this file.")


def guess_label(title: str, *, given: bool) -> str:
    return f"{title} {':orange-badge[set by you]' if given else ':gray-badge[guess]'}"


def guess_box(
    key: str, title: str, field: str, choices: Mapping[str, Any], shown: str | None, help: str
) -> None:
    """Shows the choice in force for a field of the `ReadOptions`, and whether it is a guess."""
    upload = held.current()
    st.selectbox(
        guess_label(title, given=upload is not None and getattr(upload.options, field) is not None),
        [GUESS, *choices],
        help=help,
        **widgets.bound(key, shown, lambda new: held.override(**{field: choices.get(new)})),
        index=None if shown is None else 0,
        placeholder="Not known",
    )


def label_picker(key: str, reading: Reading) -> None:
    """Absent for sparse data, whose format fixes the label."""
    if reading.table and reading.table.sparse_features is None:
        numbers = {column.name: column.number for column in reading.table.columns}
        guess_box(key, "Label column", "label", numbers, reading.label, "The column that holds the classes.")

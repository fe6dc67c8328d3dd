"""Every guess about the file as a whole, each with its override."""

import streamlit as st

from sllc_core.reading.options import NO_OPTIONS, ReadOptions
from sllc_ui.components import own_data
from sllc_ui.components.reading_options import Overrides
from sllc_ui.session.own_data import training_file
from sllc_ui.session.own_data.reading import Reading

_WIDTH = 235
_EVERY_FIELD = ("format", "sheet", "encoding", "separator", "decimal", "header", "skip_rows")
_FIELDS = {
    "text": ("format", "encoding", "separator", "decimal", "header", "skip_rows"),
    "spreadsheet": ("format", "sheet", "decimal", "header", "skip_rows"),
    "parquet": ("format", "decimal"),
    "arff": ("format", "encoding"),
    "libsvm": ("format", "encoding"),
}
_UNNAMED_SHEETS = [f"Sheet {number}" for number in range(1, 21)]


def panel(reading: Reading) -> None:
    given = reading.upload.options
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.subheader("How the file is read", anchor=False, width="content")
        st.button(
            "Back to the guesses",
            key="guess_everything",
            on_click=training_file.guess_everything,
            disabled=given == NO_OPTIONS,
            help="Undo every override, those of the columns too.",
        )
    in_force = reading.table.guesses if reading.table else given
    overrides = Overrides(given, training_file.override)
    with st.container(horizontal=True, key="guesses"):
        if reading.table and reading.table.sparse_features is None:
            with st.container(width=_WIDTH):
                own_data.label_picker("data_label", reading)
        for field in _fields(reading, in_force):
            with st.container(width=_WIDTH):
                choices = _sheets(reading) if field == "sheet" else None
                overrides.box(f"read_{field}", field, getattr(in_force, field), choices)


def _fields(reading: Reading, in_force: ReadOptions) -> list[str]:
    """Those that the format has, all while it is unknown, and any that is overridden."""
    likely = "spreadsheet" if reading.sheets else "text" if reading.first_lines else None
    known = in_force.format or likely
    return [
        field
        for field in _EVERY_FIELD
        if known is None or field in _FIELDS[known] or getattr(reading.upload.options, field) is not None
    ]


def _sheets(reading: Reading) -> dict[str, int]:
    return {name: number for number, name in enumerate(reading.sheets or _UNNAMED_SHEETS, start=1)}

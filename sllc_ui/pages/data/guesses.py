"""Every guess about the file as a whole, each with its override."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from sllc_core.reading.formats.decoding import ENCODINGS
from sllc_core.reading.options import DECIMALS, SEPARATORS, ReadOptions
from sllc_core.reading.table import NO_OPTIONS
from sllc_ui.components import widgets
from sllc_ui.session.own_data import file_widgets, held
from sllc_ui.session.own_data.reading import Reading

_WIDTH = 235
_CHOICES: dict[str, Mapping[str, Any]] = {
    "format": {
        "Delimited text": "text",
        "Spreadsheet": "spreadsheet",
        "Parquet": "parquet",
        "ARFF": "arff",
        "LIBSVM": "libsvm",
    },
    "encoding": {name: name for name in ENCODINGS},
    "separator": {name.capitalize(): mark for name, mark in (SEPARATORS | {"colon": ":"}).items()},
    "decimal": {f"{name.capitalize()}, as in 1{mark}5": mark for name, mark in DECIMALS.items()},
    "header": {"First row has the names": True, "No header": False},
}
_WORDS = {
    "format": ("Format", "The kind of file, recognised by its content and then by its extension."),
    "sheet": ("Sheet", "The sheet of the workbook that holds the table."),
    "encoding": ("Encoding", "Change it if accented letters look wrong."),
    "separator": ("Separator", "What stands between cells; whitespace is any run of spaces and tabs."),
    "decimal": ("Decimal mark", "Decides whether 1,234 is a thousand or a little over one."),
    "header": ("Header", "Whether the first row, after any skipped, names the columns."),
}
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
            on_click=held.guess_everything,
            disabled=given == NO_OPTIONS,
            help="Undo every override, those of the columns too.",
        )
    in_force = reading.table.guesses if reading.table else given
    with st.container(horizontal=True, key="guesses"):
        if reading.table and reading.table.sparse_features is None:
            with st.container(width=_WIDTH):
                file_widgets.label_picker("data_label", reading)
        for field in _fields(reading, in_force):
            with st.container(width=_WIDTH):
                if field == "skip_rows":
                    _skipped_rows(in_force.skip_rows, given=given.skip_rows is not None)
                else:
                    choices = _sheets(reading) if field == "sheet" else _CHOICES[field]
                    _choice(field, choices, getattr(in_force, field))


def _fields(reading: Reading, in_force: ReadOptions) -> list[str]:
    """Those that the format has, all while it is unknown, and any that is overridden."""
    likely = "spreadsheet" if reading.sheets else "text" if reading.first_lines else None
    known = in_force.format or likely
    return [
        field
        for field in (*_WORDS, "skip_rows")
        if known is None or field in _FIELDS[known] or getattr(reading.upload.options, field) is not None
    ]


def _sheets(reading: Reading) -> dict[str, int]:
    return {name: number for number, name in enumerate(reading.sheets or _UNNAMED_SHEETS, start=1)}


def _choice(field: str, choices: Mapping[str, Any], value: Any) -> None:
    """A value that is not among the choices, such as a rare encoding, joins them."""
    shown = next((title for title, choice in choices.items() if choice == value), None)
    if shown is None and value is not None:
        shown = str(value)
        choices = choices if shown in choices else {**choices, shown: value}
    title, help = _WORDS[field]
    file_widgets.guess_box(f"read_{field}", title, field, choices, shown, help)


def _skipped_rows(count: int | None, *, given: bool) -> None:
    st.number_input(
        file_widgets.guess_label("Rows skipped", given=given),
        min_value=0,
        max_value=10**9 - 1,
        value=None,
        step=1,
        placeholder="Not known",
        help="The lines above the table, such as a title; clear the box to go back to the guess.",
        **widgets.bound("read_skip_rows", count, lambda new: held.override(skip_rows=new)),
    )

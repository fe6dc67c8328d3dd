"""Taking a file from the visitor, showing the one in use, and overruling the reader's guesses about it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from sllc_core.datasets import limits
from sllc_core.messages import quoted
from sllc_core.reading.options import DECIMALS, ENCODINGS, SEPARATORS, ReadOptions
from sllc_core.reading.source import Source
from sllc_ui.components import scripts, widgets
from sllc_ui.components.text import plain
from sllc_ui.session import actions
from sllc_ui.session.own_data import training_file
from sllc_ui.session.own_data.upload import Reading
from sllc_ui.session.slots import set_widget_value

FORMATS_HELP = "CSV or other delimited text, xlsx, xls, ods, Parquet, ARFF or LIBSVM; text may be gzipped."
GUESS = "↺\u2002Let the reader guess"
"""No column can have this name, since the reader makes every space in a name a plain one."""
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
    "exact_values": {"Merge similar spellings": False, "Exact values": True},
}
_WORDS = {
    "format": ("Format", "The kind of file, recognised by its content and then by its extension."),
    "sheet": ("Sheet", "The sheet of the workbook that holds the table."),
    "encoding": ("Encoding", "Change it if accented letters look wrong."),
    "separator": ("Separator", "What stands between cells; whitespace is any run of spaces and tabs."),
    "decimal": ("Decimal mark", "Decides whether 1,234 is a thousand or a little over one."),
    "header": ("Header", "Whether the first row, after any skipped, names the columns."),
    "skip_rows": (
        "Rows skipped",
        "The lines above the table, such as a title; clear the box to go back to the guess.",
    ),
    "exact_values": (
        "Spellings",
        "Whether “Aa” and “aa”, or 2.1 and 2.10, are one class or category, or two.",
    ),
    "label": ("Label column", "The column that holds the classes."),
}


def uploader(key: str, label: str, accept: Callable[[Source], None], help: str = FORMATS_HELP) -> None:
    """Show a box for a file. A route gives it to `accept`, so Streamlit keeps no copy."""
    address = actions.offer(key, lambda query, body: accept(Source(query["name"], body)))
    size = {"limit": limits.MAX_BYTES, "tooLarge": limits.too_many_bytes()}
    with st.container(gap="xxsmall"):
        st.markdown(f":small[{label}]", help=help)
        scripts.mount("scripts/upload", key, {"label": label, "address": address} | size)


def file_in_use(key: str, name: str, remove: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.markdown(f"In use: **{plain(quoted(name, 60))}**")
        st.button("Remove", key=key, on_click=remove, type="tertiary", help="Forget this file.")


@dataclass(frozen=True)
class Overrides:
    given: ReadOptions
    change: Callable[..., None]
    """Takes a field of the options by keyword, with None for the guess."""
    placeholder: str = "Not known"

    def box(self, key: str, field: str, in_force: Any, choices: Mapping[str, Any] | None = None) -> None:
        """Shows a field's value, and whether it is a guess. Sheets and columns need their `choices`."""
        if field == "skip_rows":
            st.number_input(min_value=0, max_value=10**9 - 1, step=1, **self._typed(key, field, in_force))
            return
        values = _CHOICES[field] if choices is None else choices
        shown = next((title for title, value in values.items() if value == in_force), None)
        if shown is None and in_force is not None:  # such as a rare encoding, which joins the choices
            shown = str(in_force)
            values = values if shown in values else {**values, shown: in_force}
        st.selectbox(
            options=[GUESS, *values],
            index=None if shown is None else 1 + list(values).index(shown),
            **self._words(field),
            **widgets.bound(key, shown, lambda title: self.change(**{field: values.get(title)})),
        )

    def name_box(self, key: str, field: str, help: str) -> None:
        """Draw a box for the name of a sheet or a column, of a file that has yet to be read."""
        arguments = self._typed(key, field, getattr(self.given, field))
        arguments["help"] = help
        st.text_input(**arguments)

    def _typed(self, key: str, field: str, shown: Any) -> dict[str, Any]:
        binding = widgets.bound(key, shown, lambda new: self.change(**{field: new}))
        set_widget_value(binding["key"], shown)  # it cannot be the default, or the box could not be cleared
        return {"value": None, **self._words(field), **binding}

    def _words(self, field: str) -> dict[str, Any]:
        title, help = _WORDS[field]
        badge = ":orange-badge[set by you]" if self.given.overrides(field) else ":gray-badge[guess]"
        return {"label": f"{title} {badge}", "help": help, "placeholder": self.placeholder}


def label_picker(key: str, reading: Reading) -> None:
    """Offer a choice of label column, except for sparse data, whose format fixes it."""
    if reading.table and reading.table.sparse_features is None:
        numbers = {column.name: column.number for column in reading.table.columns}
        overrides = Overrides(reading.upload.options, training_file.override)
        overrides.box(key, "label", numbers.get(reading.label or ""), numbers)

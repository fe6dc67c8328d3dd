"""Each column's guessed type and its use, with the overrides."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from sllc_core.reading.options import ReadOptions
from sllc_core.reading.table import Column, Table
from sllc_ui.components import charts, widgets
from sllc_ui.pages.data import previews
from sllc_ui.session.own_data import training_file
from sllc_ui.session.own_data.overrides import typed_as
from sllc_ui.session.own_data.upload import Reading

_TYPE_PICKERS = {
    "number": ("Read as numbers", "Use these columns as measurements; a cell that is no number is missing."),
    "category": ("Read as categories", "Use these columns as sets of names, even if they are numbers."),
}


def overrides(reading: Reading, table: Table) -> None:
    options = reading.upload.options
    first, *others = st.columns(3)
    with first:
        _picker(
            "drop",
            ("Leave out", "Columns not to learn from, such as a sample number."),
            [column for column in table.columns if column.name != reading.label],
            options.drop,
            lambda numbers: training_file.override(drop=numbers),
        )
    for place, (kind, words) in zip(others, _TYPE_PICKERS.items(), strict=True):
        with place:
            _picker(kind, words, table.columns, typed_as(options, kind), partial(_set_type, options, kind))


def _picker(
    key: str,
    words: tuple[str, str],
    columns: Sequence[Column],
    chosen: Sequence[str | int],
    change: Callable[[tuple[int, ...]], None],
) -> None:
    numbers = {column.name: column.number for column in columns}
    wanted = set(chosen)
    st.multiselect(
        words[0],
        list(numbers),
        help=words[1],
        placeholder="As guessed",
        **widgets.bound(
            f"read_{key}",
            [name for name, number in numbers.items() if number in wanted],
            lambda names: change(tuple(sorted(numbers[name] for name in names))),
        ),
    )


def _set_type(options: ReadOptions, kind: str, numbers: tuple[int, ...]) -> None:
    others = {column: given for column, given in options.types if given != kind}
    training_file.override(types=tuple((others | dict.fromkeys(numbers, kind)).items()))


def described(reading: Reading, columns: Sequence[Column]) -> None:
    types = dict(reading.upload.options.types)
    rows = [
        [
            str(column.number),
            previews.short(column.name),
            f"{types[column.number]} (set by you)" if column.number in types else column.kind,
            _use(reading, column, types.get(column.number, column.kind)),
            _missing(reading, column),
            " · ".join(list(dict.fromkeys(filter(None, previews.first_cells(column))))[:4]),
        ]
        for column in columns
    ]
    table = charts.Table("Columns", ["number", "name", "type", "use", "missing", "some values"], rows)
    with st.container(key="in_words"):
        charts.grid("columns", [table], columns=1, height=330)


def _use(reading: Reading, column: Column, kind: str) -> str:
    if column.name == reading.label:
        return "the label"
    if column.number in reading.upload.options.drop:
        return "left out by you"
    if kind not in _TYPE_PICKERS:
        return "left out"
    is_constant = reading.dataset is not None and column.name not in reading.dataset.feature_names
    return "left out: constant" if is_constant else "feature"


def _missing(reading: Reading, column: Column) -> str:
    """Among the rows in use, if the column is a feature."""
    count = column.n_missing
    if reading.dataset is not None and column.name in reading.dataset.feature_names:
        count = int(reading.dataset.features[column.name].isna().sum())
    return f"{count:,}" if count else ""

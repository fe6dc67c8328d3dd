"""What a table holds, a page of columns at a time: its first rows, and each column's type and use."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st
from scipy import sparse

from sllc_core.arrays import Indices
from sllc_core.datasets.dataset import Dataset
from sllc_core.messages import shortened
from sllc_core.reading.cells import PREVIEW_ROWS, as_text
from sllc_core.reading.options import ReadOptions
from sllc_core.reading.table import Column, Table
from sllc_ui.components import charts, widgets
from sllc_ui.session.own_data import training_file
from sllc_ui.session.own_data.overrides import typed_as
from sllc_ui.session.own_data.upload import Reading

PAGE = 50
_ENTRIES = 12
_LONGEST = 40
_TYPE_PICKERS = {
    "number": ("Read as numbers", "Use these columns as measurements; a cell that is no number is missing."),
    "category": ("Read as categories", "Use these columns as sets of names, even if they are numbers."),
}


def of_file(reading: Reading) -> None:
    table = reading.table
    with st.container():
        if table and table.sparse_features is not None:
            _of_sparse(table, table.sparse_features)
        elif table:
            _column_overrides(reading, table)
            shown = table.columns[_column_page(len(table.columns))]
            _of_columns(shown, reading.label, table.source_rows)
            _describe(reading, shown)
    if reading.first_lines:
        with st.expander("The start of the file, as it is written", expanded=table is None):
            st.code("\n".join(reading.first_lines), language=None, line_numbers=True)


def _column_page(count: int) -> slice:
    """The columns to show, with a picker if there are more than a page of them."""
    if count <= PAGE:
        return slice(0, count)
    start = st.selectbox(
        "Columns shown",
        range(0, count, PAGE),
        format_func=lambda start: f"{start + 1:,} to {min(start + PAGE, count):,} of {count:,}",
        key=f"column_page_{count}",
        help="The tables below show this many columns at a time.",
        width=260,
    )
    return slice(start, start + PAGE)


def _first_cells(column: Column) -> list[str]:
    return shortened(as_text(column.raw.cells[:PREVIEW_ROWS]).to_pylist(), _LONGEST)


def _of_columns(columns: Sequence[Column], label: str | None, numbers: Indices) -> None:
    short = shortened((column.name for column in columns), _LONGEST)
    names = [name + " (label)" * (column.name == label) for name, column in zip(short, columns, strict=True)]
    _show(names, [_first_cells(column) for column in columns], numbers)


def _of_sparse(table: Table, rows: sparse.csr_array) -> None:
    base = table.grid.index_base
    entries = [_entries(rows, at, base) for at in range(min(len(table), PREVIEW_ROWS))]
    density = rows.nnz / max(math.prod(rows.shape), 1)
    caption = f"{rows.shape[1]:,} features, kept sparse: {100 * density:.2g}% of the cells are not zero."
    with st.container(key="in_words"):
        _show(["label", "index:value"], [_first_cells(table.columns[0]), entries], table.source_rows, caption)


def of_dataset(dataset: Dataset) -> None:
    """Show the first rows of a built-in set, all of whose features are numbers."""
    head = dataset.features[:PREVIEW_ROWS]
    cells = [["missing" if math.isnan(value) else f"{value:.5g}" for value in head[name]] for name in head]
    labels = [dataset.classes[label] for label in dataset.labels[:PREVIEW_ROWS]]
    _show([f"{dataset.label_name} (label)", *dataset.feature_names], [labels, *cells], dataset.source_rows)


def _entries(rows: sparse.csr_array, at: int, base: int) -> str:
    stored = range(rows.indptr[at], rows.indptr[at + 1])
    shown = " ".join(f"{rows.indices[entry] + base}:{rows.data[entry]:.4g}" for entry in stored[:_ENTRIES])
    return f"{shown} and {len(stored) - _ENTRIES:,} more" if len(stored) > _ENTRIES else shown or "all zero"


def _show(names: list[str], columns: list[list[str]], numbers: Indices, caption: str = "") -> None:
    rows = [[str(numbers[at]), *cells] for at, cells in enumerate(zip(*columns, strict=True))]
    n_rows = len(numbers)
    title = f"The first {len(rows)} of {n_rows:,} rows" if len(rows) < n_rows else "Every row"
    charts.grid("preview", [charts.Table(title, ["row", *names], rows, caption)], columns=1, height=250)


def _column_overrides(reading: Reading, table: Table) -> None:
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
    picked = [name for name, number in numbers.items() if number in wanted]
    st.multiselect(
        words[0],
        list(numbers),
        default=picked,
        help=words[1],
        placeholder="As guessed",
        **widgets.bound(
            f"read_{key}", picked, lambda names: change(tuple(sorted(numbers[name] for name in names)))
        ),
    )


def _set_type(options: ReadOptions, kind: str, numbers: tuple[int, ...]) -> None:
    others = {column: given for column, given in options.types if given != kind}
    training_file.override(types=tuple((others | dict.fromkeys(numbers, kind)).items()))


def _describe(reading: Reading, columns: Sequence[Column]) -> None:
    types = dict(reading.upload.options.types)
    rows = [
        [
            str(column.number),
            name,
            f"{types[column.number]} (set by you)" if column.number in types else column.kind,
            _use(reading, column, types.get(column.number, column.kind)),
            _missing(reading, column),
            " · ".join(list(dict.fromkeys(filter(None, _first_cells(column))))[:4]),
        ]
        for name, column in zip(shortened((each.name for each in columns), _LONGEST), columns, strict=True)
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
    """Count a column's missing cells: among the rows in use, if it is a feature."""
    count = column.n_missing
    if reading.dataset is not None and column.name in reading.dataset.feature_names:
        count = int(reading.dataset.features[column.name].isna().sum())
    return f"{count:,}" if count else ""

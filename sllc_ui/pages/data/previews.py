"""The first rows of a table, a page of columns at a time."""

import math
from collections.abc import Sequence

import streamlit as st
from scipy import sparse

from sllc_core.datasets.dataset import Dataset
from sllc_core.reading.cells import PREVIEW_ROWS, as_text, index_base
from sllc_core.reading.table import Column, Table
from sllc_ui.components import charts

PAGE = 50
_ENTRIES = 12
_LONGEST = 40


def column_page(count: int) -> slice:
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


def first_cells(column: Column) -> list[str]:
    return [short(cell) for cell in as_text(column.raw.cells[:PREVIEW_ROWS]).to_pylist()]


def short(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"


def of_columns(columns: Sequence[Column], label: str | None, n_rows: int) -> None:
    names = [short(column.name) + (" (label)" if column.name == label else "") for column in columns]
    _show(names, [first_cells(column) for column in columns], n_rows)


def of_sparse(table: Table, rows: sparse.csr_array) -> None:
    base = 1 if table.grid.indexed is None else index_base(table.grid.indexed)
    entries = [_entries(rows, at, base) for at in range(min(len(table), PREVIEW_ROWS))]
    density = rows.nnz / max(math.prod(rows.shape), 1)
    caption = f"{rows.shape[1]:,} features, kept sparse: {100 * density:.2g}% of the cells are not zero."
    with st.container(key="in_words"):
        _show(["label", "index:value"], [first_cells(table.columns[0]), entries], len(table), caption)


def of_dataset(dataset: Dataset) -> None:
    """For a built-in set, all of whose features are numbers."""
    head = dataset.features[:PREVIEW_ROWS]
    cells = [["missing" if math.isnan(value) else f"{value:.5g}" for value in head[name]] for name in head]
    labels = [dataset.classes[label] for label in dataset.labels[:PREVIEW_ROWS]]
    _show([f"{dataset.label_name} (label)", *dataset.feature_names], [labels, *cells], len(dataset))


def _entries(rows: sparse.csr_array, at: int, base: int) -> str:
    stored = range(rows.indptr[at], rows.indptr[at + 1])
    shown = " ".join(f"{rows.indices[entry] + base}:{rows.data[entry]:.4g}" for entry in stored[:_ENTRIES])
    return f"{shown} and {len(stored) - _ENTRIES:,} more" if len(stored) > _ENTRIES else shown or "all zero"


def _show(names: list[str], columns: list[list[str]], n_rows: int, caption: str = "") -> None:
    rows = [[str(number), *cells] for number, cells in enumerate(zip(*columns, strict=True), start=1)]
    title = f"The first {len(rows)} of {n_rows:,} rows" if len(rows) < n_rows else "Every row"
    charts.grid("preview", [charts.Table(title, ["row", *names], rows, caption)], columns=1, height=250)

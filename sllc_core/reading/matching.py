"""Later rows, from a file, a frame or an array, in the columns and types of the training file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from sllc_core.arrays import Rows
from sllc_core.datasets import limits
from sllc_core.datasets.dataset import Layout
from sllc_core.datasets.names import name_key
from sllc_core.datasets.preparation import CategoryInput, Preparation
from sllc_core.errors import DataError
from sllc_core.messages import counted, named, quoted
from sllc_core.reading.cells import (
    Cells,
    RawColumn,
    as_columns,
    feature_range,
    require_complete,
    unique_names,
)
from sllc_core.reading.conversion import read_in_training_unit
from sllc_core.reading.formats.frame import cells_of, flattened, in_pandas
from sllc_core.reading.table import Table
from sllc_core.reading.values import DecimalMark, read_categories, read_numbers

NeededColumns: TypeAlias = Mapping[str, Sequence[str] | None]
"""The columns that are needed: each name with its known categories, or None for numbers."""


@dataclass(frozen=True, eq=False)
class Matched:
    features: pd.DataFrame | sparse.csr_array
    label: RawColumn | None
    notices: list[str]


def needed_columns(preparation: Preparation) -> NeededColumns:
    return {c.name: c.categories if isinstance(c, CategoryInput) else None for c in preparation.inputs}


def match_sparse(table: Table, width: int, layout: Layout) -> Matched:
    if table.grid.indexed is None:
        if len(table.columns) == 1 and not table.guesses.header:
            # Lines that hold only a label are rows of zeros.
            return Matched(sparse.csr_array((len(table), width)), table.grid.columns[0], [])
        raise DataError(f"The training data is sparse, so {quoted(table.name)} must be in LIBSVM format too.")
    rows, notices = feature_range(table.grid.indexed, layout.index_base, width)
    return Matched(require_complete(rows), table.grid.columns[0], notices)


def match_columns(table: Table, wanted: NeededColumns, layout: Layout) -> Matched:
    found, notices = _locate(table, wanted, layout)
    features, oddities = _typed(
        [found[name] for name in wanted], wanted, layout, table.decimal, quoted(table.name)
    )
    return Matched(features, found.get(layout.label or ""), notices + oddities)


def unused_columns(table: Table, preparation: Preparation, label: RawColumn | None = None) -> list[RawColumn]:
    """The columns that are neither features nor the label, which is training's unless it is given."""
    if table.grid.indexed is not None or preparation.sparse_width is not None:
        return []
    wanted, layout = needed_columns(preparation), preparation.layout
    found, _ = _locate(table, wanted, layout)
    label = label or found.get(layout.label or "")
    used = {found[name].number for name in wanted} | {label.number if label else None}
    return [column.raw for column in table.columns if column.number not in used]


def in_training_order(X: Any, names: tuple[str, ...], layout: Layout) -> Any:
    """The columns of a frame by their names, and those of anything else as they stand. Every row stays."""
    X = in_pandas(X)
    if isinstance(X, pd.DataFrame) and _has_names(X, names):
        X, trained = flattened(X), set(layout.columns)
        # A name may be repeated only as it was in training.
        present = [new if new in trained else old for old, new in zip(X, unique_names(list(X)), strict=True)]
        found = _by_name(present, names)
        _require(found, names, present, "The frame")
        X = X.iloc[:, [found[name][0] for name in names]]
    elif not sparse.issparse(X) and not isinstance(X, pd.DataFrame | np.ndarray):
        X = np.array(X, dtype=object)
    if len(X.shape) != 2 or X.shape[1] != len(names):
        raise DataError(
            f"The model needs rows of {counted(len(names), 'value')} ({named(names)}), not an array of shape "
            f"{X.shape}. Give one row a case, with the columns in that order."
        )
    if not X.shape[0]:
        raise DataError("There are no rows to predict. Give at least one.")
    return X


def match_array(X: Any, wanted: NeededColumns, layout: Layout) -> tuple[pd.DataFrame, list[str]]:
    """Give the training types to what `in_training_order` returns. Text is read as in a file."""
    frame = pd.DataFrame(X.toarray() if sparse.issparse(X) else X).infer_objects()
    columns = [
        RawColumn(name, number, _as_cells(name, values, numeric=wanted[name] is None))
        for number, (name, (_, values)) in enumerate(zip(wanted, frame.items(), strict=True), 1)
    ]
    return _typed(columns, wanted, layout, DecimalMark(layout.decimal), "these rows")


def sparse_rows(X: Any) -> Rows:
    try:
        rows = sparse.csr_array(X if sparse.issparse(X) else np.asarray(X, np.float64), dtype=np.float64)
    except (TypeError, ValueError):
        raise DataError("This model was fitted on sparse data. Give it numbers only.") from None
    if not np.isfinite(rows.data).all():
        raise DataError("Sparse data cannot have missing or infinite values. Fill or remove them.")
    return rows


def _as_cells(name: str, values: pd.Series, *, numeric: bool) -> Cells:
    if numeric and (pd.api.types.is_any_real_numeric_dtype(values) or pd.api.types.is_bool_dtype(values)):
        numbers = values.to_numpy(dtype=np.float64, na_value=np.nan)
        if (np.abs(numbers) > limits.LARGEST_VALUE).any():
            raise DataError(f"Column {quoted(name)} holds a value that is infinite or too large. Remove it.")
        return pa.array(numbers)
    return cells_of(values)


def _typed(
    columns: Sequence[RawColumn], wanted: NeededColumns, layout: Layout, decimal: DecimalMark, where: str
) -> tuple[pd.DataFrame, list[str]]:
    values, notices = {}, []
    measures = {measure.name: measure for measure in layout.measures}
    for (name, categories), raw in zip(wanted.items(), columns, strict=True):
        if categories is not None:
            values[name] = read_categories(raw.cells, categories).values
        else:
            values[name], oddities = read_in_training_unit(name, raw, measures.get(name), decimal, where)
            notices += oddities
    return pd.DataFrame(values), notices


def _locate(table: Table, wanted: NeededColumns, layout: Layout) -> tuple[dict[str, RawColumn], list[str]]:
    every = layout.columns or tuple(wanted)
    features = [name for name in every if name != layout.label]
    if table.grid.indexed is not None:
        rows, notices = feature_range(table.grid.indexed, layout.index_base, len(features))
        columns = dict(zip(features, as_columns(rows, layout.index_base), strict=True))
        return columns | {layout.label or "": table.grid.columns[0]}, notices
    if table.columns[0].raw.under_header:
        found = _by_name(table.column_names, every)
        is_numbered = all(re.fullmatch(r"(column|feature) \d+", name) for name in wanted)
        if not is_numbered or all(len(found[name]) == 1 for name in wanted):
            _require(found, list(wanted), table.column_names, quoted(table.name))
            return {name: table.columns[at[0]].raw for name, at in found.items() if len(at) == 1}, []
    return _by_position(table, [every, features, list(wanted)], wanted)


def _has_names(frame: pd.DataFrame, names: tuple[str, ...]) -> bool:
    """Whether to match the frame by name: not if its columns, or the model's, are only numbered."""
    if set(names) <= set(flattened(frame)):
        return True
    numbered = all(name == f"column {number}" for number, name in enumerate(names, 1))
    return not numbered and not pd.api.types.is_integer_dtype(frame.columns)


def _by_name(present: Sequence[str], names: Sequence[str]) -> dict[str, list[int]]:
    """The positions that each name could mean: exact ones, or else those that differ in case or spacing."""
    exact: dict[str, list[int]] = {name: [] for name in names}
    loose: dict[str, list[int]] = {}
    for at, name in enumerate(present):
        (exact[name] if name in exact else loose.setdefault(name_key(name), [])).append(at)
    return {name: exact[name] or loose.pop(name_key(name), []) for name in names}


def _require(found: dict[str, list[int]], names: Sequence[str], present: Sequence[str], title: str) -> None:
    if missing := [name for name in names if not found[name]]:
        raise DataError(
            f"{title} is missing {counted(len(missing), 'column')} used in training: {named(missing)}. "
            f"Add or rename {'it' if len(missing) == 1 else 'them'}; the columns are {named(present)}."
        )
    if repeated := [name for name in names if len(found[name]) > 1]:
        raise DataError(f"{title} has more than one column for {named(repeated)}. Keep one of each.")


def _by_position(
    table: Table, orders: Sequence[Sequence[str]], wanted: NeededColumns
) -> tuple[dict[str, RawColumn], list[str]]:
    """Match the columns by position, in the order that leaves the fewest needed cells unreadable."""
    filled = [column.raw for column in table.columns]
    options = [
        dict(zip(names, raws, strict=True))
        for raws in (table.grid.columns, filled)
        for names in orders
        if len(names) == len(raws)
    ]
    if not options:
        raise DataError(
            f"{quoted(table.name)} has {counted(len(filled), 'column')} and no names to match them by, but "
            f"{len(orders[1])} are needed, or {len(orders[0])} with the label: {named(orders[0])}. "
            "Add a header or the missing columns."
        )

    def unreadable(found: dict[str, RawColumn]) -> int:
        numeric = [found[name].cells[:20] for name, categories in wanted.items() if categories is None]
        return sum(int(np.isnan(read_numbers(cells, DecimalMark()).values).sum()) for cells in numeric)

    best = min(options, key=unreadable) if len(options) > 1 else options[0]
    return best, [f"The columns of {quoted(table.name)} are matched by position: {named(best)}."]

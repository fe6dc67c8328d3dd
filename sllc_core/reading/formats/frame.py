"""A pandas, polars or Arrow table in memory, whether it is to be learned from or predicted."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from sllc_core.datasets import limits
from sllc_core.datasets.names import name_key
from sllc_core.errors import DataError
from sllc_core.reading.cells import Cells, Grid, cell_text, raw_columns, stored_numbers
from sllc_core.reading.options import ReadOptions


class ArrowTable(Protocol):
    """A table that exports itself to Arrow, as polars' and Arrow's own do."""

    def __arrow_c_stream__(self) -> object: ...


@dataclass(frozen=True, eq=False)
class Frame:
    """A named DataFrame, which takes the place of a file's `Source`."""

    name: str
    content: pd.DataFrame

    def by_name(self, options: ReadOptions) -> ReadOptions:
        """The options with the frame's own labels as names, so that 0 is the column named 0."""
        names = {label: _name(label) for label in (*self.content.index.names, *self.content.columns)}
        names.pop(None, None)
        return replace(
            options,
            label=names.get(options.label, options.label),
            drop=tuple(names.get(column, column) for column in options.drop),
            types=tuple((names.get(column, column), kind) for column, kind in options.types),
        )


def in_pandas(thing: Any) -> Any:
    """A polars or Arrow table as a DataFrame, and anything else as it is."""
    if not (hasattr(type(thing), "schema") and hasattr(thing, "__arrow_c_stream__")):
        return thing
    try:
        table = pa.table(thing)
    except pa.ArrowInvalid:
        raise DataError("The frame has a type that Arrow lacks, such as Int128. Cast that column.") from None
    for at, field in enumerate(table.schema):
        # Lists are never used, and Arrow cannot convert all of polars'.
        if pa.types.is_nested(field.type):
            table = table.set_column(at, field.name, pa.repeat(b"", len(table)))
    return table.to_pandas()


def flattened(frame: pd.DataFrame) -> pd.DataFrame:
    """The named levels of the index, then the columns, each under one name in text."""
    names = list(map(_name, frame.columns))
    levels = [at for at, name in enumerate(frame.index.names) if _name(name) not in ("", *names)]
    flat = frame.set_axis(names, axis="columns")
    return flat.reset_index(levels, allow_duplicates=True).rename(columns=_name) if levels else flat


def _name(label: Hashable) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    return " ".join(str(part) for part in parts if part is not None).strip()


def read_frame(frame: pd.DataFrame, options: ReadOptions, known: frozenset[str]) -> Grid:
    limits.check_shape(*frame.shape)
    # Later rows whose columns are only numbered are matched by position, like a file without a header.
    is_numbered = bool(known) and types.is_integer_dtype(frame.columns)
    has_names = not is_numbered or any(name_key(str(name)) in known for name in frame.columns)
    flat = flattened(frame) if has_names else frame
    columns = [values for _, values in flat.infer_objects().items()]
    n_levels = flat.shape[1] - frame.shape[1]
    kinds = [
        _kind(values) or ("identifier" if at < n_levels and values.is_unique else None)
        for at, values in enumerate(columns)
    ]
    names = list(flat.columns) if has_names else None
    raws = raw_columns(names, list(map(cells_of, columns)), kinds)
    marked = (
        replace(raw, holds_strings=_holds_strings(values)) for raw, values in zip(raws, columns, strict=True)
    )
    return Grid(tuple(marked), options)


def _holds_strings(values: pd.Series) -> bool:
    return (
        values.dtype.kind in "OSU"
        and types.infer_dtype(getattr(values.dtype, "categories", values)) == "string"
    )


def cells_of(values: pd.Series) -> Cells:
    """Convert a column to cells: numbers as they are stored, and all else as pandas would write it."""
    if types.is_any_real_numeric_dtype(values):
        is_single = getattr(values.dtype, "numpy_dtype", values.dtype) == np.float32
        return stored_numbers(
            pa.chunked_array([np.asarray(values.array, np.float32 if is_single else float)])
        )
    if values.dtype in ("object", "category") or values.dtype.kind == "m":
        values = values.map(cell_text, na_action="ignore")
    return pa.chunked_array(values.astype("str")).cast(pa.string()).fill_null("").combine_chunks()


def _kind(values: pd.Series) -> str | None:
    """The kind that the column's type declares."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return "category"
    if values.dtype.kind == "M" or isinstance(values.dtype, pd.PeriodDtype):
        return "date"
    first = values.dropna().iloc[:1] if values.dtype.kind in "OS" else ()
    return "text" if any(types.is_list_like(cell) or isinstance(cell, bytes) for cell in first) else None

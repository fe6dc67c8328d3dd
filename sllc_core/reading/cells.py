"""A file's cells as they were written, not yet typed. Every format gives these."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from sllc_core.arrays import Indices
from sllc_core.datasets import limits
from sllc_core.datasets.names import tidy
from sllc_core.datasets.preparation import indexed_names
from sllc_core.errors import DataError
from sllc_core.messages import listed
from sllc_core.reading.options import ReadOptions

Cells: TypeAlias = pa.Array
"""A column: strings without nulls, or float64 where the format stores numbers."""

PREVIEW_ROWS = 20
DENSE_SHARE = 0.25
"""Indexed features that fill more of their table than this are treated like any other table."""
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


@dataclass(frozen=True, eq=False)
class RawColumn:
    name: str
    number: int
    cells: Cells
    named: bool = True
    """False if the name was made up, as in “column 3”."""
    under_header: bool = True
    declared: str | None = None
    """Its kind, if the format states it."""
    exact: bool = False
    """Whether the user has said that each spelling is a value of its own."""
    rows: Indices | None = None
    """Each cell's row, where the file may have rows that were skipped."""
    holds_fractions: bool = False
    """Whether a workbook shows its numbers as percentages, so that 0.35 is 35%."""
    holds_strings: bool = False
    """Whether a format that could have stored numbers or booleans has strings."""

    @property
    def source_rows(self) -> Indices:
        """Each cell's row, counted from 1 below the header."""
        return np.arange(1, len(self.cells) + 1) if self.rows is None else self.rows

    @property
    def is_padding(self) -> bool:
        """Whether it has no name and no content, as a margin or a trailing separator leaves."""
        return not self.named and not any(
            pc.any(pc.not_equal(pc.utf8_trim_whitespace(as_text(cells)), "")).as_py()
            for cells in (self.cells[:1], self.cells)
        )


@dataclass(frozen=True, eq=False)
class Grid:
    columns: tuple[RawColumn, ...]
    guesses: ReadOptions
    """The options that the reader was given, with its own findings filled in."""
    notices: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    first_lines: tuple[str, ...] = ()
    """The start of the file as it is written, titles too."""
    indexed: sparse.csr_array | None = None
    """Features known by index, each in the column of that number. `columns` then holds only the label."""

    def __len__(self) -> int:
        return len(self.columns[0].cells) if self.columns else 0

    @property
    def index_base(self) -> int:
        return 0 if self.indexed is not None and (self.indexed.indices == 0).any() else 1


def as_text(cells: Cells) -> Cells:
    if pa.types.is_string(cells.type):
        return cells
    with suppress(pa.ArrowInvalid):
        cells = cells.cast(pa.int64())  # or a long ID would be written with an exponent
    return cells.cast(pa.string()).fill_null("")


def cell_text(cell: object) -> str:
    """The cell as text. A stored 1.234 becomes “1.2340”, which no decimal mark can turn into thousands."""
    if isinstance(cell, timedelta):  # always with its days, so that it is no time of day
        return f"{cell.days} days {timedelta(0, cell.seconds, cell.microseconds)}"
    if not isinstance(cell, float | Decimal):
        return str(cell)
    text = str(cell).removesuffix(".0")
    return text + "0" if _LIKE_THOUSANDS.fullmatch(text) else text


def stored_numbers(column: pa.ChunkedArray) -> Cells:
    if pa.types.is_float32(column.type) or pa.types.is_decimal(column.type):
        # By way of text, so that a single-precision 0.1 is the 0.1 of the same table as CSV.
        column = column.cast(pa.string())
    try:
        return column.cast(pa.float64()).combine_chunks()
    except pa.ArrowInvalid:  # whole numbers with more digits than a float holds, such as IDs
        return column.cast(pa.string()).fill_null("").combine_chunks()


def raw_columns(
    names: Sequence[str] | None,
    columns: Sequence[Cells],
    declared: Sequence[str | None] | None = None,
    rows: Indices | None = None,
) -> tuple[RawColumn, ...]:
    given = names or [""] * len(columns)
    kinds = dict(enumerate(declared or (), start=1))
    return tuple(
        RawColumn(name, number, cells, bool(tidy(written)), names is not None, kinds.get(number), rows=rows)
        for number, (name, written, cells) in enumerate(
            zip(unique_names(given), given, columns, strict=True), 1
        )
    )


def unique_names(names: Sequence[str]) -> list[str]:
    """Tidy the names and make them unique: a repeated “x” becomes “x (2)”."""
    given = list(map(tidy, names))
    reserved, repeats, result = set(given), dict[str, int](), []
    for number, written in enumerate(given, start=1):
        name = stem = written or f"column {number}"
        while name in repeats or (name != written and name in reserved):
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem} ({repeats[stem]})"
        repeats[name] = 1
        result.append(name)
    return result


def feature_range(indexed: sparse.csr_array, base: int, width: int) -> tuple[sparse.csr_array, list[str]]:
    """The `width` features from index `base` on, and a notice of any values outside them."""
    rows = sparse.csr_array(indexed[:, base : base + width])
    rows.resize(indexed.shape[0], width)
    rows.eliminate_zeros()
    outside = np.unique(indexed.indices[(indexed.indices < base) | (indexed.indices >= base + width)])
    notice = (
        f"Ignored indices outside the training file's range of {base} to {base + width - 1:,}: "
        f"{listed(outside[:6].tolist(), total=len(outside))}."
        + (" Check that both files count their features from the same index." if 0 in outside[:1] else "")
    )
    return rows, [notice] * bool(len(outside))


def require_complete(rows: sparse.csr_array) -> sparse.csr_array:
    """Return the rows, or refuse them if one has a missing value: sparse data is never imputed."""
    if len(missing := np.flatnonzero(np.isnan(rows.data))):
        row = np.searchsorted(rows.indptr, missing[0], side="right")
        raise DataError(f"Row {row:,} has a missing value, which sparse data cannot have. Fill or remove it.")
    return rows


def as_columns(rows: sparse.csr_array, base: int) -> list[RawColumn]:
    limits.check_shape(*rows.shape)
    cells = rows.toarray(order="F")
    return [
        RawColumn(name, at + 1, pa.array(cells[:, at]), declared="number")
        for at, name in enumerate(indexed_names(rows.shape[1], base))
    ]

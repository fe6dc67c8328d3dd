"""What every reader gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from sllc_core.datasets.spelling import tidy
from sllc_core.reading.options import ReadOptions

Cells: TypeAlias = pa.Array
"""A column: strings without nulls, or float64 where the format stores numbers."""

PREVIEW_ROWS = 20
DENSE_SHARE = 0.25
"""Indexed features that fill more of their table than this are treated like any other table."""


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
    margin: int = 0
    """The empty columns to the left of the table."""

    @property
    def is_padding(self) -> bool:
        """No name and no content, as a spreadsheet's margin or a trailing separator leaves."""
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
    indexed: sparse.csr_array | None = None
    """Features known by index, each in the column of that number. `columns` then holds only the label."""

    def __len__(self) -> int:
        return len(self.columns[0].cells) if self.columns else 0


def as_text(cells: Cells) -> Cells:
    return cells if pa.types.is_string(cells.type) else cells.cast(pa.string()).fill_null("")


def raw_columns(
    names: Sequence[str] | None, columns: Sequence[Cells], declared: Sequence[str | None] | None = None
) -> tuple[RawColumn, ...]:
    """Columns with names that are tidy and distinct: a repeated “x” becomes “x (2)”."""
    given = [tidy(name) for name in names or [""] * len(columns)]
    reserved, repeats, result = set(given), dict[str, int](), []
    for number, (written, cells) in enumerate(zip(given, columns, strict=True), start=1):
        name = stem = written or f"column {number}"
        while name in repeats or (name != written and name in reserved):
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem} ({repeats[stem]})"
        repeats[name] = 1
        kind = declared[number - 1] if declared else None
        result.append(RawColumn(name, number, cells, bool(written), names is not None, kind))
    return tuple(result)

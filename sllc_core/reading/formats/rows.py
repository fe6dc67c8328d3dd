"""A row as a list of cells, before it is known to be data."""

import re
from collections.abc import Sequence
from typing import TypeAlias

Row: TypeAlias = Sequence[str]


def is_comment(row: Row) -> bool:
    return bool(row) and re.match(r"\s*(#(?![\w/?!]+$)|```|// |% )", row[0]) is not None


def filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def extent(row: Row) -> int:
    """The row's length without the empty cells at its end."""
    return next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)


def body_of(rows: Sequence[Row]) -> list[Row]:
    """Rows that are almost surely data: the later half, without notes."""
    full = [row for row in rows if filled(row)]
    full = [row for row in full if not is_comment(row)] or full
    several = [row for row in full if filled(row) > 1]
    full = several if len(several) > len(full) / 3 else full
    return full[len(full) // 2 :][:60]

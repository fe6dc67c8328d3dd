"""Rows inside a table that are not data: empty rows, rules, repeated headers, totals and footnotes."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from sllc_core.arrays import Indices
from sllc_core.data.notation import is_quantity
from sllc_core.data.readers.grid import Cells
from sllc_core.data.readers.header import filled
from sllc_core.data.wording import counted, quoted

RULE = r"^[\s\x{a0}]*([-=_:+*]{3,}[-=_:+* ]*)?$"
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|mean|average):?", re.IGNORECASE)


def without_furniture(names: Sequence[str] | None, columns: list[Cells]) -> tuple[list[Cells], list[str]]:
    keep = np.ones(len(columns[0]), dtype=bool)
    notices = []
    if len(idle := _idle_rows(names, columns)):
        keep[idle] = False
        notices.append(
            f"Skipped {counted(len(idle), 'row')} with no data (empty, a rule or the header again)."
        )
    if len(columns) > 2:
        comments = np.flatnonzero(pc.starts_with(columns[0], "#").to_numpy(zero_copy_only=False))
        for cells in columns[2:] if len(comments) else ():
            comments = comments[pc.equal(cells.take(comments), "").to_numpy(zero_copy_only=False)]
        keep[comments] = False
        notices += [f"Skipped {counted(len(comments), 'comment line')}."] * bool(len(comments))
    for row in np.flatnonzero(keep)[:-9:-1].tolist():
        if not (text := _footer(columns, row)) or keep.sum() < 3:
            break
        keep[row] = False
        notices.append(f"Skipped a total or a note below the table: {quoted(text)}.")
    return columns if keep.all() else [cells.filter(keep) for cells in columns], notices


def _idle_rows(names: Sequence[str] | None, columns: list[Cells]) -> Indices:
    """Each column narrows the suspects, so a clean table is cleared by its first."""
    suspects = np.arange(len(columns[0]))
    for at, cells in enumerate(columns):
        if not len(suspects):
            break
        cells = cells.take(suspects) if at else cells
        idle = pc.match_substring_regex(cells, RULE)
        if names:
            idle = pc.or_(idle, pc.equal(pc.ascii_trim_whitespace(cells), names[at]))
        suspects = suspects[idle.to_numpy(zero_copy_only=False)]
    return suspects


def _footer(columns: list[Cells], row: int) -> str | None:
    """The words, found nowhere else in their column, that mark a row as a total or a note."""
    cells = [column[row].as_py() for column in columns]
    for column, cell in zip(columns, cells, strict=True):
        text = cell.strip()
        is_note = " " in text and len(cells) > 2 and filled(cells) == 1 and not is_quantity(text)
        if (is_note or _TOTAL.fullmatch(text)) and pc.sum(pc.equal(column, cell)).as_py() == 1:
            return text
    return None

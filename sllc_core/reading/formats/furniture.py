"""Rows inside a table that are not data: empty rows, rules, repeated headers, totals and footnotes."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sllc_core.arrays import Indices
from sllc_core.messages import counted, quoted
from sllc_core.reading.formats.grid import Cells, as_text
from sllc_core.reading.formats.rows import filled
from sllc_core.reading.notation import is_quantity

_RULE = r"^[\s\x{a0}]*([-=_:+*]{3,}[-=_:+* ]*)?$"
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt):?", re.IGNORECASE)
_MEAN = re.compile(r"(mean|average|avg|median|std|stdev|count):?", re.IGNORECASE)
"""These may be a class too, so they mark only a row that has an empty cell."""
_CAPTION = re.compile(r"[^\W\d][\w ]*:( .*)?")


def opens_note(cell: str) -> bool:
    """As “Total” and “Source: the census” do."""
    return any(form.fullmatch(cell.strip()) for form in (_CAPTION, _TOTAL, _MEAN))


def without_furniture(names: Sequence[str] | None, columns: list[Cells]) -> tuple[list[Cells], list[str]]:
    keep = np.ones(len(columns[0]), dtype=bool)
    notices = []
    if len(idle := _idle_rows(names, columns)):
        keep[idle] = False
        notices.append(
            f"Skipped {counted(len(idle), 'row')} with no data (empty, a rule or the header again)."
        )
    if len(columns) > 2 and pa.types.is_string(columns[0].type):
        comments = np.flatnonzero(pc.starts_with(columns[0], "#").to_numpy(zero_copy_only=False))
        for cells in columns[2:] if len(comments) else ():
            comments = comments[pc.equal(as_text(cells.take(comments)), "").to_numpy(zero_copy_only=False)]
        keep[comments] = False
        notices += [f"Skipped {counted(len(comments), 'comment line')}."] * bool(len(comments))
    for row in islice((row for row in reversed(range(len(keep))) if keep[row]), 8):
        if not (text := _footer(columns, row)) or keep.sum() < 3:
            break
        keep[row] = False
        notices.append(f"Skipped a total or a note below the table: {quoted(text)}.")
    return columns if keep.all() else [cells.filter(keep) for cells in columns], notices


def _idle_rows(names: Sequence[str] | None, columns: list[Cells]) -> Indices:
    """Each column narrows the suspects, so a clean table is cleared by its first."""
    suspects = None
    # Numbers go first, because they are the quickest to examine.
    for at in sorted(range(len(columns)), key=lambda at: pa.types.is_string(columns[at].type)):
        cells = columns[at] if suspects is None else columns[at].take(suspects)
        if not pa.types.is_string(cells.type):
            idle = cells.is_null()
        else:
            idle = pc.match_substring_regex(cells, _RULE)
            if names:
                idle = pc.or_(idle, pc.equal(pc.ascii_trim_whitespace(cells), names[at]))
        found = np.flatnonzero(idle.to_numpy(zero_copy_only=False))
        suspects = found if suspects is None else suspects[found]
        if not len(suspects):
            break
    return found if suspects is None else suspects


def _footer(columns: list[Cells], row: int) -> str | None:
    """The words, found nowhere else in their column, that mark a row as a total or a note."""
    cells = [as_text(column[row : row + 1])[0].as_py() for column in columns]
    for at, (column, cell) in enumerate(zip(columns, cells, strict=True)):
        text = cell.strip()
        is_note = " " in text and len(cells) > 2 and filled(cells) == 1 and not is_quantity(text)
        is_caption = _CAPTION.fullmatch(text) and filled(cells) <= len(cells) / 2 and not any(cells[:at])
        is_total = _TOTAL.fullmatch(text) or (_MEAN.fullmatch(text) and filled(cells) < len(cells))
        if (is_note or is_caption or is_total) and pc.sum(pc.equal(column, cell)).as_py() == 1:
            return text
    return None

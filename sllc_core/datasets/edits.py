"""Points that were added, moved, flipped or erased by hand, as text for a link."""

import re
from dataclasses import dataclass
from typing import Self

MOST_EDITS = 200
"""This many keep a link within about 4,000 characters."""
_NUMBER = r"-?\d{1,21}(?:\.\d{1,21})?(?:e-?\d{1,2})?"
_EDIT = re.compile(rf"(\d{{1,9}})(?:(?:_({_NUMBER})_({_NUMBER}))?_(\d{{1,2}})((?(2)(?:_t)?)))?", re.ASCII)


@dataclass(frozen=True)
class Edit:
    """“7” erases row 7, “7_1” gives it the second class, and “7_0.5_2_1” also puts it at (0.5, 2).

    A number that no row has adds one, which “_t” at the end makes a test row.
    """

    row: int
    place: tuple[float, float] | None
    label: int | None
    """None erases the row."""
    is_test: bool

    @classmethod
    def from_code(cls, code: str) -> Self | None:
        if not (found := _EDIT.fullmatch(code)):
            return None
        row, x, y, label, test = found.groups()
        return cls(int(row), (float(x), float(y)) if x else None, int(label) if label else None, bool(test))


def read_edits(text: str) -> list[Edit] | None:
    """Read edits that are joined by “~”. Give None for any other text, or too many."""
    edits = [Edit.from_code(code) for code in text.split("~", MOST_EDITS)] if text else []
    by_row = {edit.row: edit for edit in edits if edit}
    return list(by_row.values()) if len(by_row) == len(edits) <= MOST_EDITS else None


def edited_rows(text: str) -> list[int]:
    return [edit.row for edit in read_edits(text) or ()]

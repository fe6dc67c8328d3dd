"""Which rows of a text file or a sheet are the header, which are data, and which are titles and notes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, pairwise
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sllc_core.arrays import Indices
from sllc_core.datasets import limits
from sllc_core.datasets.names import LABEL_WORDS, name_key, value_key
from sllc_core.errors import DataError
from sllc_core.messages import counted, named, quoted
from sllc_core.reading.cells import Cells, Grid, as_text, raw_columns, unique_names
from sllc_core.reading.options import WHITESPACE, ReadOptions
from sllc_core.reading.times import is_date
from sllc_core.reading.values import is_bound, is_missing, is_quantity, parse_number

Row: TypeAlias = Sequence[str]

SAMPLE_ROWS = 400
_COLUMNS_EXAMINED = 60
_UNIT = re.compile(r"[(\[].*[)\]]|[%$€£°].?|[kcmµn]?(m|g|s|l)[23²³]?(/\w+)?|units?|years?|days?|count", re.I)

_RULE = r"^[\s\x{a0}]*([-=_:+*]{3,}[-=_:+* ]*)?$"
_UNDERLINE = re.compile(r"\s*+(?:[-=_:+*]{3,}+\s*+)+")
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt):?", re.IGNORECASE)
_MEAN = re.compile(r"(mean|average|avg|median|std|stdev|count):?", re.IGNORECASE)
"""These may be a class too, so they mark only a row that has an empty cell."""
_CAPTION = re.compile(r"[^\W\d][\w ]*:( .*)?")

_ORANGE_TYPES: dict[str, str | None] = {
    **dict.fromkeys(["c", "continuous", ""]),
    **dict.fromkeys(["d", "discrete"], "category"),
    **dict.fromkeys(["s", "string", "text"], "text"),
    **dict.fromkeys(["t", "time"], "date"),
}
_ORANGE_UNUSED = {"m", "meta", "i", "ignore", "w", "weight"}
_ORANGE_LABEL = {"c", "class"}


def is_comment(row: Row) -> bool:
    return bool(row) and re.match(r"\s*(#(?![\w/?!]+$)|```|// |% )", row[0]) is not None


def count_filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def used_length(row: Row) -> int:
    """The row's length without the empty cells at its end."""
    return next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)


def sample_data_rows(rows: Sequence[Row]) -> list[Row]:
    """Rows that are almost surely data: the later half, without notes."""
    full = [row for row in rows if any(map(str.strip, row))]
    full = [row for row in full if not is_comment(row)] or full
    several = [row for row in full if any(islice(filter(None, map(str.strip, row)), 1, None))]
    full = several if len(several) > len(full) / 3 else full
    return full[len(full) // 2 :][:60]


@dataclass(frozen=True)
class TableStart:
    """The top of a table: where its header and data start among the sampled rows, and its columns."""

    start: int
    """The header, or the first row of data if there is none."""
    data: int
    names: list[str] | None
    width: int
    """The cells that a row needs. More may follow, if they are empty."""
    length: int
    """The cells that a row usually has."""
    notices: tuple[str, ...]
    declared: tuple[str | None, ...] = ()
    """Each column's kind, if the header states it."""
    label: int | None = None
    """The number of the column that the header marks as the label."""


def find_table_start(rows: Sequence[Row], options: ReadOptions, known: frozenset[str]) -> TableStart:
    """Find the header and the first row of data. `rows` begin after those that the options skip."""
    sample = _Sample(rows, sample_data_rows(rows), options.separator == WHITESPACE)
    limits.check_shape(1, sample.length if sample.body else 0)
    occupied = [at for at, row in enumerate(rows) if any(map(str.strip, row))]
    if not occupied:
        raise DataError("The table is empty: no rows are left to read. Check the file and the rows to skip.")
    if options.header is not False and (top := _orange_header(rows, occupied[0], sample)):
        return top
    if options.skip_rows is not None:
        start = occupied[0]
        has_header = sample.matches(start, known) > 0 or sample.is_header(start, known)
    else:
        start, has_header = sample.find_start(occupied, known)
    notices = []
    if options.header is not None:
        has_header = options.header
    elif has_header and sample.is_data(rows[start]) and not sample.matches(start, known):
        notices.append(
            f"The row {quoted(', '.join(rows[start]))} is taken as the header, although it holds numbers. "
            "Turn the header off if it is data."
        )
    names, data = sample.names(start), start + 1
    for upper in (start, start - 1) if has_header else ():
        if joined := sample.joined_names(upper, names, known):
            start, names, data = upper, joined, upper + 2
            notices.append(f"The header has two rows, which are joined: {named(filter(None, names))}.")
            break
    if above := [rows[at] for at in occupied if at < start]:
        if not has_header and options.header is None and not sample.spaced:
            _refuse_misfit_header(rows[start - 1], sample.width)
        title = next(cell for cell in above[0] if cell.strip())
        notices.append(f"Skipped {counted(len(above), 'line')} above the table, from {quoted(title)}.")
    if not has_header:
        return TableStart(start, start, None, sample.width, sample.length, tuple(notices))
    if sample.spaced and used_length(names) > sample.length:
        _refuse_misfit_header(names, sample.width)
    while data < min(start + 3, len(rows) - 1) and sample.continues_header(rows[data]):
        notices.append(f"Skipped a second header row or a row of units: {quoted(', '.join(rows[data]))}.")
        data += 1
    if data < len(rows) - 1 and _UNDERLINE.fullmatch(" ".join(rows[data])):
        data += 1
    width = max(sample.width, min(used_length(names), sample.length))
    return TableStart(start, data, names, width, sample.length, tuple(notices))


def _orange_header(rows: Sequence[Row], start: int, sample: "_Sample") -> TableStart | None:
    """Read Orange's header, if there is one: names, then types (or lists of values), then flags."""
    if len(rows) < start + 4 or used_length(rows[start]) > sample.length:
        return None
    names, types, marks = (
        [cell.strip() for cell in [*row, *[""] * sample.length][: sample.length]]
        for row in rows[start : start + 3]
    )
    if not all(kind in _ORANGE_TYPES or " " in kind for kind in types):
        return None
    flags = [{word for word in cell.split() if "=" not in word} for cell in marks]
    used = set[str]().union(*flags)
    # Rows of one-letter codes could pass for both, but they would fill their cells.
    is_flags = any(len(word) > 1 for word in used) or sum(map(bool, flags)) <= len(flags) / 2
    if not is_flags or used - _ORANGE_UNUSED - _ORANGE_LABEL or not any(set(types) & set(_ORANGE_TYPES)):
        return None
    declared = tuple(
        "identifier" if flag & _ORANGE_UNUSED else _ORANGE_TYPES.get(kind, "category")
        for kind, flag in zip(types, flags, strict=True)
    )
    label = next((number for number, flag in enumerate(flags, 1) if flag & _ORANGE_LABEL), None)
    notice = "The two rows below the header are read as Orange's types and flags."
    width = max(sample.width, used_length(names))
    return TableStart(start, start + 3, names, width, sample.length, (notice,), declared, label)


def _refuse_misfit_header(row: Row, width: int) -> None:
    names = [cell.strip() for cell in row if cell.strip()]
    like_names = len(names) > 2 or (len(names) == 2 and " " not in "".join(names))
    if like_names and not is_comment(row) and not any(is_quantity(name) or is_date(name) for name in names):
        raise DataError(
            f"The header has {len(names)} names, but the rows below it have {width} cells. Check the "
            "separator and any decimal commas; if that line is a title, set the rows to skip."
        )


@dataclass(frozen=True)
class _Sample:
    rows: Sequence[Row]
    body: list[Row]
    spaced: bool
    """Whether spaces separate the cells, so that a line of too many words cannot be the header."""

    @cached_property
    def length(self) -> int:
        """The usual number of cells in a row, empty ones too."""
        return Counter(map(len, self.body)).most_common(1)[0][0]

    @cached_property
    def width(self) -> int:
        return max(used_length(row) for row in self.body if len(row) == self.length)

    @cached_property
    def fewest_filled(self) -> int:
        return min(map(count_filled, self.body))

    @cached_property
    def cells(self) -> dict[int, list[str]]:
        """The body's cells that are not missing, for the first and last columns that have any."""
        places = [at for at in range(self.width) if min(at, self.width - at) <= _COLUMNS_EXAMINED // 2]
        found = {at: [row[at] for row in self.body if row[at:] and not is_missing(row[at])] for at in places}
        return {at: cells for at, cells in found.items() if cells}

    @cached_property
    def numeric(self) -> list[int]:
        return [at for at, cells in self.cells.items() if sum(map(_is_datum, cells)) > len(cells) / 2]

    def find_start(self, occupied: list[int], known: frozenset[str]) -> tuple[int, bool]:
        best = max(occupied[:50], key=lambda at: self.matches(at, known))
        if self.matches(best, known) > count_filled(self.rows[best]) / 2:
            return best, True
        fitting = list(islice(filter(self._fits, occupied), 50)) or occupied
        data = next((at for at in fitting if self.is_data(self.rows[at])), fitting[0] + 1)
        if headers := [at for at in fitting if at < data and self.is_header(at, known)]:
            return max(headers, key=self._header_rank), True
        start = next((at for at in fitting if not is_comment(self.rows[at])), fitting[0])
        if self.is_header(start, known):
            return start, True
        while start > 0 and self._is_gappy_data(self.rows[start - 1]):
            start -= 1
        return start, False

    def matches(self, at: int, known: frozenset[str]) -> int:
        return (
            sum(name_key(cell) in known and not parse_number(cell) for cell in self.rows[at]) if known else 0
        )

    def names(self, at: int) -> list[str]:
        names = [cell.strip() for cell in self.rows[at]]
        if names[0] == "#" and used_length(names) > self.length:
            names = names[1:]
        names[0] = names[0].removeprefix("# ")
        # R writes no name above its row names.
        if len(names) == self.width - 1 == self.length - 1 and self._starts_with_row_names():
            names.insert(0, "")
        return names

    def joined_names(self, at: int, alone: list[str], known: frozenset[str]) -> list[str] | None:
        """The names that this row and the next give together, as “Size” over “min” and “max” does.

        None unless they tell every column apart, which the names of one row `alone` do not.
        """
        if self.spaced or not 0 <= at < len(self.rows) - 2 or self._names_each_column(alone):
            return None
        upper, lower = (
            [cell.strip() for cell in [*row, *[""] * self.length][: self.length]]
            for row in self.rows[at : at + 2]
        )
        is_title = count_filled(upper) < 2 or is_comment(upper) or any(map(opens_note, upper[:1]))
        if is_title or not self.continues_header(lower) or self._units(lower) > count_filled(lower) / 2:
            return None
        # Where the lower row names every column, nothing says how far a group reaches.
        is_whole, repeats = all(lower[place] for place in self._named_places), Counter(lower)
        names, group = [], ""
        for above, below in zip(upper, lower, strict=True):
            group = above or (group if below and (repeats[below] > 1 or not is_whole) else "")
            names.append(below if group == below else f"{group} {below}".strip())
        # A later file is read as its training file was.
        n_joined, n_alone = (len(known & set(map(name_key, each))) for each in (names, unique_names(alone)))
        return names if self._names_each_column(names) and n_joined >= n_alone else None

    @cached_property
    def _named_places(self) -> list[int]:
        """The columns that need a name, which a first one of row names does not."""
        return [place for place in self.cells if place or not self._starts_with_row_names()]

    def _names_each_column(self, names: Row) -> bool:
        given = {names[place] for place in self._named_places if place < len(names)}
        return len(given - {""}) == len(self._named_places)

    def is_header(self, at: int, known: frozenset[str]) -> bool:
        row = self.names(at)
        numbers, texts = self._count(row)
        if texts > numbers:
            return True
        if known and not self.numeric:
            return self.matches(at, known) > 0
        values = [value for cell in row for value in list(parse_number(cell).values())[:1]]
        if len(values) >= 3 and values == list(range(len(values))) and not self._counts_up_too(at):
            return True
        # A later file has other numbers for names only if the training file had them.
        if self.numeric and known and not any(name_key(cell) in known for cell in row):
            return False
        counts_from_one = count_filled(row) >= 4 and values == list(range(1, count_filled(row) + 1))
        if (counts_from_one and not self._counts_up_too(at)) or self._is_another_kind(row):
            return True
        places = [place for place in self.cells if row[place:] and not _is_datum(row[place])]
        new = [place for place in places if not is_missing(row[place]) and not self._recurs(at, place, row)]
        if not self.numeric:
            return len(new) > len(places) / 2
        if any(name_key(row[place]) in LABEL_WORDS for place in new):
            return True
        # Years or wavelengths in order, beside a word that its column of few categories never repeats.
        few = list(filter(self._has_few_values, places))
        return _in_order(values) and bool(few) and set(few) <= set(new)

    def _has_few_values(self, place: int) -> bool:
        return place in self.cells and len(set(self.cells[place])) <= len(self.cells[place]) / 3

    def _is_another_kind(self, row: Row) -> bool:
        """Whether the row has dates, or quantities such as “400nm”, above columns of bare numbers."""
        above = [row[p] for p in self.numeric if row[p:] and all(map(parse_number, self.cells[p][:5]))]
        return sum(_is_datum(cell) and not parse_number(cell) for cell in above) > max(1, len(above) / 2)

    def continues_header(self, row: Row) -> bool:
        numbers, texts = self._count(row)
        if numbers or not texts:
            return False
        return not self._has_known_category(row) and (texts > 1 or self._units(row) > 0)

    def _has_known_category(self, row: Row) -> bool:
        places = [place for place in self.cells if place not in self.numeric and row[place:]]
        return any(value_key(row[place]) in map(value_key, self.cells[place]) for place in places)

    def _is_gappy_data(self, row: Row) -> bool:
        """Whether a row that is too empty to start the table belongs to it all the same."""
        return len(row) >= self.width and (self._count(row)[0] > 0 or self._has_known_category(row))

    def _fits(self, at: int) -> bool:
        names = self.names(at)
        present = sum(bool(names[place].strip()) for place in self.cells if place < len(names))
        wide_enough = len(names) >= self.width and (present > len(self.cells) / 2 or self.width == 1)
        return wide_enough and (
            used_length(names) <= self.length or not (self.spaced or is_comment(self.rows[at]))
        )

    def is_data(self, row: Row) -> bool:
        numbers, texts = self._count(row)
        return not is_comment(row) and numbers > texts and count_filled(row) >= self.fewest_filled

    def _count(self, row: Row) -> tuple[int, int]:
        """How many numbers, and how many words, the row has in the columns of numbers."""
        cells = [row[place] for place in self.numeric if row[place:] and not is_missing(row[place])]
        numbers, bounds = sum(map(_is_datum, cells)), sum(map(is_bound, cells))
        if bounds and (numbers or self._has_known_category(row)):  # “<5” may be a name too
            numbers += bounds
        return numbers, len(cells) - numbers

    def _header_rank(self, at: int) -> tuple[bool, int, int, int]:
        names = self.names(at)
        distinct = len({name for name in names if name})
        return used_length(names) <= self.length, -(self._units(names) > distinct / 2), distinct, at

    def _units(self, row: Row) -> int:
        return sum(bool(_UNIT.fullmatch(cell.strip())) for cell in row)

    def _recurs(self, at: int, place: int, row: Row) -> bool:
        key = value_key(row[place])
        return any(value_key(later[place]) == key for later in self.rows[at + 1 :] if later[place:])

    def _counts_up_too(self, at: int) -> bool:
        """Whether 0, 1, 2… might be a row of data, because the other rows are small whole numbers too."""
        cells = [cell.strip() for place in self.numeric for cell in self.cells[place]]
        whole = all(cell.isdecimal() and len(cell) < 3 for cell in cells)
        last = self.width - 1
        if self._has_few_values(last) and self.rows[at][last:] and not self._recurs(at, last, self.rows[at]):
            return False
        return whole and len(self.numeric) < 8 and bool(self.rows[at][0].strip())

    def _starts_with_row_names(self) -> bool:
        first = [row[0].strip() for row in self.body]
        return len(set(first)) == len(first) and all(
            cell.isdecimal() or not parse_number(cell) for cell in first
        )


def _in_order(values: list[float]) -> bool:
    steps = [b - a for a, b in pairwise(values)]
    if len(steps) >= 3 and (min(steps) > 0 or max(steps) < 0):
        return True
    return bool(steps) and min(steps) > 0 and all(value.is_integer() for value in values)


def _is_datum(cell: str) -> bool:
    return is_quantity(cell) or is_date(cell)


def opens_note(cell: str) -> bool:
    """Whether the cell starts a note or a total, as “Total” and “Source: the census” do."""
    return any(form.fullmatch(cell.strip()) for form in (_CAPTION, _TOTAL, _MEAN))


def data_grid(
    top: TableStart, columns: list[Cells], numbers: Indices, options: ReadOptions, earlier: Sequence[str] = ()
) -> Grid:
    """Name the columns, and leave out the rows that hold no data. `earlier` are the parser's notices."""
    names = top.names and (top.names + [""] * len(columns))[: len(columns)]
    keep = np.ones(len(numbers), dtype=bool)
    notices = [*top.notices, *earlier]
    if len(idle := _rows_without_data(names, columns)):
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
    columns = columns if keep.all() else [cells.filter(keep) for cells in columns]
    guesses = replace(options, header=names is not None, label=options.label or top.label)
    return Grid(raw_columns(names, columns, top.declared, numbers[keep]), guesses, tuple(notices))


def _rows_without_data(names: Sequence[str] | None, columns: list[Cells]) -> Indices:
    """Find the rows that are empty, a rule or the header again. Each column narrows the suspects."""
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
    cells = ["" if (cell := column[row].as_py()) is None else str(cell) for column in columns]
    for at, (column, cell) in enumerate(zip(columns, cells, strict=True)):
        if not pa.types.is_string(column.type):
            continue
        text = cell.strip()
        is_note = " " in text and len(cells) > 2 and count_filled(cells) == 1 and not is_quantity(text)
        is_caption = (
            _CAPTION.fullmatch(text) and count_filled(cells) <= len(cells) / 2 and not any(cells[:at])
        )
        is_total = _TOTAL.fullmatch(text) or (_MEAN.fullmatch(text) and count_filled(cells) < len(cells))
        if (is_note or is_caption or is_total) and pc.sum(pc.equal(column, cell)).as_py() == 1:
            return text
    return None

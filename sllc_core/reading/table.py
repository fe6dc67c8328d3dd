"""Cells to typed columns: what kind of thing each column holds, and its values."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from sllc_core.arrays import Indices, Vector
from sllc_core.datasets import limits
from sllc_core.datasets.dataset import DURATION, Layout
from sllc_core.datasets.names import find_name, name_key, value_key, words
from sllc_core.errors import DataError
from sllc_core.messages import named, quoted
from sllc_core.reading.cells import DENSE_SHARE, Cells, Grid, RawColumn, as_columns, as_text, feature_range
from sllc_core.reading.formats import read_grid
from sllc_core.reading.formats.frame import Frame
from sllc_core.reading.options import NO_OPTIONS, ReadOptions
from sllc_core.reading.source import Source
from sllc_core.reading.times import are_clock_times, are_durations, is_date, may_be_serial_dates
from sllc_core.reading.values import (
    ABSENT,
    DecimalMark,
    Numbers,
    common_unit,
    guess_decimal,
    is_bound,
    parse_in_unit,
    plain_numbers,
    read_categories,
    read_numbers,
    sample_of,
    units_in,
    without_gaps,
)

MAX_CATEGORIES = 1_000
_FEW_CODES = 7
_IDENTIFIER = re.compile(
    r"(.* )?(id|uuid|guid)|id .*|idx|#|nr|n°|serial|rowid|rownames?|level 0"
    r"|(row|record|case|sample|serial|obs|s|sr|sl)( code)? (number|num|no|nr)"
    r"|unnamed \d+( \d+)?|index level \d+"
)
_PERHAPS_IDENTIFIER = re.compile(r"index|no|num|number|key|row|record|obs|observation")
"""These may name a measurement too, so the values must hardly repeat, or else count the rows."""
_DATED = re.compile(r"\b(date|datetime|timestamp|dob|birthdate|birthday|datum|fecha)\b")
_PRESENCE_MARK = re.compile(r"\D|1|yes|true|present|checked", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Column:
    raw: RawColumn
    kind: str
    """number or category; or identifier, date, text or empty, which are left out."""
    values: Vector | pd.Categorical | None = None
    notices: tuple[str, ...] = ()
    unit: str = ""

    @property
    def name(self) -> str:
        return self.raw.name

    @property
    def number(self) -> int:
        """Its place in the file, from 1."""
        return self.raw.number

    @property
    def n_missing(self) -> int:
        return 0 if self.values is None else int(np.count_nonzero(pd.isna(self.values)))


def typed_column(raw: RawColumn, kind: str, decimal: DecimalMark) -> Column:
    """The column read as a kind that is already known."""
    if kind == "number":
        unit = DURATION if are_clock_times(without_gaps(as_text(raw.cells[:20])).to_pylist()) else ""
        return _of_numbers(raw, read_numbers(raw.cells, decimal, unit, fractions=raw.holds_fractions))
    if kind == "category":
        categories = read_categories(raw.cells, declared=raw.declared == "category", exact=raw.exact)
        return Column(raw, kind, categories.values, tuple(categories.notices(raw.name)))
    return Column(raw, kind)


def with_absences(column: Column) -> Column:
    """Read a column of one mark and gaps as present or absent. Filled in, it would be constant."""
    if column.values is None or not column.n_missing or len(pd.unique(column.values[:50])) > 2:
        return column
    marks = [
        f"{mark:g}" if column.kind == "number" else mark
        for mark in pd.Series(column.values).dropna().unique()
    ]
    if len(marks) != 1 or not (column.raw.declared == "category" or _PRESENCE_MARK.fullmatch(marks[0])):
        return column
    codes = np.where(pd.isna(column.values), 0, 1)
    values = pd.Categorical.from_codes(codes, pd.Index([ABSENT, *marks], dtype="str"))
    return replace(column, kind="category", values=values)


def _guess_column(raw: RawColumn, decimal: DecimalMark, *, is_first: bool) -> Column:
    if raw.declared:
        return typed_column(raw, raw.declared, decimal)
    numbers = plain_numbers(raw.cells, decimal.mark)
    if numbers is None or raw.holds_fractions:
        kind = "number" if numbers else _kind_of_text(raw)
        if kind != "number":
            column = typed_column(raw, kind, decimal)
            too_many = (
                isinstance(column.values, pd.Categorical) and len(column.values.categories) > MAX_CATEGORIES
            )
            return Column(raw, "text") if too_many else column
        numbers = read_numbers(raw.cells, decimal, fractions=raw.holds_fractions)
    return _judge_numbers(_of_numbers(raw, numbers), numbers.values, is_first=is_first)


def _of_numbers(raw: RawColumn, numbers: Numbers) -> Column:
    return Column(raw, "number", numbers.values, tuple(numbers.notices(raw.name, raw)), numbers.unit)


def _kind_of_text(raw: RawColumn) -> str:
    sample = sample_of(raw.cells, 1000)
    if not sample:
        return "empty"
    if are_durations(sample):
        return "number"
    distinct = set(sample)
    dates = set(filter(is_date, distinct))
    if sum(text in dates for text in sample) > 0.6 * len(sample):
        return "date"
    unit = common_unit(sample) if units_in(list(distinct)) else ""
    numeric = {text for text in distinct if parse_in_unit(text, unit)}
    if len(numeric) > _FEW_CODES:
        numeric.update(filter(is_bound, distinct))
    if _mostly_numbers(sample, numeric):
        return "number"
    n_values = len(set(map(value_key, distinct)))
    if (n_values > max(10, len(sample) / 2) and not _repeats(raw.cells)) or n_values == len(raw.cells) >= 6:
        return "text" if sum(" " in text for text in distinct) > len(distinct) / 2 else "identifier"
    return "category"


def _repeats(cells: Cells) -> bool:
    """Whether the values repeat in the whole column. A sample of many codes holds most only once."""
    present = without_gaps(cells)
    return len(present.unique()) <= min(MAX_CATEGORIES, len(present) / 2)


def _mostly_numbers(sample: list[str], numeric: set[str]) -> bool:
    """Whether these are measurements with some remarks, and not a few codes such as 2, 4 and “more”."""
    strays = [text for text in sample if text not in numeric]
    if len(strays) <= len(sample) / 2:
        return len(strays) <= max(3, len(sample) / 10) or len(numeric) > _FEW_CODES
    return len(numeric) > 20 and len(set(strays)) <= 3


def _first_present(values: Vector, most: int) -> Vector:
    head = values[: 4 * most]
    present = head[~np.isnan(head)]
    return (present if len(present) >= len(head) / 4 else values[~np.isnan(values)])[:most]


def _judge_numbers(column: Column, values: Vector, *, is_first: bool) -> Column:
    """Leave out numbers that are an identifier or a date by their name or place, not for being distinct."""
    raw, head = column.raw, _first_present(values, 5000)
    if not len(head):
        return Column(raw, "empty", notices=column.notices)
    name, steps_of_one = " ".join(words(raw.name)), head[1:] - head[:-1] == 1
    rises = len(head) >= 4 and int(np.count_nonzero(steps_of_one)) / len(steps_of_one) > 0.9
    nameless_first, dated = is_first and not raw.named, _DATED.search(name)
    surely, perhaps = _IDENTIFIER.fullmatch(name), _PERHAPS_IDENTIFIER.fullmatch(name)
    if dated and not column.unit and may_be_serial_dates(head):  # whose fraction is the time of day
        return Column(raw, "date")
    if not (rises or nameless_first or surely or perhaps or dated) or (head != np.round(head)).any():
        return column
    n_distinct = len(np.unique(head))
    mostly_distinct = n_distinct > max(3, len(head) / 2)
    # The count starts again where tables were joined.
    counts_rows = rises and (mostly_distinct or n_distinct > 15)
    if (nameless_first and raw.under_header) or surely:
        is_identifier = counts_rows or mostly_distinct
    elif perhaps:
        is_identifier = counts_rows or n_distinct > max(3, 0.95 * len(head))
    else:
        is_identifier = nameless_first and counts_rows and head[0] in (0, 1) and bool(steps_of_one.all())
    if is_identifier:
        return Column(raw, "identifier")
    if dated and head.min() > 10_000:
        return Column(raw, "date")
    if counts_rows or (mostly_distinct and (perhaps or (nameless_first and np.median(head) >= 100_000))):
        notice = f"Column {quoted(raw.name)} may be a row or sample number. Drop it if it measures nothing."
        return replace(column, notices=(*column.notices, notice))
    return column


@dataclass(frozen=True, eq=False)
class Table:
    """A parsed file with its columns typed, before a label is chosen."""

    name: str
    columns: tuple[Column, ...]
    """With the label. For sparse data, only the label."""
    sparse_features: sparse.csr_array | None
    decimal: DecimalMark
    notices: tuple[str, ...]
    """About the file as a whole. Each column has its own, and a dataset gathers those that matter."""
    grid: Grid

    def __len__(self) -> int:
        return len(self.grid)

    @property
    def guesses(self) -> ReadOptions:
        """The options in force, given or guessed. Those that the format does not have are None."""
        return replace(self.grid.guesses, decimal=self.decimal.mark)

    @property
    def column_names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def source_rows(self) -> Indices:
        """Each row's number below the header, from 1. A row that was skipped keeps its number."""
        return self.grid.columns[0].source_rows

    def column(self, wanted: str | int) -> Column:
        """Find a column by name, or by number from 1."""
        numbers = [column.number for column in self.columns]
        if (position := find_name(wanted, self.column_names, numbers)) is None:
            raise DataError(
                f"There is no column {quoted(wanted)} in {quoted(self.name)}. "
                f"Give a column's number from 1, or its name: {named(self.column_names)}."
            )
        return self.columns[position]


def read_table(
    source: Source | Frame, options: ReadOptions = NO_OPTIONS, *, like: Layout | None = None
) -> Table:
    """Parse a file and guess what `options` leaves open. For a later file, `like` is the training file's.

    The label, drops and types are left to the next step, so that one table serves every choice of them.
    """
    try:
        grid = read_grid(source, options, frozenset(map(name_key, like.columns if like else ())))
        raws, sparse_features = _raw_columns(grid)
    except DataError as error:
        raise DataError(f"Cannot read {quoted(source.name)}. {error}") from None
    decimal, doubts = grid.guesses.decimal, list[str]()
    if decimal is None:
        cells = [raw.cells for raw in raws]
        decimal, doubts = guess_decimal(cells, grid.guesses.separator, like.decimal if like else None)
    raws = [replace(raw, exact=True) for raw in raws] if options.exact_values else raws
    mark = DecimalMark(decimal, given=options.decimal is not None)
    columns = tuple(_guess_column(raw, mark, is_first=raw is raws[0]) for raw in raws)
    return Table(source.name, columns, sparse_features, mark, (*grid.notices, *doubts), grid)


def _raw_columns(grid: Grid) -> tuple[list[RawColumn], sparse.csr_array | None]:
    if not len(grid):
        raise DataError("The table has no rows of data: it is empty below its header. Add some rows.")
    limits.check_shape(len(grid), len(grid.columns))
    if grid.indexed is None:
        return [raw for raw in grid.columns if not raw.is_padding], None
    base = grid.index_base
    rows, _ = feature_range(grid.indexed, base, width := grid.indexed.shape[1] - base)
    fits = len(grid) * width <= limits.MAX_CELLS and width <= limits.MAX_COLUMNS
    if fits and rows.nnz > DENSE_SHARE * len(grid) * width:
        return [*as_columns(rows, base), replace(grid.columns[0], number=width + 1)], None
    return list(grid.columns), rows

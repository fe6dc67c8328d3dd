"""CSV, TSV and whitespace-separated text.

The dialect and the header are found on a sample. Given those, the csv module parses the rows, among which may
be a comment, a note, a row with spare separators, or a fault to be named. Arrow reads a large, regular file.
"""

import io
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
import pyarrow as pa
from pyarrow import csv

from sllc_core.arrays import Indices
from sllc_core.datasets import limits
from sllc_core.errors import DataError
from sllc_core.messages import counted, quoted
from sllc_core.reading.cells import Cells, Grid
from sllc_core.reading.formats.dialect import Dialect, Record, guess_dialect
from sllc_core.reading.options import WHITESPACE, ReadOptions
from sllc_core.reading.rows import (
    SAMPLE_ROWS,
    Row,
    count_filled,
    data_grid,
    find_table_start,
    is_comment,
    opens_note,
    used_length,
)
from sllc_core.reading.text import Text
from sllc_core.reading.values import MISSING, evident_decimal, in_usual_cases, is_missing, is_quantity

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,8}")
_MISSING = in_usual_cases(MISSING)
_REMARK = re.compile(r"#\S*|[-=_+*|]+")
_LONGEST_LINE = 2**21
_WIDE = 1_000


@dataclass(frozen=True)
class PlainNumbers:
    """Columns whose spelling does not matter, so that a large file can skip holding them as text."""

    places: frozenset[int] = frozenset()
    decimal: str | None = None
    marks: frozenset[str] = _MISSING
    """Those for a missing cell. Arrow indexes them anew for each column, so a wide table has few."""

    @classmethod
    def among(cls, rows: Sequence[Row], length: int, decimal: str | None) -> "PlainNumbers":
        whole_rows = [row for row in rows[:100] if len(row) == length]
        written = [set(map(str.strip, cells)) for cells in zip(*whole_rows, strict=True)]
        marks = (
            frozenset({""}.union(*(cells & _MISSING for cells in written))) if length > _WIDE else _MISSING
        )
        columns = [cells - marks for cells in written]
        decimal = decimal or evident_decimal([text for cells in columns[:200] for text in sorted(cells)[:10]])
        fraction = re.compile(rf"-?[0-9]{{1,9}}([{decimal or '.'}][0-9]+)?([eE][+-]?[0-9]+)?")

        def is_plain(cells: set[str]) -> bool:
            if all(map(_WHOLE.fullmatch, cells)):
                return bool(cells)
            return decimal is not None and len(cells) > 10 and all(map(fraction.fullmatch, cells))

        return cls(frozenset(at for at, cells in enumerate(columns) if is_plain(cells)), decimal, marks)


def read_delimited(text: Text, options: ReadOptions, known: frozenset[str]) -> Grid:
    dialect, records, sample_end = _sample(text, options)
    rows = [record.cells for record in records]
    doubts = (
        _whitespace_notices(text, records) if dialect.separator == WHITESPACE != options.separator else []
    )
    options = replace(options, separator=dialect.separator)
    top = find_table_start(rows, options, known)
    first_line = records[top.data].line if top.data < len(records) else sample_end
    length = max(top.length, used_length(top.names or ()))
    start = text.offset(first_line)
    n_lines = text.count_lines(start)
    if n_lines > limits.MAX_ROWS or n_lines * top.width > limits.MAX_CELLS:
        limits.check_shape(text.count_filled_lines(start), top.width)
    body = _Body(text, start, first_line, dialect, top.width, length)
    columns, plain, notices = None, PlainNumbers(), list[str]()
    if text.is_large and not options.exact_values:
        plain = PlainNumbers.among(rows[top.data :], length, options.decimal)
        columns = body.regular_columns(plain, n_lines)
    if columns is None:
        columns, numbers, notices = body.checked_columns()
    else:
        numbers = np.arange(1, len(columns[0]) + 1)
    guesses = replace(options, skip_rows=records[top.start].line, decimal=options.decimal or plain.decimal)
    grid = data_grid(top, columns, numbers, guesses, notices)
    return replace(grid, notices=(*doubts, *grid.notices))


def _sample(text: Text, options: ReadOptions) -> tuple[Dialect, list[Record], int]:
    """The dialect, the first records, and the number of lines up to the end of them."""
    skipped = options.skip_rows
    if skipped is None:
        preamble = re.match(rb"(?:#[#\s].*\n|[ \t\r]*\n)*+", text.content[: 2**20])
        n_lines = preamble[0].count(b"\n") if preamble else 0
        skipped = n_lines - 1 if n_lines > SAMPLE_ROWS / 4 else 0
    lines = text.lines(SAMPLE_ROWS, text.offset(skipped))
    if max(map(len, lines)) > _LONGEST_LINE:
        raise DataError(
            "A line is over the limit of 2 MB. Check that the file is a table, with one row a line."
        )
    dialect = guess_dialect(text, lines, options.separator)
    records = dialect.split(lines, skipped)
    if len(records) < min(3, len(lines)):
        raise _unclosed_quote(skipped + len(records))
    if dialect.separator == WHITESPACE:
        _join_spaced_names(records, lines, skipped)
    return dialect, records, skipped + len(lines)


def _join_spaced_names(records: list[Record], lines: list[str], skipped: int) -> None:
    """Split an aligned table's header at its wider gaps, if its names hold single spaces."""
    usual = len(records[len(records) // 2].cells)
    for at, record in enumerate(records[:20]):
        names = re.split(r"\s{2,}|\t", lines[record.line - skipped].strip())
        if len(record.cells) > len(names) == usual > 1:
            records[at] = Record(record.line, names)
            return


def _whitespace_notices(text: Text, records: list[Record]) -> list[str]:
    """A notice if tabs alone would make a table too, of fewer columns."""
    middle = records[len(records) // 2]
    lines = text.lines(SAMPLE_ROWS, text.offset(middle.line))
    widths = {line.strip().count("\t") + 1 for line in lines if line.strip()}
    if len(widths) != 1 or not 1 < min(widths) < len(middle.cells):
        return []
    return [
        "Cells were split at spaces as well as tabs. If a cell may hold a space, set the separator to tab."
    ]


@dataclass(frozen=True)
class _Body:
    """The text below the header."""

    text: Text
    start: int
    first_line: int
    dialect: Dialect
    width: int
    """The cells that a row needs."""
    length: int
    """The cells that a row is given."""

    def regular_columns(self, plain: PlainNumbers, n_lines: int) -> list[Cells] | None:
        """Read the columns with Arrow, on all cores. None unless each line is one ordinary row."""
        content, (separator, quote) = self.text.content, (self.dialect.separator, self.dialect.quote)
        if separator == WHITESPACE or not quote or self.dialect.escape:
            return None
        # Arrow takes a quotation mark after a space for a character, and accepts one that is never closed.
        is_padded = quote.encode() in content and re.search(f" {quote}".encode(), content)
        if is_padded and re.search(f"[\n{re.escape(separator)}] +{quote}".encode(), content):
            return None
        end = content[-_LONGEST_LINE:]
        if end.rstrip().rpartition(b"\n")[2].count(quote.encode()) % 2:
            return None
        n_rows = n_lines - end.removesuffix(b"\n").count(b"\n", len(end.rstrip(b"\r\n")))
        for numbers in dict.fromkeys([plain, PlainNumbers()]):  # as text, if a number turns out to be none
            with suppress(pa.ArrowInvalid):
                columns = self._read_with_arrow(numbers)
                return columns if len(columns[0]) == n_rows else None
        return None

    def _read_with_arrow(self, plain: PlainNumbers) -> list[Cells]:
        types = {str(at): pa.float64() if at in plain.places else pa.string() for at in range(self.length)}
        table = csv.read_csv(
            pa.BufferReader(pa.py_buffer(self.text.content)[self.start :]),
            csv.ReadOptions(column_names=list(types), block_size=max(2**20, 4096 * self.length)),
            csv.ParseOptions(delimiter=self.dialect.separator, quote_char=self.dialect.quote),
            csv.ConvertOptions(
                column_types=types,
                check_utf8=False,
                null_values=sorted(plain.marks),
                decimal_point=plain.decimal or ".",
            ),
        )
        pieces = dict(enumerate(table.columns))
        del table  # so that each column's pieces are released as soon as it is joined
        with ThreadPoolExecutor(2) as threads:
            halves = np.array_split(range(self.length), 2)
            first, second = threads.map(lambda half: [pieces.pop(at).combine_chunks() for at in half], halves)
        return first + second

    def checked_columns(self) -> tuple[list[Cells], Indices, list[str]]:
        """Read the columns as text, line by line. Also gives each row's number, and notices."""
        numbers, notices = list[int](), list[str]()
        cells, batches = chain.from_iterable(self._rows(numbers, notices)), [pa.array([], pa.string())]
        while batch := list(islice(cells, 2**16)):
            batches.append(pa.array(batch, pa.string()))
        by_row = pa.concat_arrays(batches)
        columns = [by_row.take(np.arange(at, len(by_row), self.length)) for at in range(self.length)]
        return columns, np.array(numbers, np.intp), notices

    def _rows(self, numbers: list[int], notices: list[str]) -> Iterator[Row]:
        """Yield the rows of data, all of one length, and add to `numbers` and `notices` on the way."""
        notes, n_comments, above = list[Record](), 0, ""
        for number, record in enumerate(self._records(), 1):
            cells = record.cells
            if len(cells) != self.length or self._may_be_spaced_remark(cells):
                if _is_blank(cells):
                    continue
                if is_comment(cells):
                    n_comments += 1
                    continue
                if len(cells) < self.width or used_length(cells) > self.length:
                    is_cut = len(cells) == 1 and " " not in cells[0] and self._ends_in(record)
                    notes.append(record)
                    if is_cut or len(notes) > 10 or not _may_be_note(cells, above):
                        raise self._ragged(notes[0])
                    continue
                cells = (cells + [""] * self.length)[: self.length]
            if notes and not _is_blank(cells):
                raise self._ragged(notes[0])
            above = cells[0]
            numbers.append(number)
            yield cells
        notices += [f"Skipped a note below the table: {quoted(' '.join(note.cells))}." for note in notes]
        notices += [f"Skipped {counted(n_comments, 'comment line')}."] * bool(n_comments)

    def _records(self) -> Iterator[Record]:
        """Parse the lines, and refuse a quoted cell that is never closed or that holds whole rows."""
        stream = io.BytesIO(self.text.content)
        stream.seek(self.start)
        lines = (line.removesuffix("\n") for line in io.TextIOWrapper(stream, "utf-8"))
        for record in self.dialect.records(lines, self.first_line):
            if "\n" in "".join(record.cells):
                line = record.line
                for at, cell in enumerate(record.cells, 1):
                    if self._holds_rows(cell) or (at == len(record.cells) and not record.is_closed):
                        raise _unclosed_quote(line)
                    line += cell.count("\n")
            yield record

    def _holds_rows(self, cell: str) -> bool:
        separator = self.dialect.separator
        has_enough = 0 < cell.count("\n") * (self.width - 1) <= cell.count(separator)
        return has_enough and separator != WHITESPACE and re.search(r"\d", cell) is not None

    def _may_be_spaced_remark(self, cells: Row) -> bool:
        """Whether the words may be a comment's or a rule's, though there are as many as a row has cells."""
        return self.dialect.separator == WHITESPACE and _REMARK.fullmatch(cells[0]) is not None

    def _ends_in(self, record: Record) -> bool:
        """Whether the text stops in the record's line, with no line end."""
        return self.text.content.count(b"\n") == record.line

    def _ragged(self, record: Record) -> DataError:
        count = len(record.cells)
        found = f"Line {record.line + 1:,} has {counted(count, 'cell')} where the table has {self.width}."
        if count > self.width:
            return DataError(f"{found} Put quotation marks round cells that contain the separator.")
        if record.line + 1 == self.text.count_lines():
            return DataError(f"{found} The file looks truncated: copy it again, or remove that line.")
        return DataError(f"{found} Complete or remove that line; a missing value still needs its separator.")


def _is_blank(cells: Row) -> bool:
    """Whether the row is empty, or a rule such as “---”."""
    return not count_filled(cells) or re.fullmatch(r"[-=_+*| ]{3,}|```", "".join(cells).strip()) is not None


def _may_be_note(cells: Row, above: str) -> bool:
    """Whether a line of the wrong length is words that may follow a row that starts with `above`."""
    first = cells[0]
    if is_quantity(first):
        return False
    words_below_numbers = is_quantity(above) and first[:1].isalpha() and not is_missing(first)
    few_numbers = sum(map(is_quantity, cells)) < len(cells) / 3
    return few_numbers or words_below_numbers or opens_note(first)


def _unclosed_quote(line: int) -> DataError:
    return DataError(
        f"A quotation mark opened on line {line + 1:,} is not closed where its cell ends. "
        "Close or remove it, and check that the file is not truncated."
    )

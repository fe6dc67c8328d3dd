"""CSV, TSV and whitespace-separated text.

The dialect and the header are found on a sample. Given those, Arrow parses the rows, and sets aside any line
of another length: a comment, a note, a row with spare separators, or a fault to be named.
"""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
from pyarrow import csv

from sllc_core.arrays import Indices
from sllc_core.datasets import limits
from sllc_core.errors import DataError
from sllc_core.messages import counted, quoted
from sllc_core.reading.cells import Cells, Grid, raw_columns
from sllc_core.reading.formats.dialect import (
    LONGEST_LINE,
    Dialect,
    Record,
    guess_dialect,
    with_standard_quotes,
)
from sllc_core.reading.options import WHITESPACE, ReadOptions
from sllc_core.reading.rows import (
    SAMPLE_ROWS,
    Row,
    extent,
    filled,
    find_top,
    is_comment,
    only_data_rows,
    opens_note,
)
from sllc_core.reading.text import Text
from sllc_core.reading.values import (
    MISSING,
    evident_decimal,
    in_usual_cases,
    is_missing,
    is_quantity,
)

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,8}")
_MISSING = in_usual_cases(MISSING)
_ATTEMPTS = 3
_WIDE = 1_000


@dataclass(frozen=True)
class PlainNumbers:
    """Columns whose spelling does not matter, so that a large file can skip holding them as text."""

    places: frozenset[int] = frozenset()
    decimal: str | None = None
    marks: frozenset[str] = _MISSING
    """Those for a missing cell. Arrow indexes them anew for each column, so a wide table starts with few."""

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
    text = with_standard_quotes(text, options.separator)
    dialect, records, sample_end = _sample(text, options)
    rows = [record.cells for record in records]
    doubts = _doubt_of_spaces(text, records) if dialect.separator == WHITESPACE != options.separator else []
    options = replace(options, separator=dialect.separator)
    top = find_top(rows, options, known)
    first_line = records[top.data].line if top.data < len(records) else sample_end
    length = max(top.length, extent(top.names or ()))
    start = text.offset(first_line)
    n_lines = _count_rows(text, start, top.width)
    body = _Body(dialect.without_padding(text, start), first_line, dialect, top.width, length)
    columns, plain, skipped, notices = None, PlainNumbers(), list[int](), list[str]()
    if text.is_large and not options.exact_values:
        plain = PlainNumbers.among(rows[top.data :], length, options.decimal)
        columns = body.regular_columns(plain)
    # A stray quotation mark swallows lines.
    if columns is None or (len(columns[0]) < n_lines and len(columns[0]) < text.count_filled_lines(start)):
        columns, skipped, notices = body.checked_columns()
    numbers = np.delete(body.row_numbers(len(columns[0]) + len(skipped), n_lines), skipped)
    names = top.names and (top.names + [""] * length)[:length]
    columns, kept, skips = only_data_rows(names, columns)
    guesses = replace(
        options,
        header=names is not None,
        label=options.label or top.label,
        skip_rows=records[top.start].line,
        decimal=options.decimal or plain.decimal,
    )
    raws = raw_columns(names, columns, top.declared, numbers[kept])
    return Grid(raws, guesses, (*doubts, *top.notices, *notices, *skips))


def _sample(text: Text, options: ReadOptions) -> tuple[Dialect, list[Record], int]:
    """The dialect, the first records, and the number of lines up to the end of them."""
    skipped = options.skip_rows
    if skipped is None:
        preamble = re.match(rb"(?:#[#\s].*\n|[ \t\r]*\n)*+", text.content[: 2**20])
        n_lines = preamble[0].count(b"\n") if preamble else 0
        skipped = n_lines - 1 if n_lines > SAMPLE_ROWS / 4 else 0
    lines = text.lines(SAMPLE_ROWS, text.offset(skipped))
    if max(map(len, lines)) > LONGEST_LINE:
        raise DataError(
            "A line is over the limit of 2 MB. Check that the file is a table, with one row a line."
        )
    dialect = guess_dialect(lines, options.separator)
    records = list(dialect.split(lines, skipped))
    if len(records) < min(3, len(lines)):
        raise _unclosed_quote(skipped + len(records))
    if dialect.separator == WHITESPACE:
        _join_spaced_names(records, lines, skipped)
    return dialect, records, skipped + len(lines)


def _join_spaced_names(records: list[Record], lines: list[str], skipped: int) -> None:
    """In an aligned table, single spaces may lie within the header's names and wider gaps between them."""
    usual = len(records[len(records) // 2].cells)
    for at, record in enumerate(records[:20]):
        names = re.split(r"\s{2,}|\t", lines[record.line - skipped].strip())
        if len(record.cells) > len(names) == usual > 1:
            records[at] = Record(record.line, names)
            return


def _doubt_of_spaces(text: Text, records: list[Record]) -> list[str]:
    """A notice if tabs alone would make a table too, of fewer columns."""
    middle = records[len(records) // 2]
    lines = text.lines(SAMPLE_ROWS, text.offset(middle.line))
    widths = {line.strip().count("\t") + 1 for line in lines if line.strip()}
    if len(widths) != 1 or not 1 < min(widths) < len(middle.cells):
        return []
    return [
        "Cells were split at spaces as well as tabs. If a cell may hold a space, set the separator to tab."
    ]


def _count_rows(text: Text, start: int, width: int) -> int:
    n_lines = text.count_lines(start)
    if n_lines > limits.MAX_ROWS or n_lines * width > limits.MAX_CELLS or width > limits.MAX_COLUMNS:
        limits.check_shape(text.count_filled_lines(start), width)
    return n_lines


@dataclass(frozen=True)
class _Body:
    """The text below the header."""

    content: memoryview
    first_line: int
    dialect: Dialect
    width: int
    """The cells that a row needs."""
    length: int
    """The cells that a row is given."""

    def regular_columns(self, plain: PlainNumbers) -> list[Cells] | None:
        """The short cut for a large file, on all cores. None if any line needs a closer look."""
        last_line = bytes(self.content[-LONGEST_LINE:]).rstrip().rpartition(b"\n")[2]
        if last_line.count(self.dialect.quote.encode()) % 2:
            return None
        for _ in range(_ATTEMPTS + (plain.marks != _MISSING)):
            try:
                return self._parse(plain)
            except pa.ArrowInvalid as error:
                if not (culprit := re.match(r"In CSV column #(\d+)", str(error))):
                    break
                # A plain column with a stray cell is read as text, once every mark has been tried.
                strays = {int(culprit[1])} if plain.marks == _MISSING else set()
                plain = replace(plain, places=plain.places - strays, marks=_MISSING)
        return None

    def checked_columns(self) -> tuple[list[Cells], list[int], list[str]]:
        """The columns as text, the positions of the records that were skipped, and notices of them."""
        self._check_quotes()
        odd: list[csv.InvalidRow] = []
        columns = self._parse(PlainNumbers(), odd)
        mended, notices = self._judge(odd, columns)
        skipped = [line.number - 1 for line in odd if line.number not in mended]
        if mended:
            places, rows = zip(*mended.values(), strict=True)
            order = np.insert(np.arange(len(columns[0])), places, len(columns[0]) + np.arange(len(rows)))
            columns = [
                pa.concat_arrays([cells, pa.array(more, pa.string())]).take(order)
                for cells, more in zip(columns, zip(*rows, strict=True), strict=True)
            ]
        return columns, skipped, notices

    def row_numbers(self, n_records: int, n_lines: int) -> Indices:
        """Each record's row from 1. Arrow passes over empty lines, and a quoted cell may take several."""
        if n_records < n_lines:
            for content in self._one_record_a_line():
                codes = np.frombuffer(content, np.uint8)
                starts = np.r_[0, np.flatnonzero(codes[:-1] == 10) + 1][: len(codes)]
                if len(numbers := np.flatnonzero(~np.isin(codes[starts], (10, 13))) + 1) == n_records:
                    return numbers
        return np.arange(1, n_records + 1)

    def _one_record_a_line(self) -> Iterator[bytes | memoryview]:
        """The text as it is, and then, which is slow, with its quoted cells cut short."""
        yield self.content
        yield re.sub(self.dialect.quoted_cell, b"x", self.content)

    def _parse(self, plain: PlainNumbers, odd: list[csv.InvalidRow] | None = None) -> list[Cells]:
        """A line of another length is added to `odd`. Without that list, it raises `ArrowInvalid`."""
        types = {str(at): pa.float64() if at in plain.places else pa.string() for at in range(self.length)}
        # Arrow numbers the odd lines only on one thread, and in one block no cell is cut at a line end.
        block_size = max(2**20, 4096 * self.length) if odd is None else len(self.content) + 1
        table = csv.read_csv(
            pa.BufferReader(pa.py_buffer(self.content or b"\n")),
            csv.ReadOptions(column_names=list(types), block_size=block_size, use_threads=odd is None),
            csv.ParseOptions(
                delimiter=self.dialect.separator,
                quote_char=self.dialect.quote,
                newlines_in_values=odd is not None,
                invalid_row_handler=None if odd is None else partial(_set_aside, odd),
            ),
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

    def _check_quotes(self) -> None:
        """Refuse a cell that is never closed, or that holds what look like whole rows."""
        if self.dialect.quote.encode() not in (content := bytes(self.content)):
            return
        separator = self.dialect.separator.encode()
        may_swallow = self.width > 1 and self.dialect.separator != WHITESPACE
        for match in re.finditer(self.dialect.quoted_cell, content):
            cell = match["cell"]
            holds_rows = may_swallow and 0 < cell.count(b"\n") * (self.width - 1) <= cell.count(separator)
            if not match["closed"] or (holds_rows and re.search(rb"\d", cell)):
                raise _unclosed_quote(self.first_line + content.count(b"\n", 0, match.start()))

    def _judge(
        self, odd: list[csv.InvalidRow], columns: list[Cells]
    ) -> tuple[dict[int, tuple[int, Row]], list[str]]:
        """By number, the odd lines that are rows, each with the count of regular rows above; and notices."""
        mended: dict[int, tuple[int, Row]] = {}
        notes: list[tuple[csv.InvalidRow, Row]] = []
        comments, records = 0, self.dialect.split(line.text for line in odd)
        for at, line in enumerate(odd):
            if (record := next(records, None)) is None:
                raise self._ragged(line)
            cells, place = record.cells, line.number - 1 - at
            if _is_blank(cells):
                continue
            if is_comment(cells):
                comments += 1
            elif len(cells) >= self.width and extent(cells) <= self.length:
                if notes:
                    raise self._ragged(notes[0][0])
                mended[line.number] = place, (cells + [""] * self.length)[: self.length]
            else:
                rest = zip(*(column[place:] for column in columns), strict=True)
                below = not all(_is_blank([cell.as_py() for cell in row]) for row in rest)
                above = (
                    columns[0][place - 1].as_py() if place else mended[max(mended)][1][0] if mended else ""
                )
                is_cut = len(cells) == 1 and " " not in cells[0] and self._ends_in(line)
                if below or is_cut or len(notes) >= 10 or not _may_be_note(cells, above):
                    raise self._ragged(line)
                notes.append((line, cells))
        notices = [f"Skipped a note below the table: {quoted(' '.join(cells))}." for _, cells in notes]
        return mended, notices + [f"Skipped {counted(comments, 'comment line')}."] * bool(comments)

    def _ends_in(self, line: csv.InvalidRow) -> bool:
        """Whether the text stops in this line, with no line end."""
        ending = f"\n{line.text}".encode()
        return self.content[-len(ending) :] == ending

    def _ragged(self, line: csv.InvalidRow) -> DataError:
        content = b"\n" + bytes(self.content).replace(b"\r", b"").removesuffix(b"\n") + b"\n"
        written = f"\n{line.text}\n".encode().replace(b"\r", b"")
        position = content.find(written)
        number = self.first_line + content.count(b"\n", 0, position + 1)
        found = (
            f"Line {number:,} has {counted(line.actual_columns, 'cell')} where the table has {self.width}."
        )
        if line.actual_columns > self.width:
            return DataError(f"{found} Put quotation marks round cells that contain the separator.")
        if position + len(written) == len(content):
            return DataError(f"{found} The file looks truncated: copy it again, or remove that line.")
        return DataError(f"{found} Complete or remove that line; a missing value still needs its separator.")


def _set_aside(odd: list[csv.InvalidRow], line: csv.InvalidRow) -> str:
    odd.append(line)
    return "skip"


def _is_blank(cells: Row) -> bool:
    """Empty, or a rule."""
    return not filled(cells) or re.fullmatch(r"[-=_+*| ]{3,}|```", "".join(cells).strip()) is not None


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

"""CSV, TSV and whitespace-separated text.

The dialect and the header are found on a sample. Arrow parses a regular file directly; any other is first
rewritten as regular CSV, line by line.
"""

import re
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from sllc_core.datasets import limits
from sllc_core.errors import DataError
from sllc_core.reading.formats import decoding
from sllc_core.reading.formats.arrow_text import PlainNumbers, parse
from sllc_core.reading.formats.decoding import Text
from sllc_core.reading.formats.dialect import LONGEST_LINE, Dialect, Record, guess_dialect, unclosed_quote
from sllc_core.reading.formats.escapes import without_escapes
from sllc_core.reading.formats.furniture import without_furniture
from sllc_core.reading.formats.grid import Cells, Grid, raw_columns
from sllc_core.reading.formats.header import SAMPLE_ROWS, find_top
from sllc_core.reading.formats.irregular import made_regular
from sllc_core.reading.formats.rows import extent
from sllc_core.reading.options import WHITESPACE, ReadOptions


def read_delimited(text: Text, options: ReadOptions, known: frozenset[str]) -> Grid:
    text = without_escapes(text)
    dialect, records, sample_end = _sample(text, options)
    rows = [record.cells for record in records]
    options = replace(options, separator=dialect.separator)
    top = find_top(rows, options, known)
    first_line = records[top.data].line if top.data < len(records) else sample_end
    length = max(top.length, extent(top.names or ()))
    start = text.offset(first_line)
    n_lines = _count_rows(text, start, top.width)
    is_large = len(text.content) > decoding.LARGE
    plain = PlainNumbers.among(rows[top.data :], length, options.decimal) if is_large else PlainNumbers()
    columns, notices = _parse_regular(text, start, dialect, length, n_lines, plain), list[str]()
    if columns is None:
        regular, notices = made_regular(text.plain(), first_line, dialect, top.width, length)
        empty = [pa.array([], pa.string())] * length
        columns = (
            parse(pa.py_buffer(regular), Dialect(",", multiline=True), length, plain) if regular else empty
        )
    names = top.names and (top.names + [""] * length)[:length]
    columns, skips = without_furniture(names, columns)
    guesses = replace(
        options,
        header=names is not None,
        skip_rows=records[top.start].line,
        decimal=options.decimal or plain.decimal,
    )
    return Grid(raw_columns(names, columns), guesses, (*top.notices, *notices, *skips))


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
    records = list(dialect.records(lines, skipped, whole=False))
    if len(records) < min(3, len(lines)):
        raise unclosed_quote(skipped + len(records))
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


def _count_rows(text: Text, start: int, width: int) -> int:
    n_lines = text.count_lines(start)
    if n_lines > limits.MAX_ROWS or n_lines * width > limits.MAX_CELLS or width > limits.MAX_COLUMNS:
        limits.check_shape(text.count_filled_lines(start), width)
    return n_lines


def _parse_regular(
    text: Text, start: int, dialect: Dialect, length: int, n_lines: int, plain: PlainNumbers
) -> list[Cells] | None:
    if dialect.separator == WHITESPACE:
        return None
    try:
        columns = parse(pa.py_buffer(text.content)[start:], dialect, length, plain)
    except pa.ArrowInvalid:
        return None
    if text.content.find(dialect.quote.encode(), start) < 0:
        return columns
    # A stray quotation mark swallows lines, and Arrow does not see one that follows a space.
    last_line = text.content[text.content.rfind(b"\n", 0, -1) + 1 :]
    for cells in (cells for cells in columns if pa.types.is_string(cells.type)):
        spaced = cells.filter(pc.starts_with(cells, " "))
        if pc.any(pc.starts_with(pc.ascii_ltrim_whitespace(spaced), dialect.quote)).as_py():
            return None
        if len(cells) != n_lines and pc.any(pc.match_substring(cells, "\n")).as_py():
            return None
    return None if last_line.count(dialect.quote.encode()) % 2 else columns

"""CSV, TSV and whitespace-separated text.

The dialect and the header are found on a sample. Arrow parses a regular file directly; any other is first
rewritten as regular CSV, line by line.
"""

import csv
import io
import re
from contextlib import suppress
from dataclasses import replace

import pyarrow as pa

from sllc_core.data import limits
from sllc_core.data.notation import is_quantity
from sllc_core.data.options import WHITESPACE, ReadOptions
from sllc_core.data.readers.decoding import Text
from sllc_core.data.readers.dialect import Dialect, Record, guess_dialect, unclosed_quote
from sllc_core.data.readers.furniture import without_furniture
from sllc_core.data.readers.grid import Cells, Grid, raw_columns
from sllc_core.data.readers.header import SAMPLE_ROWS, extent, filled, find_top, is_comment
from sllc_core.data.wording import counted, quoted
from sllc_core.errors import DataError


def read_delimited(text: Text, options: ReadOptions, known: frozenset[str]) -> Grid:
    skipped = options.skip_rows or 0
    lines = text.lines(SAMPLE_ROWS, text.offset(skipped))
    limits.check_shape(1, max(max(map(lines[-1].count, ",;\t")), 1) // 2)
    dialect = guess_dialect(lines, options.separator)
    records = list(dialect.records(lines, skipped, whole=False))
    if len(records) < min(3, len(lines)):
        raise unclosed_quote(skipped + len(records))
    rows = [record.cells for record in records]
    options = replace(options, separator=dialect.separator)
    top = find_top(rows, options, known)
    first_line = records[top.data].line if top.data < len(records) else skipped + len(lines)
    length = max(top.length, extent(top.names or ()))
    start = text.offset(first_line)
    n_lines = _count_rows(text, start, top.width)
    columns, notices = _parse_regular(text, start, dialect, length, n_lines), list[str]()
    if columns is None:
        columns, notices = _parse_irregular(text, first_line, dialect, top.width, length)
    names = top.names and (top.names + [""] * length)[:length]
    columns, skips = without_furniture(names, columns)
    guesses = replace(options, header=names is not None, skip_rows=records[top.start].line)
    return Grid(raw_columns(names, columns), guesses, (*top.notices, *notices, *skips))


def _count_rows(text: Text, start: int, width: int) -> int:
    n_lines = text.count_lines(start)
    if n_lines > limits.MAX_ROWS or n_lines * width > limits.MAX_CELLS or width > limits.MAX_COLUMNS:
        limits.check_shape(text.count_filled_lines(start), width)
    return n_lines


def _parse_regular(text: Text, start: int, dialect: Dialect, length: int, n_lines: int) -> list[Cells] | None:
    has_quotes = text.content.find(dialect.quote.encode(), start) >= 0
    spaced_quotes = has_quotes and f"{dialect.separator} {dialect.quote}".encode() in text.content
    if dialect.separator == WHITESPACE or spaced_quotes:
        return None
    with suppress(pa.ArrowInvalid):
        columns = _parse(pa.py_buffer(text.content)[start:], dialect, length, multiline=has_quotes)
        # A stray quotation mark swallows lines, so cells of several lines get a closer look.
        if not has_quotes or (
            len(columns[0]) == n_lines and text.content.count(dialect.quote.encode()) % 2 == 0
        ):
            return columns
    return None


def _parse_irregular(
    text: Text, first_line: int, dialect: Dialect, width: int, length: int
) -> tuple[list[Cells], list[str]]:
    stream = io.BytesIO(text.content)
    stream.seek(text.offset(first_line))
    regular = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="")
    writer = csv.writer(regular)
    notes: list[Record] = []
    comments, last_line = 0, text.count_lines() - 1
    for record in dialect.records((line.decode().removesuffix("\n") for line in stream), first_line):
        cells = record.cells
        if len(cells) != length or dialect.separator == WHITESPACE or not cells[0]:
            if not filled(cells) or re.fullmatch(r"[-=_+*| ]{3,}|```", "".join(cells).strip()):
                continue
            if is_comment(cells):
                comments += 1
                continue
            if len(cells) < width or extent(cells) > length:
                if not _may_be_note(record, notes) or (len(cells) == 1 and _is_cut(text, record, last_line)):
                    raise _ragged(record, width, last_line)
                notes.append(record)
                continue
            cells = (cells + [""] * length)[:length]
        if notes:
            raise _ragged(notes[0], width, last_line)
        _check_for_swallowed_rows(record, dialect, width)
        writer.writerow(cells)
    regular.flush()
    notices = [f"Skipped a note below the table: {quoted(' '.join(note.cells))}." for note in notes]
    notices += [f"Skipped {counted(comments, 'comment line')}."] * bool(comments)
    content = regular.detach().getvalue()
    if not content:
        return [pa.array([], pa.string())] * length, notices
    return _parse(pa.py_buffer(content), Dialect(","), length, multiline=True), notices


def _may_be_note(record: Record, earlier: list[Record]) -> bool:
    """Whether a line of the wrong length is words that may follow the table."""
    numbers = sum(map(is_quantity, record.cells))
    return len(earlier) < 10 and not is_quantity(record.cells[0]) and numbers < len(record.cells) / 3


def _is_cut(text: Text, record: Record, last_line: int) -> bool:
    return record.line == last_line and not text.content.endswith(b"\n") and " " not in record.cells[0]


def _check_for_swallowed_rows(record: Record, dialect: Dialect, width: int) -> None:
    if width > 1 and dialect.separator != WHITESPACE and "\n" in "".join(record.cells):
        for cell in record.cells:
            if 0 < cell.count("\n") * (width - 1) <= cell.count(dialect.separator) and re.search(r"\d", cell):
                raise unclosed_quote(record.line)


def _ragged(record: Record, width: int, last_line: int) -> DataError:
    found = f"Line {record.line + 1:,} has {counted(len(record.cells), 'cell')} where the table has {width}."
    if len(record.cells) > width:
        return DataError(f"{found} Put quotation marks round cells that contain the separator.")
    if record.line == last_line:
        return DataError(f"{found} The file looks truncated: copy it again, or remove that line.")
    return DataError(f"{found} Complete or remove that line; a missing value still needs its separator.")


def _parse(content: pa.Buffer, dialect: Dialect, length: int, *, multiline: bool) -> list[Cells]:
    from pyarrow import csv as arrow_csv

    names = [str(at) for at in range(length)]
    table = arrow_csv.read_csv(
        pa.BufferReader(content),
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=max(2**20, 4096 * length)),
        arrow_csv.ParseOptions(
            delimiter=dialect.separator, quote_char=dialect.quote, newlines_in_values=multiline
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    chunked = table.columns[::-1]
    del table
    return [chunked.pop().combine_chunks() for _ in names]

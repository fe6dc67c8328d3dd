"""Delimited text with uneven lines: rewritten where the meaning is clear, or else refused by line."""

import csv
import io
import re

from sllc_core.errors import DataError
from sllc_core.messages import counted, quoted
from sllc_core.reading.formats.decoding import Text
from sllc_core.reading.formats.dialect import Dialect, Record, unclosed_quote
from sllc_core.reading.formats.furniture import opens_note
from sllc_core.reading.formats.rows import extent, filled, is_comment
from sllc_core.reading.notation import is_missing, is_quantity
from sllc_core.reading.options import WHITESPACE


def made_regular(
    text: Text, first_line: int, dialect: Dialect, width: int, length: int
) -> tuple[bytes, list[str]]:
    """Plain CSV in which every row has `length` cells, and notices of what was skipped."""
    stream = io.BytesIO(text.content)
    stream.seek(text.offset(first_line))
    buffer = io.BytesIO()
    regular = io.TextIOWrapper(buffer, encoding="utf-8", newline="")
    writer = csv.writer(regular)
    notes: list[Record] = []
    comments, last_line, last_row = 0, text.count_lines() - 1, Record(first_line, [""])
    for record in dialect.records((line.decode().removesuffix("\n") for line in stream), first_line):
        cells = record.cells
        if len(cells) != length or dialect.separator == WHITESPACE or not cells[0]:
            if not filled(cells) or re.fullmatch(r"[-=_+*| ]{3,}|```", "".join(cells).strip()):
                continue
            if is_comment(cells):
                comments += 1
                continue
            if len(cells) < width or extent(cells) > length:
                is_cut = len(cells) == 1 and _is_cut(text, record, last_line)
                if is_cut or len(notes) >= 10 or not _may_be_note(record, last_row):
                    raise _ragged(record, width, last_line)
                notes.append(record)
                continue
            cells = (cells + [""] * length)[:length]
        if notes:
            raise _ragged(notes[0], width, last_line)
        _check_for_swallowed_rows(record, dialect, width)
        writer.writerow(cells)
        last_row = record
    regular.flush()
    notices = [f"Skipped a note below the table: {quoted(' '.join(note.cells))}." for note in notes]
    notices += [f"Skipped {counted(comments, 'comment line')}."] * bool(comments)
    return buffer.getvalue(), notices


def _may_be_note(record: Record, last_row: Record) -> bool:
    """Whether a line of the wrong length is words that may follow the table."""
    first = record.cells[0]
    if is_quantity(first):
        return False
    words_below_numbers = is_quantity(last_row.cells[0]) and first[:1].isalpha() and not is_missing(first)
    few_numbers = sum(map(is_quantity, record.cells)) < len(record.cells) / 3
    return few_numbers or words_below_numbers or opens_note(first)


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

"""CSV, TSV and whitespace-separated text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.compute as pc

from sllc_core.datasets import limits
from sllc_core.errors import DataError
from sllc_core.messages import counted, quoted
from sllc_core.reading.cells import Cells, Grid, raw_columns
from sllc_core.reading.options import SEPARATORS, WHITESPACE, ReadOptions
from sllc_core.reading.rows import (
    SAMPLE_ROWS,
    Row,
    body_of,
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
    is_date,
    is_missing,
    is_quantity,
    readings,
)

LONGEST_LINE = 2**21
_END = "\uffff"

_EVIDENCE = re.compile(rb'\\"(?:[^",;|\s]| [a-z]|"(?:[,;|\t\r\n]|\Z))')
"""The cell goes on after the mark, or ends one mark later. A path that ends in a backslash does neither."""
_DOUBLED = re.compile(rb'[^\\,;|\s"]""[^,;|\s"]')
_CELL = re.compile(
    rb'(?:^|(?<=[,;|\s]))"(?P<quoted>(?:[^"\\]++|\\.)*+)"|(?P<escape>\\["\\])',
    re.DOTALL,
)
_ESCAPE = re.compile(rb'\\(["\\])')

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,8}")
_RETRIES = 2
_MISSING = in_usual_cases(MISSING)


@dataclass(frozen=True)
class Record:
    line: int
    """The number of lines before it."""
    cells: list[str]


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    multiline: bool = False
    """Whether cells are expected to hold line ends."""

    def records(self, lines: Iterable[str], first_line: int = 0, *, whole: bool = True) -> Iterator[Record]:
        """If `lines` is not the `whole` rest of the file, a last record that is cut off is passed over."""
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
        reader = csv.reader(
            self._prepared(lines), delimiter=self.separator, quotechar=self.quote, skipinitialspace=True
        )
        line = first_line
        try:
            for cells in reader:
                if cells == [_END]:
                    return
                if cells and _END in cells[-1]:
                    break
                yield Record(line, cells)
                line = first_line + reader.line_num
        except csv.Error:
            pass
        if whole:
            raise unclosed_quote(line)

    def _prepared(self, lines: Iterable[str]) -> Iterator[str]:
        for line in lines:
            yield (line.replace("\t", " ").strip() if self.separator == WHITESPACE else line) + "\n"
        yield _END


@dataclass(frozen=True)
class PlainNumbers:
    """Columns whose spelling does not matter, so that a large file can skip holding them as text."""

    places: frozenset[int] = frozenset()
    decimal: str | None = None

    @classmethod
    def among(cls, rows: Sequence[Row], length: int, decimal: str | None) -> "PlainNumbers":
        columns = [
            {row[at].strip() for row in rows[:100] if len(row) == length} - _MISSING for at in range(length)
        ]
        decimal = decimal or evident_decimal([text for cells in columns[:200] for text in sorted(cells)[:10]])
        fraction = re.compile(rf"-?[0-9]{{1,9}}([{decimal or '.'}][0-9]+)?([eE][+-]?[0-9]+)?")

        def is_plain(cells: set[str]) -> bool:
            if all(map(_WHOLE.fullmatch, cells)):
                return bool(cells)
            return decimal is not None and len(cells) > 10 and all(map(fraction.fullmatch, cells))

        return cls(frozenset(at for at, cells in enumerate(columns) if is_plain(cells)), decimal)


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
    is_large = text.is_large
    plain = PlainNumbers.among(rows[top.data :], length, options.decimal) if is_large else PlainNumbers()
    columns, notices = _parse_regular(text, start, dialect, length, n_lines, plain), list[str]()
    if columns is None:
        regular, notices = made_regular(text.plain(), first_line, dialect, top.width, length)
        empty = [pa.array([], pa.string())] * length
        columns = (
            parse(pa.py_buffer(regular), Dialect(",", multiline=True), length, plain) if regular else empty
        )
    names = top.names and (top.names + [""] * length)[:length]
    columns, skips = only_data_rows(names, columns)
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


def unclosed_quote(line: int) -> DataError:
    return DataError(
        f"A quotation mark opened on line {line + 1:,} is not closed where its cell ends. "
        "Close or remove it, and check that the file is not truncated."
    )


def guess_dialect(lines: Sequence[str], separator: str | None) -> Dialect:
    if separator is None and (declared := re.fullmatch(r'"?sep=([\t -~])"?\W*', lines[0], re.IGNORECASE)):
        separator = declared[1]
    sample = "\n".join(lines)
    single = '"' not in sample and re.search(r"(?m)(^|[,;\t| ])'[^'\n]*'($|[,;\t| ])", sample)
    quote = "'" if single and not re.search(r"(?m)(^|[,;\t|])'[^'\n]*$", sample) else '"'
    if separator is not None:
        return Dialect(separator, quote)
    present = sample + (WHITESPACE if "\t" in sample else "")
    scores = {mark: _score(Dialect(mark, quote), lines) for mark in SEPARATORS.values() if mark in present}
    usable = [mark for mark, score in scores.items() if score > 0]
    return Dialect(max(usable, key=scores.__getitem__, default=","), quote)


def _score(dialect: Dialect, lines: Sequence[str]) -> float:
    rows = [record.cells for record in dialect.records(lines, whole=False) if "".join(record.cells).strip()]
    body = body_of(rows)
    if not body:
        return 0.0
    width = Counter(map(len, body)).most_common(1)[0][0]
    cells = [cell.strip() for row in body[:10] for cell in row[:40]]
    if width < 2 or not any(filled(row) > 1 for row in rows):
        return 0.0
    evenness = sum(len(row) == width for row in rows) / len(lines)
    return evenness * sum(map(_cleanness, cells)) / len(cells)


def _cleanness(cell: str) -> float:
    if readings(cell) or is_date(cell):
        return 1.0
    if re.search(r'[,;\t|"]', cell):
        return 0.6 if re.search(r"[^\W\d], [^\W\d]", cell) else 0.2
    return 0.7 if " " in cell else 1.0


def without_escapes(text: Text) -> Text:
    """The text as standard CSV. Other backslashes stay as they are."""
    first = text.content.find(b"\\")
    if first < 0 or not (found := _EVIDENCE.search(text.content, first)):
        return text
    if _DOUBLED.search(text.content, max(0, found.start() - 2**16), found.end() + 2**16):
        return text
    return replace(text, content=_CELL.sub(_standard, text.content))


def _standard(match: re.Match[bytes]) -> bytes:
    if match["escape"]:
        # Outside quotation marks a mark is an ordinary character, unless it would open the cell.
        opens_cell = match.string[match.start() - 1 : match.start()] in b",;|\t\r\n"
        return b'""""' if opens_cell and match[0] == b'\\"' else match[0][1:]
    if b"\\" not in match[0]:
        return match[0]
    return b'"' + _ESCAPE.sub(lambda escape: escape[1].replace(b'"', b'""'), match["quoted"]) + b'"'


def parse(
    content: pa.Buffer, dialect: Dialect, length: int, plain: PlainNumbers | None = None
) -> list[Cells]:
    """Raises `ArrowInvalid` if a row has another length. A plain column with a stray cell is read as text."""
    plain = plain or PlainNumbers()
    places = plain.places
    for _ in range(_RETRIES if places else 0):
        try:
            return _parse(content, dialect, length, PlainNumbers(places, plain.decimal))
        except pa.ArrowInvalid as error:
            if not (culprit := re.match(r"In CSV column #(\d+)", str(error))):
                raise
            places -= {int(culprit[1])}
    return _parse(content, dialect, length, PlainNumbers())


def _parse(content: pa.Buffer, dialect: Dialect, length: int, plain: PlainNumbers) -> list[Cells]:
    from pyarrow import csv

    types = {str(at): pa.float64() if at in plain.places else pa.string() for at in range(length)}
    columns = csv.read_csv(
        pa.BufferReader(content),
        csv.ReadOptions(column_names=list(types), block_size=max(2**22, 1024 * length)),
        csv.ParseOptions(
            delimiter=dialect.separator, quote_char=dialect.quote, newlines_in_values=dialect.multiline
        ),
        csv.ConvertOptions(
            column_types=types,
            check_utf8=False,
            null_values=sorted(_MISSING),
            decimal_point=plain.decimal or ".",
        ),
    ).columns[::-1]
    # Each column's pieces are released as soon as it is joined.
    return [columns.pop().combine_chunks() for _ in types]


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

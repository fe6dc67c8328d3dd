"""xlsx, xls and ods workbooks, through calamine."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any, TypeAlias
from xml.etree import ElementTree

import pyarrow as pa

from sllc_core.datasets import limits
from sllc_core.datasets.names import find_name
from sllc_core.errors import DataError
from sllc_core.messages import named, quoted
from sllc_core.reading.cells import PREVIEW_ROWS, Grid, cell_text, raw_columns
from sllc_core.reading.options import ReadOptions
from sllc_core.reading.rows import SAMPLE_ROWS, find_top, only_data_rows
from sllc_core.reading.values import is_date, is_quantity

Block: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
"""Merged cells: the row and column of the first, and of the last."""

HEADING_ROWS = 1_000
"""Titles and headers are not yet told from data, so this many rows are allowed for them."""
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]{1,7})(\d{1,12})["'][^>]*(?<!/)>""")
_XLSX_VALUE = re.compile(rb"<(?:\w+:)?c(\s[^>]*)(?<!/)>")
_ATTRIBUTE = re.compile(rb"""(\w+)=["']([^"']*)""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)([\s/][^>]*)?>")
_ODS_COUNT = re.compile(rb"""number-(rows|columns)-(repeated|spanned)=["'](\d{1,12})""")


def read_spreadsheet(content: bytes, options: ReadOptions, known: frozenset[str]) -> Grid:
    sheets, sheet, cells, blocks, percentages = _load(content, options.sheet)
    skipped = options.skip_rows or 0
    sample = [list(map(cell_text, row)) for row in cells[skipped : skipped + SAMPLE_ROWS]]
    if not any(map(any, sample)):
        raise DataError(
            f"The sheet {quoted(sheet)} is empty. Choose a sheet that holds a table: {named(sheets)}."
        )
    top = find_top(sample, options, known)
    first_lines = tuple("\t".join(map(cell_text, row))[:300] for row in cells[:PREVIEW_ROWS])
    _fill_blocks(cells, blocks, skipped + top.data)
    data = cells[skipped + top.data :]
    columns = [pa.array([cell_text(row[at]) for row in data], pa.string()) for at in range(top.length)]
    columns, kept, skips = only_data_rows(top.names, columns)
    notices = [*top.notices, *skips]
    if options.sheet is None and len(sheets) > 1:
        notices.insert(
            0, f"Read the sheet {quoted(sheet)}, one of {len(sheets)}. Choose another if that is wrong."
        )
    raws = raw_columns(top.names, columns, top.declared, kept + 1)
    return Grid(
        tuple(replace(raw, holds_fractions=raw.number in percentages) for raw in raws),
        replace(
            options,
            sheet=sheet,
            header=top.names is not None,
            skip_rows=skipped + top.start,
            label=options.label or top.label,
        ),
        tuple(notices),
        sheets,
        first_lines,
    )


def _fill_blocks(cells: list[list[Any]], blocks: list[Block], first_row: int) -> None:
    """Give merged cells their block's value. A block that is alone in its row is a note, and stays one."""
    # From the bottom up and only into gaps, because pandas overstates the spans in ods.
    for (top, left), (bottom, right) in sorted(blocks, reverse=True):
        if first_row <= top < len(cells) and any(
            cell != "" for cell in cells[top][:left] + cells[top][left + 1 :]
        ):
            for row in cells[top : bottom + 1]:
                row[left : right + 1] = [
                    cells[top][left] if cell == "" else cell for cell in row[left : right + 1]
                ]


def _load(
    content: bytes, wanted: str | int | None
) -> tuple[tuple[str, ...], str, list[list[Any]], list[Block], set[int]]:
    """The names of the sheets, the one chosen, its cells, those that are merged, and its percent columns."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    try:
        if content.startswith(b"PK"):
            _check_size(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
        if wanted is None:
            name = _guess_sheet(book, names)
        elif (position := find_name(wanted, names)) is not None:
            name = names[position]
        else:
            raise DataError(f"There is no sheet {quoted(wanted)}. Choose among {named(names)}.")
        sheet = book.get_sheet_by_name(name)
        blocks, place = sheet.merged_cell_ranges, book.sheet_names.index(name)
        if blocks is None:
            blocks = _ods_blocks(content, place)
        return names, name, sheet.to_python(skip_empty_area=False), blocks, _percent_columns(content, place)
    except DataError:
        raise
    except BaseException as error:
        # A panic in calamine's Rust code is not an Exception, and its class cannot be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise DataError(
            "The file is truncated, damaged, protected by a password or not a spreadsheet. "
            "Save it again as xlsx or CSV."
        ) from None


def _guess_sheet(book: Any, names: tuple[str, ...]) -> str:
    """The first visible sheet that is large enough and is no description; failing that, one that is."""
    from python_calamine import SheetVisibleEnum

    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    sizes, descriptions = {}, []
    for name in [name for name in names if name not in hidden] or names:
        sheet = book.get_sheet_by_name(name)
        if sheet.width >= 2 and sheet.height >= 20:
            if len(names) == 1 or not _is_description(sheet.to_python(nrows=SAMPLE_ROWS)):
                return name
            descriptions.append(name)
        sizes[name] = sheet.width * sheet.height
    return max(descriptions or sizes, key=sizes.__getitem__)


def _is_description(rows: list[list[Any]]) -> bool:
    """Data is numbers and words that recur. A description is largely words that are said once."""
    counts = Counter(text for row in rows for text in map(cell_text, row[:60]) if text)
    n_numbers = sum(count for text, count in counts.items() if is_quantity(text))
    n_once = sum(count == 1 and not is_quantity(text) and not is_date(text) for text, count in counts.items())
    return n_once > max(n_numbers, counts.total() / 4)


def _check_size(content: bytes) -> None:
    """Measured before loading: a few bytes can describe billions of cells, which calamine would hold."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_bytes(sum(member.file_size for member in archive.infolist()), unpacked=True)
        names = archive.namelist()
        if "content.xml" not in names and not any(name.startswith("xl/") for name in names):
            raise DataError(
                "The file is a zip archive, not a spreadsheet. Unpack it and choose the table inside."
            )
        # Reading each member to its end also proves that its stated size is true.
        for name in names:
            with archive.open(name) as stream:
                (_check_ods if name == "content.xml" else _check_xlsx)(_whole_tags(stream))


def _whole_tags(stream: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while chunk := stream.read(2**22):
        whole, mark, rest = (rest[-(2**16) :] + chunk).rpartition(b">")
        yield whole + mark


def _check(n_rows: int, n_columns: int) -> None:
    if (n_rows - HEADING_ROWS) * n_columns > limits.MAX_CELLS or n_rows > limits.MAX_ROWS + HEADING_ROWS:
        limits.check_shape(n_rows, n_columns)
    limits.check_shape(1, n_columns)


def _check_xlsx(chunks: Iterator[bytes]) -> None:
    n_rows = n_columns = 0
    for chunk in chunks:
        if places := _XLSX_CELL.findall(chunk):
            letters = max({column for column, _ in places}, key=lambda column: (len(column), column))
            n_columns = max(n_columns, _column_number(letters))
            n_rows = max(n_rows, *map(int, {row for _, row in places}))
            _check(n_rows, n_columns)


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**at for at, code in enumerate(reversed(letters)))


def _check_ods(chunks: Iterator[bytes]) -> None:
    widths = Counter[int]()
    for sheet, row, column, *_ in _ods_cells(chunks):
        widths[sheet] = max(widths[sheet], column)
        _check(row, widths[sheet])


def _ods_blocks(content: bytes, wanted: int) -> list[Block]:
    """calamine gives merged cells only for xlsx and xls."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "content.xml" not in archive.namelist():
            return []
        with archive.open("content.xml") as stream:
            return [
                (
                    (row - 1, column - 1),
                    (row + spans.get(b"rows", 1) - 2, column + spans.get(b"columns", 1) - 2),
                )
                for sheet, row, column, spans, *_ in _ods_cells(_whole_tags(stream))
                if sheet == wanted and spans
            ]


def _ods_cells(chunks: Iterator[bytes]) -> Iterator[tuple[int, int, int, dict[bytes, int], int, bytes]]:
    """Each filled cell's sheet from 0, last row and column from 1, spans, repeats and attributes."""
    sheet, row, column = -1, 0, 0
    for chunk in chunks:
        for tag, attributes in _ODS_TAG.findall(chunk):
            counts = _ODS_COUNT.findall(attributes) if b"number-" in attributes else []
            repeat = next((int(count) for _, how, count in counts if how == b"repeated"), 1)
            if tag == b"table":
                sheet, row = sheet + 1, 0
            elif tag == b"table-row":
                row, column = row + repeat, 0
            else:
                column += repeat
                if b"value-type" in attributes:
                    yield (
                        sheet,
                        row,
                        column,
                        {axis: int(n) or 1 for axis, how, n in counts if how == b"spanned"},
                        repeat,
                        attributes,
                    )


def _percent_columns(content: bytes, sheet: int) -> set[int]:
    """Those, from 1, in which most numbers are shown as percentages. calamine gives no cell formats.

    They are not known for xls, nor for an xlsx whose parts have unusual names.
    """
    votes = Counter[int]()
    with suppress(zipfile.BadZipFile, LookupError, ElementTree.ParseError):
        archive = zipfile.ZipFile(io.BytesIO(content))
        numbers = _ods_numbers if "content.xml" in archive.namelist() else _xlsx_numbers
        for column, is_percentage in numbers(archive, sheet):
            votes[column] += 1 if is_percentage else -1
    return set(+votes)


def _ods_numbers(archive: zipfile.ZipFile, wanted: int) -> Iterator[tuple[int, bool]]:
    """Each number's column, and whether it is a percentage. Nothing if the workbook has no percentages."""
    content = archive.read("content.xml")
    if not re.search(rb"value-type=.percentage", content):
        return
    for sheet, _, last, _, repeat, attributes in _ods_cells(_whole_tags(io.BytesIO(content))):
        if sheet == wanted and (kind := re.search(rb"value-type=.(float|percentage)", attributes)):
            yield from ((last - back, kind[1] == b"percentage") for back in range(repeat))


def _xlsx_numbers(archive: zipfile.ZipFile, sheet: int) -> Iterator[tuple[int, bool]]:
    """As `_ods_numbers`, for the first megabytes of the sheet."""

    def elements(part: str, path: str) -> list[dict[str, str]]:
        found = ElementTree.fromstring(archive.read(f"xl/{part}")).iterfind(path)
        return [{key.rpartition("}")[2]: value for key, value in each.items()} for each in found]

    codes = {"9": "0%", "10": "0.00%"}
    codes |= {each["numFmtId"]: each["formatCode"] for each in elements("styles.xml", "{*}numFmts/*")}
    # A quoted or escaped sign is only a suffix, and leaves the number as it is.
    styles = {
        str(at).encode()
        for at, style in enumerate(elements("styles.xml", "{*}cellXfs/*"))
        if "%" in re.sub(r'"[^"]*"|[\\_*].', "", codes.get(style.get("numFmtId", ""), ""))
    }
    if not styles:
        return
    targets = {each["Id"]: each["Target"] for each in elements("_rels/workbook.xml.rels", "*")}
    target = targets[elements("workbook.xml", "{*}sheets/*")[sheet]["id"]]
    with archive.open(target[1:] if target.startswith("/") else f"xl/{target}") as stream:
        for tag in _XLSX_VALUE.findall(next(_whole_tags(stream), b"")):
            cell = dict(_ATTRIBUTE.findall(tag))
            if cell.get(b"t", b"n") == b"n":
                yield _column_number(cell[b"r"].rstrip(b"0123456789")), cell.get(b"s", b"0") in styles

"""xlsx, xls and ods workbooks, through calamine."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

import pyarrow as pa

from sllc_core.datasets import limits
from sllc_core.datasets.names import find_name
from sllc_core.errors import DataError
from sllc_core.messages import named, quoted
from sllc_core.reading.cells import PREVIEW_ROWS, Grid, raw_columns
from sllc_core.reading.options import ReadOptions
from sllc_core.reading.rows import SAMPLE_ROWS, find_top, only_data_rows

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")

HEADING_ROWS = 1_000
"""Titles and headers are not yet told from data, so this many rows are allowed for them."""
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]{1,7})(\d{1,12})["'][^>]*(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)([\s/][^>]*)?>")
_ODS_REPEAT = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,12})""")


def read_spreadsheet(content: bytes, options: ReadOptions, known: frozenset[str]) -> Grid:
    sheets, sheet, cells = _load(content, options.sheet)
    skipped = options.skip_rows or 0
    sample = [list(map(_text, row)) for row in cells[skipped : skipped + SAMPLE_ROWS]]
    if not any(map(any, sample)):
        raise DataError(
            f"The sheet {quoted(sheet)} is empty. Choose a sheet that holds a table: {named(sheets)}."
        )
    top = find_top(sample, options, known)
    data = cells[skipped + top.data :]
    columns = [pa.array([_text(row[at]) for row in data], pa.string()) for at in range(top.length)]
    columns, skips = only_data_rows(top.names, columns)
    notices = [*top.notices, *skips]
    if options.sheet is None and len(sheets) > 1:
        notices.insert(
            0, f"Read the sheet {quoted(sheet)}, one of {len(sheets)}. Choose another if that is wrong."
        )
    return Grid(
        raw_columns(top.names, columns),
        replace(options, sheet=sheet, header=top.names is not None, skip_rows=skipped + top.start),
        tuple(notices),
        sheets,
        tuple("\t".join(map(_text, row))[:300] for row in cells[:PREVIEW_ROWS]),
    )


def _load(content: bytes, wanted: str | int | None) -> tuple[tuple[str, ...], str, list[list[Any]]]:
    """The names of the sheets, the one chosen, and its cells."""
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
        return names, name, book.get_sheet_by_name(name).to_python(skip_empty_area=False)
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
    """The first visible sheet that is large enough to learn from, or else the largest."""
    from python_calamine import SheetVisibleEnum

    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    sizes = {}
    for name in [name for name in names if name not in hidden] or names:
        sheet = book.get_sheet_by_name(name)
        if sheet.width >= 2 and sheet.height >= 20:
            return name
        sizes[name] = sheet.width * sheet.height
    return max(sizes, key=sizes.__getitem__)


def _text(cell: object) -> str:
    """The cell as text. A stored 1.234 becomes “1.2340”, which no decimal mark can turn into thousands."""
    if not isinstance(cell, float):
        return str(cell)
    text = repr(cell).removesuffix(".0")
    return text + "0" if _LIKE_THOUSANDS.fullmatch(text) else text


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
            n_columns = max(n_columns, sum((code - 64) * 26**at for at, code in enumerate(reversed(letters))))
            n_rows = max(n_rows, *map(int, {row for _, row in places}))
            _check(n_rows, n_columns)


def _check_ods(chunks: Iterator[bytes]) -> None:
    row = column = n_columns = 0
    for chunk in chunks:
        for tag, attributes in _ODS_TAG.findall(chunk):
            repeat = (
                int(found[1])
                if b"repeated" in attributes and (found := _ODS_REPEAT.search(attributes))
                else 1
            )
            if tag == b"table":
                row = n_columns = 0
            elif tag == b"table-row":
                row, column = row + repeat, 0
            else:
                column += repeat
                if b"value-type" in attributes:
                    n_columns = max(n_columns, column)
                    _check(row, n_columns)

"""xlsx, xls and ods workbooks, through calamine."""

import io
import re
from dataclasses import replace
from typing import Any

import pyarrow as pa

from sllc_core.datasets.spelling import find_name
from sllc_core.errors import DataError
from sllc_core.messages import named, quoted
from sllc_core.reading.formats.furniture import without_furniture
from sllc_core.reading.formats.grid import PREVIEW_ROWS, Grid, raw_columns
from sllc_core.reading.formats.header import SAMPLE_ROWS, find_top
from sllc_core.reading.formats.workbook_size import check_workbook
from sllc_core.reading.options import ReadOptions

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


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
    columns, skips = without_furniture(top.names, columns)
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
            check_workbook(content)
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

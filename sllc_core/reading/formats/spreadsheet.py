"""xlsx, xls and ods workbooks, through calamine."""

import io
from collections import Counter
from dataclasses import replace
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from sllc_core.datasets import limits
from sllc_core.datasets.names import find_name
from sllc_core.errors import DataError
from sllc_core.messages import named, quoted
from sllc_core.reading.cells import PREVIEW_ROWS, Grid, cell_text
from sllc_core.reading.formats.cell_formats import Block, ods_formats, xlsx_percentages
from sllc_core.reading.formats.workbook_trial import opens_within
from sllc_core.reading.options import ReadOptions
from sllc_core.reading.rows import SAMPLE_ROWS, data_grid, find_table_start
from sllc_core.reading.times import is_date
from sllc_core.reading.values import is_quantity


def read_spreadsheet(content: bytes, options: ReadOptions, known: frozenset[str]) -> Grid:
    sheets, sheet, cells, blocks, percentages = _load(content, options.sheet)
    skipped = options.skip_rows or 0
    sample = [list(map(cell_text, row)) for row in cells[skipped : skipped + SAMPLE_ROWS]]
    if not any(map(any, sample)):
        raise DataError(
            f"The sheet {quoted(sheet)} is empty. Choose a sheet that holds a table: {named(sheets)}."
        )
    top = find_table_start(sample, options, known)
    first_lines = tuple("\t".join(map(cell_text, row))[:300] for row in cells[:PREVIEW_ROWS])
    _fill_blocks(cells, blocks, skipped + top.data)
    data = cells[skipped + top.data :]
    columns = [pa.array([cell_text(row[at]) for row in data], pa.string()) for at in range(top.length)]
    guesses = replace(options, sheet=sheet, skip_rows=skipped + top.start)
    grid = data_grid(top, columns, np.arange(1, len(data) + 1), guesses)
    raws = tuple(replace(raw, holds_fractions=raw.number in percentages) for raw in grid.columns)
    notices = []
    if options.sheet is None and len(sheets) > 1:
        notices = [f"Read the sheet {quoted(sheet)}, one of {len(sheets)}. Choose another if that is wrong."]
    return Grid(raws, grid.guesses, (*notices, *grid.notices), sheets, first_lines)


def _fill_blocks(cells: list[list[Any]], blocks: list[Block], first_row: int) -> None:
    """Give merged cells their block's value. A block that is alone in its row is a note, and stays one."""
    copied = 0
    # From the bottom up and only into gaps, because pandas overstates the spans in ods.
    for (top, left), (bottom, right) in sorted(blocks, reverse=True):
        if first_row <= top < len(cells) and any(
            cell != "" for cell in cells[top][:left] + cells[top][left + 1 :]
        ):
            for row in cells[top : bottom + 1]:
                block = row[left : right + 1]
                copied += sum(len(str(cells[top][left])) for cell in block if cell == "")
                limits.check_bytes(copied, unpacked=True)
                row[left : right + 1] = [cells[top][left] if cell == "" else cell for cell in block]


def _load(
    content: bytes, wanted: str | int | None
) -> tuple[tuple[str, ...], str, list[list[Any]], list[Block], set[int]]:
    """The names of the sheets, the one chosen, its cells, those that are merged, and its percent columns."""
    try:
        archive = _checked_archive(content) if content.startswith(b"PK") else None
        ods = ods_formats(archive) if archive and "content.xml" in archive.namelist() else None
        _check_opened_size(content, _unpacked_size(archive) if archive else len(content))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
        if wanted is None:
            name = _guess_sheet(book, names)
        elif (position := find_name(wanted, names)) is not None:
            name = names[position]
        else:
            raise DataError(f"There is no sheet {quoted(wanted)}. Choose among {named(names)}.")
        sheet, place = book.get_sheet_by_name(name, load_merged_cells=not ods), book.sheet_names.index(name)
        # calamine limits the cells from the first that is filled, and the margins are about to be added.
        limits.check_shape(*(last + 1 for last in sheet.end or (0, 0)))
        if ods:
            blocks, percentages = ods[place]
        else:
            blocks = sheet.merged_cell_ranges
            percentages = xlsx_percentages(archive, place) if archive else set()
        return names, name, sheet.to_python(skip_empty_area=False), blocks, percentages
    except DataError:
        raise
    except BaseException as error:
        # A panic in calamine's Rust code is not an Exception, and its class cannot be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        if "Cell limit" in str(error):  # calamine's limit is the same as ours, and has no class of its own
            raise DataError(
                f"A sheet is over the limit of {limits.MAX_CELLS:,} cells. Keep fewer rows or columns, "
                "and delete any cell that lies far outside the table."
            ) from None
        raise DataError(
            "The file is truncated, damaged, protected by a password or not a spreadsheet. "
            "Save it again as xlsx or CSV."
        ) from None


def _check_opened_size(content: bytes, unpacked: int) -> None:
    memory = limits.MAX_WORKBOOK_MEMORY + 10 * unpacked
    if not opens_within(content, limits.MAX_BYTES, memory):
        raise DataError(
            f"Once opened, a sheet is over the limit of {limits.MAX_BYTES / 2**20:.0f} MB of text or "
            f"{memory / 2**20:,.0f} MB of memory. Delete any long text that many cells repeat, "
            "and any cell that lies far outside the table."
        )


def _unpacked_size(archive: ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


def _guess_sheet(book: CalamineWorkbook, names: tuple[str, ...]) -> str:
    """The first visible sheet that is large enough and is no description; failing that, one that is."""
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    sizes, descriptions = {}, []
    if len(visible := [name for name in names if name not in hidden] or names) == 1:
        return visible[0]
    for name in visible:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.width >= 2 and sheet.height >= 20:
            if not _is_description(sheet.to_python(nrows=SAMPLE_ROWS)):
                return name
            descriptions.append(name)
        sizes[name] = sheet.width * sheet.height
    return max(descriptions or sizes, key=sizes.__getitem__)


def _is_description(rows: list[list[Any]]) -> bool:
    """Whether a sheet is largely words said once, where data is numbers and words that recur."""
    counts = Counter(text for row in rows for text in map(cell_text, row[:60]) if text)
    n_numbers = sum(count for text, count in counts.items() if is_quantity(text))
    n_once = sum(count == 1 and not is_quantity(text) and not is_date(text) for text, count in counts.items())
    return n_once > max(n_numbers, counts.total() / 4)


def _checked_archive(content: bytes) -> ZipFile:
    """Open a zipped workbook, or refuse it as too large or as some other archive."""
    archive = ZipFile(io.BytesIO(content))
    limits.check_bytes(_unpacked_size(archive), unpacked=True)
    if not any(name == "content.xml" or name.startswith("xl/") for name in archive.namelist()):
        raise DataError(
            "The file is a zip archive, not a spreadsheet. Unpack it and choose the table inside."
        )
    if damaged := archive.testzip():  # which also proves that the stated sizes are true
        raise BadZipFile(damaged)
    return archive

"""The size of an xlsx or ods workbook, measured before it is loaded.

A few bytes can describe a sheet of billions of cells, which the loader would try to hold in memory.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO

from sllc_core.datasets import limits
from sllc_core.errors import DataError

HEADING_ROWS = 1_000
"""Titles and headers are not yet told from data, so this many rows are allowed for them."""
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]{1,7})(\d{1,12})["'][^>]*(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)([\s/][^>]*)?>")
_ODS_REPEAT = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,12})""")


def check_workbook(content: bytes) -> None:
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

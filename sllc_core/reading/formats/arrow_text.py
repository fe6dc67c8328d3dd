"""Regular delimited text to columns, through Arrow's parser."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from sllc_core.reading.formats.dialect import Dialect
from sllc_core.reading.formats.grid import Cells
from sllc_core.reading.formats.rows import Row
from sllc_core.reading.notation import MISSING, spellings
from sllc_core.reading.numeric import evident_decimal

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,8}")
_RETRIES = 2


@dataclass(frozen=True)
class PlainNumbers:
    """Columns whose spelling does not matter, so that a large file can skip holding them as text."""

    places: frozenset[int] = frozenset()
    decimal: str | None = None

    @classmethod
    def among(cls, rows: Sequence[Row], length: int, decimal: str | None) -> "PlainNumbers":
        columns = [
            {row[at].strip() for row in rows[:100] if len(row) == length} - spellings(MISSING)
            for at in range(length)
        ]
        decimal = decimal or evident_decimal([text for cells in columns[:200] for text in sorted(cells)[:10]])
        fraction = re.compile(rf"-?[0-9]{{1,9}}([{decimal or '.'}][0-9]+)?([eE][+-]?[0-9]+)?")

        def is_plain(cells: set[str]) -> bool:
            if all(map(_WHOLE.fullmatch, cells)):
                return bool(cells)
            return decimal is not None and len(cells) > 10 and all(map(fraction.fullmatch, cells))

        return cls(frozenset(at for at, cells in enumerate(columns) if is_plain(cells)), decimal)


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
            null_values=sorted(spellings(MISSING)),
            decimal_point=plain.decimal or ".",
        ),
    ).columns[::-1]
    # Each column's pieces are released as soon as it is joined.
    return [columns.pop().combine_chunks() for _ in types]

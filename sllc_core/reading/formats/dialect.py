"""How a text file separates and quotes its cells.

Each candidate is scored by how evenly it divides the lines and by how clean the resulting cells look, so that
“1,5;2,5” is two numbers and not three scraps.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sllc_core.errors import DataError
from sllc_core.reading.formats.rows import body_of, filled
from sllc_core.reading.notation import is_date, readings
from sllc_core.reading.options import SEPARATORS, WHITESPACE

LONGEST_LINE = 2**21
_END = "\uffff"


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

"""How a text file separates and quotes its cells, judged on a sample of its lines.

Each candidate is scored by how evenly it divides the lines and by how clean the resulting cells look, so that
“1,5;2,5” is two numbers and not three scraps.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import NamedTuple

from sllc_core.datasets import limits
from sllc_core.reading.options import SEPARATORS, WHITESPACE
from sllc_core.reading.rows import count_filled, sample_data_rows
from sllc_core.reading.text import Text
from sllc_core.reading.times import is_date
from sllc_core.reading.values import common_unit, parse_number

_ESCAPED_QUOTE = re.compile(rb'\\"(?:[^",;|\s]| [a-z]|"(?:[,;|\t\r\n]|\Z))')
"""The cell goes on after the mark, or ends one mark later. A path that ends in a backslash does neither."""
_DOUBLED_QUOTE = re.compile(rb'[^\\,;|\s"]""[^,;|\s"]')
_BARE_QUOTE = re.compile(rb'"(?<![^\t\n]")(?!(?:[^"\t\n]|"")*+" *(?![^\t\r\n]))[^\t\r\n]*+')
"""A cell between tabs that opens with a quotation mark and is not closed by one."""
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)" *')
_SPACED_NUMBERS = re.compile(r"[-+]?[\d.]+\s+[-+]?[\d.]+(\s|$)")
_NUMBER_AND_WORD = re.compile(r"([-+]?[\d.,]+) +(\S+) *|(\S+) +([-+]?\d*[.,]\d+) *")


class Record(NamedTuple):
    line: int
    """The number of lines before it."""
    cells: list[str]
    is_closed: bool = True
    """False if the text ends within its last cell's quotation marks."""


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str | None = '"'
    """None for TSV in which a quotation mark may be an ordinary character."""
    escape: str | None = None

    def records(self, lines: Iterable[str], first_line: int = 0) -> Iterator[Record]:
        """Parse lines that have no line ends."""
        is_closed = True

        def source() -> Iterator[str]:
            nonlocal is_closed
            for line in lines:
                if self.separator == WHITESPACE:
                    line = line.replace("\t", " ").strip(" ")
                if self.escape:  # csv would drop every backslash, and turn MySQL's missing cell \N into N
                    line = re.sub(r'\\(["\\])?', lambda found: found[0] if found[1] else r"\\", line)
                yield line + "\n"
            is_closed = False

        csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_BYTES))
        reader = csv.reader(
            source(),
            delimiter=self.separator,
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar=self.escape,
            skipinitialspace=True,
        )
        line = first_line
        for cells in reader:
            yield Record(line, cells if self.quote else list(map(_unquoted, cells)), is_closed)
            line = first_line + reader.line_num

    def split(self, lines: Iterable[str], first_line: int = 0) -> list[Record]:
        """Parse a sample, without a last record that is cut off."""
        return [record for record in self.records(lines, first_line) if record.is_closed]


def _unquoted(cell: str) -> str:
    return found[1].replace('""', '"') if (found := _QUOTED_CELL.fullmatch(cell)) else cell


def guess_dialect(text: Text, lines: Sequence[str], separator: str | None) -> Dialect:
    """Guess the quoting from the whole text, and the separator, unless it is given, from some `lines`."""
    if separator is None and (declared := re.fullmatch(r'"?sep=([\t -~])"?\W*', lines[0], re.IGNORECASE)):
        separator = declared[1]
    if _escapes_quotes(text.content):
        return _with_separator(Dialect(",", escape="\\"), lines, separator)
    if _has_bare_quotes(text.content, lines):
        bare = _with_separator(Dialect(",", None), [line.replace('"', "") for line in lines], separator)
        if bare.separator == "\t":
            return bare
    sample = "\n".join(lines)
    single = '"' not in sample and re.search(r"(?m)(^|[,;\t| ])'[^'\n]*'($|[,;\t| ])", sample)
    quote = "'" if single and not re.search(r"(?m)(^|[,;\t|])'[^'\n]*$", sample) else '"'
    return _with_separator(Dialect(",", quote), lines, separator)


def _escapes_quotes(content: bytes) -> bool:
    """Whether quotation marks within cells follow a backslash, and are not doubled."""
    if (first := content.find(b"\\")) < 0 or not (found := _ESCAPED_QUOTE.search(content, first)):
        return False
    return not _DOUBLED_QUOTE.search(content, max(0, found.start() - 2**16), found.end() + 2**16)


def _has_bare_quotes(content: bytes, lines: Sequence[str]) -> bool:
    """Whether a cell opens a quotation that it does not close, while each line has all of its tabs."""
    if b"\t" not in content or not (found := _BARE_QUOTE.search(content)):
        return False
    if found.end() == len(content) and found[0].count(b'"') == 1:
        return False  # the only one may be a quoted cell that is cut short
    start = content.rfind(b"\n", 0, found.start()) + 1
    below = {line.count(b"\t") for line in content[start:].splitlines() if line.strip()}
    return below == {Counter(line.count("\t") for line in lines).most_common(1)[0][0]}


def _with_separator(quoting: Dialect, lines: Sequence[str], separator: str | None) -> Dialect:
    """The dialect with the given separator, or else with the one that scores best."""
    if separator is not None:
        return replace(quoting, separator=separator)
    present = "".join(lines).replace("\t", "\t" + WHITESPACE)
    dialects = {mark: replace(quoting, separator=mark) for mark in SEPARATORS.values() if mark in present}
    scores = {mark: score for mark, dialect in dialects.items() if (score := _score(dialect, lines)) > 0}
    best = max((mark for mark in scores if mark != WHITESPACE), key=scores.__getitem__, default=None)
    if best and WHITESPACE in scores and _spaces_lie_within_cells(dialects[best], lines):
        return dialects[best]
    return replace(quoting, separator=max(scores, key=scores.__getitem__, default=","))


def _spaces_lie_within_cells(dialect: Dialect, lines: Sequence[str]) -> bool:
    """Whether the separator divides the lines as evenly as whitespace does, and leaves numbers whole."""
    mark = dialect.separator
    lines = list(dropwhile(lambda line: mark not in line, lines))
    rows, spaced = (
        [record.cells for record in each.split(lines) if count_filled(record.cells)]
        for each in (dialect, replace(dialect, separator=WHITESPACE))
    )
    if not rows or not spaced:
        return False
    (width, n_even), (n_words, n_even_spaced) = (
        Counter(map(len, each)).most_common(1)[0] for each in (rows, spaced)
    )
    has_margin = not any(row[0].strip() and row[-1].strip() for row in rows)
    if n_even < n_even_spaced or (mark == "\t" and width == n_words and not has_margin):
        return False
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    if mark == "\t" and n_even == n_even_spaced and any(map(_joins_a_word, columns)):
        return False
    cells, words = ([cell for row in sample_data_rows(each)[:10] for cell in row] for each in (rows, spaced))
    joins_numbers = any(_SPACED_NUMBERS.match(cell) and not parse_number(cell) for cell in cells)
    cuts_numbers = mark == "," and all(parse_number(word) for word in words if mark in word)
    return not joins_numbers and not cuts_numbers


def _joins_a_word(cells: Sequence[str]) -> bool:
    """Whether a column is measurements beside various words: “2.5 ash”, but not “2.5 mm” or “2 stars”."""
    pairs = [found for found in map(_NUMBER_AND_WORD.fullmatch, cells) if found]
    is_measured = len({found[1] or found[4] for found in pairs}) > len(cells) / 2
    return is_measured and len({found[2] or found[3] for found in pairs}) > 1 and not common_unit(cells)


def _score(dialect: Dialect, lines: Sequence[str]) -> float:
    rows = [record.cells for record in dialect.split(lines) if "".join(record.cells).strip()]
    body = sample_data_rows(rows)
    if not body:
        return 0.0
    width = Counter(map(len, body)).most_common(1)[0][0]
    cells = [cell.strip() for row in body[:10] for cell in row[:40]]
    if width < 2 or not any(count_filled(row) > 1 for row in rows):
        return 0.0
    evenness = sum(len(row) == width for row in rows) / len(lines)
    return evenness * sum(map(_cleanness, cells)) / len(cells)


def _cleanness(cell: str) -> float:
    if parse_number(cell) or is_date(cell):
        return 1.0
    if re.search(r'[,;\t|"]', cell):
        return 0.6 if re.search(r"[^\W\d], [^\W\d]", cell) else 0.2
    return 0.7 if " " in cell else 1.0

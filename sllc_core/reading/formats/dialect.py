"""How a text file separates and quotes its cells, judged on a sample of its lines.

Each candidate is scored by how evenly it divides the lines and by how clean the resulting cells look, so that
“1,5;2,5” is two numbers and not three scraps.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, dropwhile

from sllc_core.reading.options import SEPARATORS, WHITESPACE
from sllc_core.reading.rows import (
    SAMPLE_ROWS,
    body_of,
    filled,
)
from sllc_core.reading.text import Text
from sllc_core.reading.values import (
    common_unit,
    is_date,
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
_SPACED_NUMBERS = re.compile(r"[-+]?[\d.]+\s+[-+]?[\d.]+(\s|$)")
_NUMBER_AND_WORD = re.compile(r"([-+]?[\d.,]+) +(\S+) *|(\S+) +([-+]?\d*[.,]\d+) *")
_BARE_QUOTE = re.compile(rb'"(?<![^\t\n]")(?!(?:[^"\t\n]|"")*+" *(?![^\t\r\n]))[^\t\r\n]*+')
"""A cell between tabs that opens with a quotation mark and is not closed by one."""
_ESCAPE = re.compile(rb'\\(["\\])')


@dataclass(frozen=True)
class Record:
    line: int
    """The number of lines before it."""
    cells: list[str]


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'

    def split(self, lines: Iterable[str], first_line: int = 0) -> Iterator[Record]:
        """Lines of any length, to be judged. A last record that is cut off is passed over."""
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
        if self.separator == WHITESPACE:
            lines = (line.replace("\t", " ").strip() for line in lines)
        ended = chain((line + "\n" for line in lines), [_END])
        reader = csv.reader(ended, delimiter=self.separator, quotechar=self.quote, skipinitialspace=True)
        line = first_line
        with suppress(csv.Error):
            for cells in reader:
                if cells and _END in cells[-1]:
                    return
                yield Record(line, cells)
                line = first_line + reader.line_num

    @property
    def quoted_cell(self) -> bytes:
        """A pattern for a cell in quotation marks, with any spaces before it. It may be left open."""
        mark, quote = re.escape(self.separator), self.quote
        cell = rf"(?P<cell>{quote}(?:[^{quote}]++|{quote}{quote})*+(?P<closed>{quote})?)"
        return rf"(?<![^{mark}\n]) *+{cell}".encode()

    def without_padding(self, text: Text, start: int) -> memoryview:
        """The text from a byte offset, less the spaces that would hide a quotation mark or pass for cells."""
        body = memoryview(text.content)[start:]
        if self.separator == WHITESPACE:
            # A comment or a rule may have as many words as a row has cells, so its words go too.
            spare = rb"|^ *+(?:(?P<comment>#)(?![\w/?!]+\s).*|[-=_+*| ]{3,}$)|^ +| +$|(?<= ) +"
            spaced = bytes(body).replace(b"\t", b" ").replace(b"\r", b"")
            return memoryview(re.sub(b"(?m)" + self.quoted_cell + spare, rb"\g<cell>\g<comment>", spaced))
        quote = self.quote.encode()
        if text.content.find(quote, start) < 0 or not re.search(b" " + quote, body):
            return body
        return memoryview(re.sub(self.quoted_cell, rb"\g<cell>", bytes(body)))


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
    best = max((mark for mark in usable if mark != WHITESPACE), key=scores.__getitem__, default=None)
    if best and WHITESPACE in usable and _spaces_lie_within_cells(Dialect(best, quote), lines):
        return Dialect(best, quote)
    return Dialect(max(usable, key=scores.__getitem__, default=","), quote)


def _spaces_lie_within_cells(dialect: Dialect, lines: Sequence[str]) -> bool:
    """Whitespace is the last resort: it yields to a separator that is as even, and leaves numbers whole."""
    mark = dialect.separator
    lines = list(dropwhile(lambda line: mark not in line, lines))
    rows, spaced = (
        [record.cells for record in each.split(lines) if filled(record.cells)]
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
    cells, words = ([cell for row in body_of(each)[:10] for cell in row] for each in (rows, spaced))
    joins_numbers = any(_SPACED_NUMBERS.match(cell) and not readings(cell) for cell in cells)
    cuts_numbers = mark == "," and all(readings(word) for word in words if mark in word)
    return not joins_numbers and not cuts_numbers


def _joins_a_word(cells: Sequence[str]) -> bool:
    """Whether a column is measurements beside various words: “2.5 ash”, but not “2.5 mm” or “2 stars”."""
    pairs = [found for found in map(_NUMBER_AND_WORD.fullmatch, cells) if found]
    is_measured = len({found[1] or found[4] for found in pairs}) > len(cells) / 2
    return is_measured and len({found[2] or found[3] for found in pairs}) > 1 and not common_unit(cells)


def _score(dialect: Dialect, lines: Sequence[str]) -> float:
    rows = [record.cells for record in dialect.split(lines) if "".join(record.cells).strip()]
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


def with_standard_quotes(text: Text, separator: str | None) -> Text:
    unescaped = _without_escapes(text)
    return _without_bare_quotes(text, separator) if unescaped is text else unescaped


def _without_bare_quotes(text: Text, separator: str | None) -> Text:
    """The text as standard CSV, if it is TSV that quotes nothing: there, each line has all of its tabs."""
    if b"\t" not in text.content or not (found := _BARE_QUOTE.search(text.content)):
        return text
    if found.end() == len(text.content) and found[0].count(b'"') == 1:
        return text  # the only one may be a quoted cell that is cut short
    lines = [line.replace('"', "") for line in text.lines(SAMPLE_ROWS)]
    start = text.content.rfind(b"\n", 0, found.start()) + 1
    below = {line.count(b"\t") for line in text.content[start:].splitlines() if line.strip()}
    usual = Counter(line.count("\t") for line in lines).most_common(1)[0][0]
    if below != {usual} or guess_dialect(lines, separator).separator != "\t":
        return text
    content = _BARE_QUOTE.sub(lambda cell: b'"%b"' % cell[0].replace(b'"', b'""'), text.content)
    return replace(text, content=content)


def _without_escapes(text: Text) -> Text:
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

"""Quotation marks escaped by a backslash, as R, Spark and MySQL write them, where CSV doubles them."""

import re
from dataclasses import replace

from sllc_core.reading.formats.decoding import Text

_EVIDENCE = re.compile(rb'\\"(?:[^",;|\s]| [a-z]|"(?:[,;|\t\r\n]|\Z))')
"""The cell goes on after the mark, or ends one mark later. A path that ends in a backslash does neither."""
_DOUBLED = re.compile(rb'[^\\,;|\s"]""[^,;|\s"]')
_CELL = re.compile(
    rb'(?:^|(?<=[,;|\s]))"(?P<quoted>(?:[^"\\]++|\\.)*+)"|(?P<escape>\\["\\])',
    re.DOTALL,
)
_ESCAPE = re.compile(rb'\\(["\\])')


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

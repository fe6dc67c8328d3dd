"""Bytes to text, held as UTF-8."""

import codecs
import math
import re
from dataclasses import dataclass, field

import numpy as np
from charset_normalizer import from_bytes

from sllc_core.errors import DataError, SettingsError
from sllc_core.messages import quoted
from sllc_core.reading.cells import PREVIEW_ROWS

_DETECTED = ["utf_8", "cp1252", "latin_1", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1e\x7f]")
_LONE_RETURN = re.compile(rb"\r[^\n]")
_HEAD = 8192
LARGE = 2**22
"""Text of more bytes than this takes the short cuts that only pay on large files."""


@dataclass(frozen=True)
class Text:
    content: bytes = field(repr=False)
    encoding: str

    @property
    def is_large(self) -> bool:
        return len(self.content) > LARGE

    def plain(self) -> "Text":
        """With every line ending in a line feed alone."""
        if b"\r" not in self.content:
            return self
        content = self.content.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        return Text(content, self.encoding)

    def lines(self, most: int, start: int = 0) -> list[str]:
        """Whole lines from a byte offset: up to `most`, and fewer if they are very long."""
        stop = start
        for count in range(most):
            if stop >= len(self.content) or (stop - start > 2**17 and count >= 30) or stop - start > 2**23:
                break
            stop = self.content.find(b"\n", stop) + 1 or len(self.content)
        return self.content[start:stop].decode().replace("\r", "").removesuffix("\n").split("\n")

    def offset(self, n_lines: int) -> int:
        """Where the text goes on after some lines."""
        position = 0
        for _ in range(n_lines):
            position = self.content.find(b"\n", position) + 1
            if not position:
                return len(self.content)
        return position

    def count_lines(self, start: int = 0) -> int:
        codes = np.frombuffer(self.content, dtype=np.uint8)
        feeds = sum(np.count_nonzero(codes[at : at + 2**18] == 10) for at in range(start, len(codes), 2**18))
        return int(feeds) + (not self.content.endswith(b"\n"))

    def count_filled_lines(self, start: int = 0) -> int:
        """Exact where empty lines come singly, and otherwise too high."""
        empty = sum(self.content.count(mark, max(start - 1, 0)) for mark in (b"\n\n", b"\n\r\n"))
        return self.count_lines(start) - empty

    @property
    def preview(self) -> tuple[str, ...]:
        return tuple(line[:300] for line in self.lines(PREVIEW_ROWS))


def decode(content: bytes, encoding: str | None) -> Text:
    chosen = encoding or _detected(content)
    content = content if chosen == "utf-8" and encoding is None else _transcode(content, chosen)
    content = content.removeprefix(codecs.BOM_UTF8)
    head = content[:_HEAD]
    if len(_CONTROL.findall(head)) > max(1, len(head) / 50):
        raise DataError(
            "The file is binary, or text that is truncated or in another encoding. "
            "Set its encoding, or save the table as CSV, xlsx or Parquet."
        )
    content = content.rstrip(b"\x1a\0").replace(b"\0", "\ufffd".encode())
    if not content or content.isspace():
        raise DataError("The file is empty. Choose one that holds a table.")
    text = Text(content, chosen)
    # Rewriting the line ends of a large Windows file would take as long as parsing it.
    return text if text.is_large and not _LONE_RETURN.search(content, 0, 2**20) else text.plain()


def _detected(content: bytes) -> str:
    telling = content[:_HEAD] if content.isascii() else content  # more ASCII would add nothing but time
    matches = from_bytes(telling, cp_isolation=_DETECTED, threshold=math.inf, preemptive_behaviour=False)
    # They are ranked by likeness to prose, which misjudges a table with a few symbols. So the ranking counts
    # only where zero bytes point to UTF-16 or UTF-32.
    valid = [match.encoding for match in matches]
    return (valid[0] if b"\0" in content[:_HEAD] else min(valid, key=_DETECTED.index)).replace("_", "-")


def _transcode(content: bytes, encoding: str) -> bytes:
    try:
        return content.decode(encoding).encode()
    except UnicodeError as error:
        cut_short = isinstance(error, UnicodeDecodeError) and error.end == len(content)
        cause = "is truncated in the middle of a character" if cut_short else f"is not {encoding} text"
        raise DataError(f"The file {cause}. Set its encoding, or save it again as UTF-8.") from None
    except (LookupError, ValueError):
        raise SettingsError(
            f"There is no encoding {quoted(encoding)}. Try utf-8, utf-16 or cp1252."
        ) from None

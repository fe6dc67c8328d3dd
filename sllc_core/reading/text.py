"""Bytes to text, held as UTF-8."""

import codecs
import re
from dataclasses import dataclass, field

import chardet
import numpy as np

from sllc_core.errors import DataError, SettingsError
from sllc_core.messages import quoted
from sllc_core.reading.cells import PREVIEW_ROWS

_UNICODE = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_DETECTED = (*_UNICODE, "cp1252", "latin-1")
"""A table has too few words to tell other code pages from these, so the user names them."""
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
        """The text with every line ending in a line feed alone."""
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
        """Count the lines that are not empty. The count is too high where empty lines come together."""
        empty = sum(self.content.count(mark, max(start - 1, 0)) for mark in (b"\n\n", b"\n\r\n"))
        return self.count_lines(start) - empty

    @property
    def preview(self) -> tuple[str, ...]:
        return tuple(line[:300] for line in self.lines(PREVIEW_ROWS))


def decode(content: bytes, encoding: str | None) -> Text:
    """Decode a file, in the given encoding or else the detected one. Binary and empty files are refused."""
    if encoding is None and content.isascii() and b"\0" not in content[:_HEAD]:  # zeros may be UTF-16's
        encoding = "utf-8"  # which chardet would call cp1252
    else:
        encoding = encoding or _detect_encoding(content)
        content = _transcode(content, encoding).removeprefix(codecs.BOM_UTF8)
    head = content[:_HEAD]
    if len(_CONTROL.findall(head)) > max(1, len(head) / 50):
        raise DataError(
            "The file is binary, or text that is truncated or in another encoding. "
            "Set its encoding, or save the table as CSV, xlsx or Parquet."
        )
    content = content.rstrip(b"\x1a\0").replace(b"\0", "\ufffd".encode())
    if not content or content.isspace():
        raise DataError("The file is empty. Choose one that holds a table.")
    text = Text(content, encoding)
    # Rewriting the line ends of a large Windows file would take as long as parsing it.
    return text if text.is_large and not _LONE_RETURN.search(content, 0, 2**20) else text.plain()


def _detect_encoding(content: bytes) -> str:
    found = chardet.detect(
        content,
        include_encodings=_DETECTED,
        max_bytes=len(content) + 1,
        prefer_superset=True,
        compat_names=False,
    )
    return found["encoding"] or "utf-8"


def _transcode(content: bytes, encoding: str) -> bytes:
    try:
        return content.decode(encoding).encode()
    except UnicodeError as error:
        cut_short = isinstance(error, UnicodeDecodeError) and error.end == len(content)
        cause = "truncated in the middle of a character" if cut_short else f"binary, or not {encoding} text"
        raise DataError(f"The file is {cause}. Set its encoding, or save it again as UTF-8.") from None
    except (LookupError, ValueError):
        raise SettingsError(
            f"There is no encoding {quoted(encoding)}. Try utf-8, utf-16 or cp1252."
        ) from None

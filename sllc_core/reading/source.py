"""A file's name and bytes, from a disk or an upload."""

import gzip
import io
import zlib
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from sllc_core.datasets import limits
from sllc_core.errors import DataError
from sllc_core.messages import quoted

CHUNK = 2**20


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes = field(repr=False)

    @classmethod
    def from_path(cls, path: str | PathLike[str]) -> "Source":
        shown = quoted(path, longest=200)
        try:
            file = Path(path).expanduser()
            if file.is_dir():
                raise DataError(f"{shown} is a folder. Give the path of a file.")
            limits.check_bytes(file.stat().st_size)
            with file.open("rb") as stream:
                # A pipe reports no size, so the read is bounded too.
                content = stream.read() if file.is_file() else stream.read(limits.MAX_BYTES + 1)
        except DataError:
            raise
        except (FileNotFoundError, ValueError, RuntimeError):
            raise DataError(f"There is no file {shown}. Check the path.") from None
        except OSError as error:
            raise DataError(f"The file {shown} cannot be opened: {error.strerror}.") from None
        limits.check_bytes(len(content))
        return cls(file.name, content)

    def unpacked(self) -> "Source":
        """The file itself, or the one inside it if it is gzipped."""
        limits.check_bytes(len(self.content))
        name = self.name[:-3] if self.name.lower().endswith(".gz") else self.name
        if not self.content.startswith(b"\x1f\x8b"):
            return Source(name, self.content)
        try:
            # Measured first, without being kept, so that a refusal costs no memory.
            with gzip.open(io.BytesIO(self.content)) as stream:
                while stream.read(CHUNK):
                    limits.check_bytes(stream.tell(), unpacked=True)
            return Source(name, gzip.decompress(self.content))
        except (OSError, EOFError, zlib.error):
            raise DataError("The gzip file is truncated or damaged. Copy or compress it again.") from None

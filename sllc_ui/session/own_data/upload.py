"""An uploaded table with the visitor's overrides, whether it is to learn from or to predict."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property

from sllc_core.reading.options import NO_OPTIONS
from sllc_core.reading.read import ReadOptions, Source


@dataclass(frozen=True, eq=False)
class File:
    source: Source

    @cached_property
    def checksum(self) -> str:
        """Lets a link recognise its file without naming it."""
        return f"{zlib.crc32(self.source.content):08x}"


@dataclass(frozen=True)
class Upload:
    """`read_dataset(name, options, test_name)` gives the same dataset as the app has."""

    file: File
    test_file: File | None = None
    options: ReadOptions = NO_OPTIONS

    @property
    def name(self) -> str:
        return self.file.source.name

    @property
    def test_name(self) -> str | None:
        return self.test_file.source.name if self.test_file else None

    @property
    def parsing(self) -> ReadOptions:
        """The overrides that decide the table, without those that only choose among its columns."""
        return replace(self.options, label=None, drop=(), types=())

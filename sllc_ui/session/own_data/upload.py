"""An uploaded table with the visitor's overrides, and what came of reading it.

The readers are imported on first use, since a visit to a built-in set needs none of them.
"""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import SLLCError
from sllc_core.messages import quoted
from sllc_core.reading.options import NO_OPTIONS, ReadOptions
from sllc_core.reading.source import Source

if TYPE_CHECKING:
    from sllc_core.reading.table import Table


@dataclass(frozen=True, eq=False)
class File:
    source: Source

    @cached_property
    def checksum(self) -> str:
        """The CRC-32 of the content, by which a link recognises its file without naming it."""
        return f"{zlib.crc32(self.source.content):08x}"


@dataclass(frozen=True)
class Upload:
    """A file, its test file and the overrides: all that `read_dataset` needs to give the app's dataset."""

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


@dataclass(frozen=True, eq=False)
class Reading:
    """What came of reading a training file. A refusal is kept too, so that no rerun reads a file twice."""

    upload: Upload
    table: "Table | None"
    """With every column as the reader guessed it. None if the file cannot be parsed."""
    dataset: Dataset | None
    refusal: str = ""
    sheets: tuple[str, ...] = ()
    """Remembered from an earlier reading when the chosen sheet is refused."""
    test_table: "Table | None" = None

    @cached_property
    def label(self) -> str | None:
        """The label column in force, also when it is refused."""
        from sllc_core.reading.label import choose_columns

        if self.dataset is not None:
            return self.dataset.label_name
        try:
            return choose_columns(self.table, self.upload.options).label.name if self.table else None
        except SLLCError:
            return None

    @cached_property
    def first_lines(self) -> tuple[str, ...]:
        """The start of the file as it is written, also when it is text that cannot be parsed."""
        from sllc_core.reading.text import decode

        if self.table:
            return self.table.grid.first_lines
        try:
            return decode(self.upload.file.source.unpacked().content, self.upload.options.encoding).preview
        except SLLCError:
            return ()


def not_taken(name: str | None, refusal: object) -> str:
    """Say that a refused file has left the one in use in its place."""
    return (
        f"{quoted(name)} was not taken. {refusal} "
        "To change how it is read, remove the file in use and upload it again."
    )


def read(upload: Upload, earlier: Reading | None = None) -> Reading:
    """Read an upload. A change of label, drops or types reuses the `earlier` table."""
    from sllc_core.reading.read import make_dataset, read_table, read_test_table

    earlier = earlier if earlier and earlier.upload.file.source == upload.file.source else None
    table = earlier.table if earlier and earlier.upload.parsing == upload.parsing else None
    dataset, test, refusal = None, None, ""
    try:
        table = table or read_table(upload.file.source, upload.parsing)
        test = read_test_table(upload.test_file.source, table, upload.options) if upload.test_file else None
        dataset = make_dataset(table, upload.options, test)
    except SLLCError as error:
        refusal = str(error)
    sheets = table.grid.sheets if table else earlier.sheets if earlier else ()
    return Reading(upload, table, dataset, refusal, sheets, test)

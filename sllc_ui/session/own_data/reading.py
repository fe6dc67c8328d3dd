"""What came of reading a training file. A refusal is kept too, so that no rerun reads a file twice."""

from dataclasses import dataclass
from functools import cached_property

from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import SLLCError
from sllc_core.reading.label import choose_columns
from sllc_core.reading.read import Table, make_dataset, read_table, read_test_table
from sllc_core.reading.text import decode
from sllc_ui.session.own_data.upload import Upload


@dataclass(frozen=True, eq=False)
class Reading:
    upload: Upload
    table: Table | None
    """With every column as the reader guessed it. None if the file cannot be parsed."""
    dataset: Dataset | None
    refusal: str = ""
    sheets: tuple[str, ...] = ()
    """Remembered from an earlier reading when the chosen sheet is refused."""

    @cached_property
    def label(self) -> str | None:
        """The label column in force, also when it is refused."""
        if self.dataset is not None:
            return self.dataset.label_name
        try:
            return choose_columns(self.table, self.upload.options).label.name if self.table else None
        except SLLCError:
            return None

    @cached_property
    def first_lines(self) -> tuple[str, ...]:
        """The start of the file as it is written, also when it is text that cannot be parsed."""
        if self.table:
            return self.table.first_lines
        try:
            return decode(self.upload.file.source.unpacked().content, self.upload.options.encoding).preview
        except SLLCError:
            return ()


def read(upload: Upload, earlier: Reading | None = None) -> Reading:
    """A change of label, drops or types reuses the `earlier` table."""
    earlier = earlier if earlier and earlier.upload.file is upload.file else None
    table = earlier.table if earlier and earlier.upload.parsing == upload.parsing else None
    dataset, refusal = None, ""
    try:
        table = table or read_table(upload.file.source, upload.parsing)
        test = read_test_table(upload.test_file.source, table, upload.options) if upload.test_file else None
        dataset = make_dataset(table, upload.options, test)
    except SLLCError as error:
        refusal = str(error)
    sheets = table.sheets if table else earlier.sheets if earlier else ()
    return Reading(upload, table, dataset, refusal, sheets)

"""A file as it was understood: its typed columns and every guess that was made on the way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd
from scipy import sparse

from sllc_core.datasets import limits
from sllc_core.datasets.dataset import Layout
from sllc_core.datasets.spelling import find_name, name_key
from sllc_core.errors import DataError
from sllc_core.messages import named, quoted
from sllc_core.reading import indexed
from sllc_core.reading.columns import Column, guess_column, typed_column
from sllc_core.reading.formats.detection import read_grid
from sllc_core.reading.formats.grid import PREVIEW_ROWS, Grid, RawColumn, as_text
from sllc_core.reading.labels import guess_label
from sllc_core.reading.numeric import guess_decimal
from sllc_core.reading.options import ReadOptions
from sllc_core.reading.source import Source

NO_OPTIONS = ReadOptions()


@dataclass(frozen=True, eq=False)
class Table:
    """Exists for any file that can be parsed, even if its label is then refused."""

    name: str
    guesses: ReadOptions
    """The options in force, given or guessed. Those that the format does not have are None."""
    columns: tuple[Column, ...]
    """With the label. For sparse data, only the label."""
    sparse_features: sparse.csr_array | None
    notices: tuple[str, ...]
    """About the file as a whole. Each column has its own, and a dataset gathers those that matter."""
    grid: Grid

    def __len__(self) -> int:
        return len(self.grid)

    @property
    def column_names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def sheets(self) -> tuple[str, ...]:
        return self.grid.sheets

    @property
    def first_lines(self) -> tuple[str, ...]:
        """The start of the file as it is written, titles too."""
        return self.grid.first_lines

    @property
    def preview(self) -> pd.DataFrame:
        return self.cells(PREVIEW_ROWS)

    def cells(self, n_rows: int | None = None) -> pd.DataFrame:
        """The cells as text, with rows numbered from 1."""
        frame = pd.DataFrame({c.name: as_text(c.raw.cells[:n_rows]).to_pandas() for c in self.columns})
        return frame.set_axis(frame.index + 1)

    def column(self, wanted: str | int) -> Column:
        """By name or by number from 1."""
        if (position := _position(wanted, [column.raw for column in self.columns])) is None:
            raise DataError(
                f"There is no column {quoted(wanted)} in {quoted(self.name)}. "
                f"Give a column's number from 1, or its name: {named(self.column_names)}."
            )
        return self.columns[position]


def read_table(source: Source, options: ReadOptions = NO_OPTIONS, *, like: Layout | None = None) -> Table:
    """Parse a file and guess what `options` leaves open. For a later file, `like` is the training file's."""
    try:
        grid = read_grid(source, options, frozenset(map(name_key, like.columns if like else ())))
        raws, sparse_features = _raw_columns(grid)
    except DataError as error:
        raise DataError(f"Cannot read {quoted(source.name)}. {error}") from None
    guesses, notices = grid.guesses, list(grid.notices)
    decimal = guesses.decimal
    if decimal is None:
        decimal, doubts = guess_decimal(
            [raw.cells for raw in raws], guesses.separator, like.decimal if like else None
        )
        notices += doubts
    kinds = {_position(wanted, raws): kind for wanted, kind in options.types}
    insist = options.decimal is not None
    columns = tuple(
        typed_column(raw, kinds[at], decimal, insist=insist)
        if at in kinds
        else guess_column(raw, decimal, insist=insist)
        for at, raw in enumerate(raws)
    )
    position = None if guesses.label is None else _position(guesses.label, raws)
    dropped = {_position(wanted, raws) for wanted in options.drop}
    kept = [column for at, column in enumerate(columns) if at not in dropped] or columns
    label = guess_label(kept)[0] if position is None else columns[position]
    guesses = replace(guesses, decimal=decimal, label=label.name)
    return Table(source.name, guesses, columns, sparse_features, tuple(notices), grid)


def _position(wanted: str | int, raws: Sequence[RawColumn]) -> int | None:
    return find_name(wanted, [raw.name for raw in raws], [raw.number for raw in raws])


def _raw_columns(grid: Grid) -> tuple[list[RawColumn], sparse.csr_array | None]:
    if not len(grid):
        raise DataError("The table has no rows of data: it is empty below its header. Add some rows.")
    limits.check_shape(len(grid), len(grid.columns))
    if grid.indexed is None:
        raws = [raw for raw in grid.columns if not raw.is_padding]
        return [replace(raw, margin=raws[0].number - 1) for raw in raws], None
    base = indexed.index_base(grid.indexed)
    rows, _ = indexed.window(grid.indexed, base, grid.indexed.shape[1] - base)
    if not indexed.is_dense(grid.indexed):
        return list(grid.columns), rows
    return [*indexed.as_columns(rows, base), replace(grid.columns[0], number=rows.shape[1] + 1)], None

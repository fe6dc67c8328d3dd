"""Which of the training file's overrides apply to its test file, which may have been saved another way."""

from contextlib import suppress
from dataclasses import replace

from sllc_core.datasets.dataset import Layout
from sllc_core.datasets.names import find_name, name_key
from sllc_core.errors import DataError
from sllc_core.reading.cells import PREVIEW_ROWS, as_text
from sllc_core.reading.formats.frame import Frame
from sllc_core.reading.options import ReadOptions
from sllc_core.reading.source import Source
from sllc_core.reading.table import Table, read_table
from sllc_core.reading.values import evident_decimal


def read_test_table(source: Source | Frame, training: Table, options: ReadOptions) -> Table:
    """The test file's table. An override applies to it only where the file does not speak for itself."""
    like = Layout(training.column_names, decimal=training.decimal.mark)
    options = replace(options, label=None, drop=(), types=())
    guessing = ReadOptions(exact_values=options.exact_values)
    if options == guessing:
        return read_table(source, options, like=like)
    for tried in dict.fromkeys([guessing, replace(options, skip_rows=None)]):
        with suppress(DataError):
            own = read_table(source, tried, like=like)
            break
    else:
        return read_table(source, options, like=like)
    inherited = _inherited(options, training, own)
    return own if inherited == tried else read_table(source, inherited, like=like)


def _inherited(options: ReadOptions, training: Table, own: Table) -> ReadOptions:
    """The overrides that fit the test file. `own` is that file as the reader guesses it."""
    found, names = own.guesses, set(map(name_key, training.column_names))
    is_named = bool(found.header) and len(names & set(map(name_key, own.column_names))) > 1
    lines_up = is_named or len(own.columns) == len(training.columns) or own.grid.indexed is not None
    cells = [as_text(column.raw.cells[:PREVIEW_ROWS]).to_pylist() for column in own.columns]
    above = slice(options.skip_rows)
    starts_alike = own.grid.first_lines[above] == training.grid.first_lines[above]
    lacks_table = not lines_up and not (options.format or options.separator)
    evident = evident_decimal([cell for column in cells[:200] for cell in column])
    is_written_alike = found.separator == training.guesses.separator or not lines_up
    is_unicode = any((each.encoding or "").lower().startswith("utf") for each in (found, options))
    return replace(
        options,
        format=options.format and (found.format if lines_up else options.format),
        separator=options.separator and (found.separator if lines_up else options.separator),
        encoding=None if is_unicode else options.encoding,
        decimal=options.decimal if is_written_alike and evident in (None, options.decimal) else None,
        header=options.header if not lines_up or {name_key(column[0]) for column in cells} == names else None,
        skip_rows=options.skip_rows if lacks_table or (options.skip_rows and starts_alike) else None,
        sheet=None if find_name(options.sheet or "", own.grid.sheets) is None else options.sheet,
    )

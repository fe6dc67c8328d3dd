"""Parquet, through Arrow."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from sllc_core.datasets import limits
from sllc_core.errors import DataError
from sllc_core.reading.cells import Cells, Grid, raw_columns, stored_numbers
from sllc_core.reading.formats.frame import cells_of
from sllc_core.reading.options import ReadOptions


def read_parquet(content: bytes, options: ReadOptions) -> Grid:
    try:
        table, schema = _load(content)
        indexes = [
            name for name in (schema.pandas_metadata or {}).get("index_columns", []) if name in schema.names
        ]
        order = sorted(range(len(schema)), key=lambda at: schema.names[at] not in indexes)
        converted = [_convert(table.column(at), schema.types[at]) for at in order]
    except DataError:
        raise
    except (pa.ArrowException, OSError, ValueError):
        raise DataError("The file is truncated, damaged or not Parquet. Copy or save it again.") from None
    names = [schema.names[at] for at in order]
    raws = raw_columns(names, [cells for cells, _ in converted], [kind for _, kind in converted])
    stored = schema.types
    marked = (replace(raw, holds_strings=_is_text(stored[at])) for raw, at in zip(raws, order, strict=True))
    return Grid(tuple(marked), options)


def _load(content: bytes) -> tuple[pa.Table, pa.Schema]:
    from pyarrow import parquet

    file = parquet.ParquetFile(pa.BufferReader(content))
    metadata = file.metadata
    limits.check_shape(metadata.num_rows, metadata.num_columns)
    groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
    limits.check_bytes(sum(group.total_byte_size for group in groups), unpacked=True)
    n_values = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
    if n_values > limits.MAX_CELLS:
        raise DataError(
            f"The file's lists hold over the limit of {limits.MAX_CELLS:,} cells. Leave them out."
        )
    # Repeated strings are stored once. They are measured in that form, before they are written out.
    texts = [column.path for column in file.schema if column.physical_type == "BYTE_ARRAY"]
    table = parquet.ParquetFile(pa.BufferReader(content), read_dictionary=texts).read(use_threads=False)
    coded = [chunk for cells in table.columns if pa.types.is_dictionary(cells.type) for chunk in cells.chunks]
    limits.check_bytes(sum(map(_text_size, coded)), unpacked=True)
    return table, file.schema_arrow


def _text_size(coded: pa.DictionaryArray) -> int:
    lengths = pc.binary_length(coded.dictionary) if _is_text(coded.dictionary.type) else None
    return 0 if lengths is None else pc.sum(lengths.take(coded.indices)).as_py() or 0


def _is_text(stored: pa.DataType) -> bool:
    values = stored.value_type if pa.types.is_dictionary(stored) else stored
    return values in (pa.string(), pa.large_string(), pa.string_view())


def _convert(column: pa.ChunkedArray, stored: pa.DataType) -> tuple[Cells, str | None]:
    """The cells, and the kind that their type declares."""
    types = pa.types
    if types.is_floating(stored) or types.is_integer(stored) or types.is_decimal(stored):
        return stored_numbers(column), None
    if types.is_duration(stored):
        return cells_of(column.to_pandas()), None
    if (
        _is_text(stored)
        or types.is_dictionary(stored)
        or types.is_boolean(stored)
        or types.is_temporal(stored)
    ):
        kind = "category" if types.is_dictionary(stored) else "date" if types.is_temporal(stored) else None
        return column.cast(pa.string()).fill_null("").combine_chunks(), kind
    return pa.repeat("", len(column)), "empty" if types.is_null(stored) else "text"

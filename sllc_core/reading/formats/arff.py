"""Weka's ARFF, through liac-arff."""

import re
from dataclasses import replace
from typing import Any

import pyarrow as pa
from scipy import sparse

from sllc_core.datasets import limits
from sllc_core.errors import DataError
from sllc_core.reading.cells import DENSE_SHARE, Cells, Grid, RawColumn, raw_columns
from sllc_core.reading.options import ReadOptions
from sllc_core.reading.text import Text

WIDE = 1_000
"""A file of sparse rows with more numeric attributes than this is kept sparse."""
_ATTRIBUTE = r"""(?im)^[ \t]*@attribute[ \t]+('(?:\\.|[^'\n])*'|"[^"\n]*"|[^\s{]+)[ \t]*(.*)$"""
_PROBLEMS = {
    "BadDataFormat": "does not have one value for each attribute",
    "BadNominalValue": "has a value that its attribute does not declare",
    "BadNumericalValue": "has text in a numeric attribute",
    "BadAttributeType": "declares a type that is not numeric, nominal, string or date",
    "BadAttributeName": "repeats an attribute's name",
}


def read_arff(text: Text, options: ReadOptions) -> Grid:
    marker = re.search(rb"(?im)^[ \t]*@data\b.*\n?", text.content)
    if marker is None:
        raise DataError("The ARFF file has no @data line. It may be truncated, or in another format.")
    header = re.sub(_ATTRIBUTE, _plain_attribute, text.content[: marker.end()].decode())
    header = re.sub(r"(?im)^[ \t]*@relation\b.*", "@relation data", header)
    is_sparse = re.match(rb"(\s*%.*\n)*\s*\{", text.content[marker.end() : marker.end() + 2**16]) is not None
    n_rows = text.count_filled_lines(marker.end()) - text.content.count(b"\n%", marker.end())
    width = len(re.findall(_ATTRIBUTE, header))
    limits.check_shape(n_rows, 1 if is_sparse else width)
    parsed = _load(header + text.content[marker.end() :].decode(), is_sparse)
    attributes, rows = parsed["attributes"], parsed["data"]
    if is_sparse:
        is_wide = width > WIDE and all(kind == "NUMERIC" for _, kind in attributes[:-1])
        if is_wide and sum(map(len, rows)) <= DENSE_SHARE * len(rows) * width:
            return _sparse_grid(attributes, rows, options)
        limits.check_shape(len(rows), width)
    columns = [_cells(rows, at, kind) for at, (_, kind) in enumerate(attributes)]
    declared = ["category" if isinstance(kind, list) else None for _, kind in attributes]
    return Grid(
        raw_columns([name for name, _ in attributes], columns, declared), replace(options, decimal=".")
    )


def _plain_attribute(match: re.Match[str]) -> str:
    """In the form that liac-arff reads rightly: it knows no dates, and rounds the values of “integer”."""
    kind = re.sub(r"(?i)^(integer|real|numeric)\b.*", "numeric", match[2])
    kind = re.sub(r"(?i)^(date|string)\b.*", "string", kind)
    return f"@attribute {match[1]} " + re.sub(r"\}\s*%.*", "}", kind)


def _load(content: str, is_sparse: bool) -> dict[str, Any]:
    import arff

    try:
        return arff.loads(content, return_type=arff.LOD if is_sparse else arff.DENSE)
    except (arff.ArffException, ValueError, IndexError) as error:
        problem = _PROBLEMS.get(type(error).__name__, "is not valid ARFF")
        line = f"Line {number:,}" if (number := getattr(error, "line", -1)) > 0 else "A line"
        raise DataError(f"{line} {problem}. Correct it, and check that the file is not truncated.") from None


def _cells(rows: list[Any], at: int, kind: str | list[str]) -> Cells:
    """In a sparse row, an absent value is zero or the first that was declared."""
    absent = 0.0 if kind == "NUMERIC" else kind[0] if isinstance(kind, list) else ""
    values = [row.get(at, absent) if isinstance(row, dict) else row[at] for row in rows]
    return (
        pa.array(values, pa.float64()) if kind == "NUMERIC" else pa.array(values, pa.string()).fill_null("")
    )


def _sparse_grid(attributes: list[Any], rows: list[dict[int, Any]], options: ReadOptions) -> Grid:
    """The last attribute is the label, and the others are known by their position from 1."""
    last = len(attributes) - 1
    name, kind = attributes[last]
    places = [(row, at + 1) for row, cells in enumerate(rows) for at in cells if at != last]
    values = [rows[row][index - 1] for row, index in places]
    coordinates = ([row for row, _ in places], [index for _, index in places])
    indexed = sparse.csr_array((values, coordinates), shape=(len(rows), last + 1), dtype=float)
    label = RawColumn(name, 1, _cells(rows, last, kind))
    return Grid((label,), replace(options, label=options.label or name, decimal="."), indexed=indexed)

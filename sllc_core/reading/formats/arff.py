"""Weka's and KEEL's ARFF, through liac-arff.

That library reads a narrower format than Weka, so the text is first put in its terms. By itself it rounds
“integer” values in silence, and refuses dates, ranges, weights, comments after a row and spaced values.
"""

import re
from dataclasses import replace
from typing import Any

import arff
import pyarrow as pa
from scipy import sparse

from sllc_core.datasets import limits
from sllc_core.datasets.names import LABEL_WORDS, name_key, tidy
from sllc_core.errors import DataError
from sllc_core.messages import counted, named
from sllc_core.reading.cells import DENSE_SHARE, Cells, Grid, RawColumn, raw_columns
from sllc_core.reading.options import ReadOptions
from sllc_core.reading.text import Text

WIDE = 1_000
"""A file of sparse rows with more numeric attributes than this is kept sparse."""
_QUOTED = r"""'(?:\\.|[^'\\\n])*+'|"(?:\\.|[^"\\\n])*+\""""
_ATTRIBUTE = re.compile(
    rf"""^[^\S\n]*@attribute(?:[^\s'"]*[^\S\n]+|(?=['"]))(?P<name>{_QUOTED}|[^\s{{]+)"""
    rf"(?P<kind>\s*\{{(?:{_QUOTED}|(?!\n\s*@)[^}}])*+\}}(?=[^\S\n]*(?:%|$))|.*).*",
    re.IGNORECASE | re.MULTILINE,
)
_COMMENT = re.compile(rf"({_QUOTED})|(?<![^\s}}'\"])%.*|%[ \t]+\w.*")
_WEIGHT = re.compile(r"(?<=[^\s,])[\s,]*\{\s*[\d.]+(?:[eE][-+]?\d+)?\s*\}$")
_SPACE = re.compile(rf"({_QUOTED})|(?<=[^\s,{{])\s+(?=[^\s,}}])")
_NULL = re.compile(rf"({_QUOTED})|<null>")
_IRREGULAR = re.compile(r"[%{<]|[^\s,]\s+[^\s,]")
_DENSE_ROW = re.compile(r"^[^\S\n]*+[^{\n].*", re.MULTILINE)
_PROBLEMS = {
    arff.BadDataFormat: "does not have one value for each attribute",
    arff.BadNominalValue: "has a value that its attribute does not declare",
    arff.BadNumericalValue: "has text in a numeric attribute",
    arff.BadAttributeType: "declares a type that is not numeric, nominal, string or date",
    arff.BadAttributeName: "repeats an attribute's name",
}


def read_arff(text: Text, options: ReadOptions) -> Grid:
    marker = re.search(rb"(?im)^[ \t]*@data\b.*\n?", text.content)
    if marker is None:
        raise DataError("The ARFF file has no @data line. It may be truncated, or in another format.")
    header = text.content[: marker.end()].decode()
    written = list(_ATTRIBUTE.finditer(header))
    is_date = [match["kind"].strip().lower().startswith("date") for match in written]
    header = re.sub(r"(?im)^[ \t]*@relation\b.*", "@relation data", _ATTRIBUTE.sub(_plain_attribute, header))
    starts_sparse = re.match(rb"(\s*%.*\n)*\s*\{", text.content[marker.end() : marker.end() + 2**16])
    n_rows = text.count_filled_lines(marker.end()) - text.content.count(b"\n%", marker.end())
    width = len(is_date)
    limits.check_shape(n_rows, 1 if starts_sparse else width)
    body, notices = _plain_rows(text.content[marker.end() :].decode())
    # Weka writes each row as it holds it, and liac-arff reads a mixture only as dense rows.
    is_sparse = bool(starts_sparse) and all(row.count(",") < width - 1 for row in _DENSE_ROW.findall(body))
    limits.check_shape(n_rows, 1 if is_sparse else width)
    parsed = _load(header + body, is_sparse)
    kinds, rows = [kind for _, kind in parsed["attributes"]], parsed["data"]
    if len(kinds) != width:
        raise DataError("An @attribute line is not valid ARFF. Write each as @attribute, a name and a type.")
    attributes = [(_unquoted(match["name"]), kind) for match, kind in zip(written, kinds, strict=True)]
    if "{" in body:  # a sparse row need not spell its first values, which may be longer than a number
        unspelt = sum(max(len(kind[0] or "") - 8, 0) for kind in kinds if isinstance(kind, list) and kind)
        limits.check_bytes(unspelt * len(rows), unpacked=True)
    outputs = _outputs(header, [name for name, _ in attributes])
    if len(outputs) > 1 and options.label is None:
        notices.append(f"The file has several outputs, {named(outputs)}. The first is the label.")
    label = outputs[0] if outputs else _sparse_label(attributes) if starts_sparse else None
    options = replace(options, label=options.label or label, decimal=".")
    if is_sparse:
        at = next((at for at, (name, _) in enumerate(attributes) if name == label), width - 1)
        is_wide = width > WIDE and all(
            kind == "NUMERIC" for _, kind in attributes[:at] + attributes[at + 1 :]
        )
        if is_wide and sum(map(len, rows)) <= DENSE_SHARE * len(rows) * width:
            return replace(_sparse_grid(attributes, rows, at, options), notices=tuple(notices))
        limits.check_shape(len(rows), width)
    columns = [_cells(rows, at, kind) for at, (_, kind) in enumerate(attributes)]
    declared = [
        "category" if isinstance(kind, list) else "date" if dated else None
        for (_, kind), dated in zip(attributes, is_date, strict=True)
    ]
    return Grid(raw_columns([name for name, _ in attributes], columns, declared), options, tuple(notices))


def _plain_attribute(match: re.Match[str]) -> str:
    """Rewrite an @attribute line for liac-arff, with numbers as “numeric” and dates as “string”."""
    kind = match["kind"].strip()
    if kind.startswith("{"):
        kind = _with_commas(_uncommented(kind).replace("\n", " "))
    kind = re.sub(r"(?i)^(integer|real|numeric)\b.*", "numeric", kind)
    kind = re.sub(r"(?i)^(date|string)\b.*", "string", kind)
    # The line ends stay, so that a refusal names the right line.
    return f"@attribute {match['name']} {kind}" + "\n" * match[0].count("\n")


def _plain_rows(body: str) -> tuple[str, list[str]]:
    """Rewrite the rows with commas between values, and without comments, weights and KEEL's <null>."""
    lines, n_weighted = body.split("\n"), 0
    for at, line in enumerate(lines):
        if _IRREGULAR.search(line):
            row = _uncommented(line).strip()
            row, found = _WEIGHT.subn("", row) if "{" in row[1:] else (row, 0)
            row = _NULL.sub(lambda match: match[1] or "?", row) if "<" in row else row
            lines[at] = row if row.startswith("{") else _with_commas(row)
            n_weighted += found
    notice = f"Ignored the weights of {counted(n_weighted, 'row')}: every row counts the same."
    return "\n".join(lines), [notice] * bool(n_weighted)


def _uncommented(text: str) -> str:
    return _COMMENT.sub(r"\1", text) if "%" in text else text


def _with_commas(values: str) -> str:
    return _SPACE.sub(lambda match: match[1] or ",", values)


def _unquoted(name: str) -> str:
    name = name[1:-1] if re.fullmatch(_QUOTED, name) else name
    return tidy(re.sub(r"""\\(['"\\%])|\\[tnr]""", lambda match: match[1] or " ", name))


def _outputs(header: str, names: list[str]) -> list[str]:
    """The attributes that KEEL's @outputs line names."""
    line = re.search(r"(?im)^[ \t]*@outputs?[ \t]+(.*)", header)
    written = [_unquoted(name.strip()) for name in line[1].split(",")] if line else []
    by_key = {name_key(name): name for name in names}
    return [name if name in names else by_key[name_key(name)] for name in written if name_key(name) in by_key]


def _sparse_label(attributes: list[Any]) -> str | None:
    """The only nominal attribute, if it is first or last. Weka's word counts put it first."""
    nominal = [name for name, kind in attributes if isinstance(kind, list)]
    first, last = attributes[0][0], attributes[-1][0]
    is_first = nominal == [first] and (name_key(last) not in LABEL_WORDS or "class" in first.lower())
    return nominal[0] if is_first or nominal == [last] else None


def _load(content: str, is_sparse: bool) -> dict[str, Any]:
    try:
        return arff.loads(content, return_type=arff.LOD if is_sparse else arff.DENSE)
    except (arff.ArffException, ValueError, IndexError) as error:
        problem = _PROBLEMS.get(type(error), "is not valid ARFF")
        line = f"Line {number:,}" if (number := getattr(error, "line", -1)) > 0 else "A line"
        raise DataError(f"{line} {problem}. Correct it, and check that the file is not truncated.") from None


def _cells(rows: list[Any], at: int, kind: str | list[str]) -> Cells:
    """One attribute's column. In a sparse row, an absent value is zero or the first that was declared."""
    absent = 0.0 if kind == "NUMERIC" else kind[0] if isinstance(kind, list) else ""
    values = [row.get(at, absent) if isinstance(row, dict) else row[at] for row in rows]
    return (
        pa.array(values, pa.float64()) if kind == "NUMERIC" else pa.array(values, pa.string()).fill_null("")
    )


def _sparse_grid(attributes: list[Any], rows: list[dict[int, Any]], label: int, options: ReadOptions) -> Grid:
    """Keep the rows sparse. The attributes besides the label are numbered among themselves, from 1."""
    name, kind = attributes[label]
    places = [(row, at) for row, cells in enumerate(rows) for at in cells if at != label]
    values = [rows[row][at] for row, at in places]
    coordinates = ([row for row, _ in places], [at + (at < label) for _, at in places])
    indexed = sparse.csr_array((values, coordinates), shape=(len(rows), len(attributes)), dtype=float)
    column = RawColumn(
        name, 1, _cells(rows, label, kind), declared="category" if isinstance(kind, list) else None
    )
    return Grid((column,), replace(options, label=options.label or name), indexed=indexed)

"""Bytes to cells, with one module a format. The format is told by content first and extension second."""

import re
from dataclasses import replace
from pathlib import PurePath

from sllc_core.errors import DataError
from sllc_core.reading.cells import Grid
from sllc_core.reading.formats.arff import read_arff
from sllc_core.reading.formats.delimited import read_delimited
from sllc_core.reading.formats.frame import Frame, read_frame
from sllc_core.reading.formats.libsvm import looks_like_libsvm, read_libsvm
from sllc_core.reading.formats.parquet import read_parquet
from sllc_core.reading.formats.spreadsheet import read_spreadsheet
from sllc_core.reading.options import ReadOptions
from sllc_core.reading.source import Source
from sllc_core.reading.text import Text, decode

_SIGNATURES = {b"PK\x03\x04": "spreadsheet", b"\xd0\xcf\x11\xe0": "spreadsheet", b"PAR1\x15": "parquet"}
_EXTENSIONS = {".arff": "arff", ".libsvm": "libsvm", ".svm": "libsvm", ".svmlight": "libsvm"}
_FOREIGN_BYTES = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|\x1f\x8b|(?s:.{257})ustar[ \0]": "an archive",
    rb"\x93NUMPY|\x80[\x02-\x05]": "a NumPy or pickle file",
}
_FOREIGN_TEXT = {
    rb"\s*(\[\s*)?\{\s*\"[^\"\n]*\"\s*:|\s*\[\s*\[": "JSON",
    rb"(?i)\s*<(\?xml|!doctype|html|table)": "a web page or XML",
}


def read_grid(source: Source | Frame, options: ReadOptions, known: frozenset[str] = frozenset()) -> Grid:
    """Read a file or a frame as cells, in the format that it is given or found to have.

    `known` holds the `name_key` of columns that the file is expected to have, to help find its header.
    """
    if isinstance(source, Frame):
        return read_frame(source.content, options, known)
    source = source.unpacked()
    if not source.content:
        raise DataError("The file is empty. Choose one that holds a table.")
    signed = (name for signature, name in _SIGNATURES.items() if source.content.startswith(signature))
    options = replace(options, format=options.format or next(signed, None))
    if options.format == "spreadsheet":
        return read_spreadsheet(source.content, options, known)
    if options.format == "parquet":
        return read_parquet(source.content, options)
    _refuse_foreign(source.content, _FOREIGN_BYTES, "is binary: it is")
    text = decode(source.content, options.encoding)
    notices = []
    if options.encoding is None and not text.encoding.startswith("utf"):
        notices.append(f"The file is read as {text.encoding}. Set the encoding if letters look wrong.")
    options = replace(
        options, format=options.format or _text_format(text, source.name), encoding=text.encoding
    )
    if options.format == "text":
        grid = read_delimited(text, options, known)
    else:
        grid = (read_arff if options.format == "arff" else read_libsvm)(text.plain(), options)
    return replace(grid, first_lines=text.preview, notices=(*notices, *grid.notices))


def _text_format(text: Text, name: str) -> str:
    _refuse_foreign(text.content, _FOREIGN_TEXT, "is")
    if re.search(rb"(?im)^[ \t]*@(relation|attribute)[ \t]", text.content[: 2**17]):
        return "arff"
    lines = text.lines(200)
    if looks_like_libsvm(lines):
        return "libsvm"
    has_commas = "," in lines[-1] and not lines[0].startswith("%")
    return "text" if has_commas else _EXTENSIONS.get(PurePath(name).suffix.lower(), "text")


def _refuse_foreign(content: bytes, kinds: dict[bytes, str], verb: str) -> None:
    for pattern, kind in kinds.items():
        if re.match(pattern, content[:1024]):
            raise DataError(
                f"The file {verb} {kind}, which is not read. Save the table as CSV, xlsx or Parquet."
            )

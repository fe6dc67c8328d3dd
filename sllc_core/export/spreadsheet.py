"""CSV that is safe to open in a spreadsheet: no text is taken for a formula, and numbers stay numbers."""

import codecs
import re

import numpy as np
import pandas as pd

_HARMLESS = re.compile(r"[+-]?(([0-9]+[.,]?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?)?")
"""A number, or a sign alone."""
# Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell after those too.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@＝＋－＠])""")


def inert(text: str) -> str:
    """The text, with an apostrophe wherever a formula could start."""
    return text if _HARMLESS.fullmatch(text) else _FORMULA_START.sub("'", text)


def csv_text(*tables: pd.DataFrame) -> str:
    """Write tables as CSV, with every digit, and an empty line between them."""
    return "\n".join(map(_written, tables))


def _written(table: pd.DataFrame) -> str:
    safe = table.copy(deep=False)
    for position, (_, cells) in enumerate(table.items()):
        if not pd.api.types.is_numeric_dtype(cells):
            codes, distinct = pd.factorize(cells)
            safe.isetitem(position, np.array([*(inert(str(each)) for each in distinct), ""], object)[codes])
    return safe.to_csv(index=False, header=[inert(str(name)) for name in table.columns], lineterminator="\n")


def csv_file(*tables: pd.DataFrame) -> bytes:
    """Encode tables as UTF-8 CSV. Text beyond ASCII gets a byte order mark, or Excel would garble it."""
    text = csv_text(*tables)
    return text.encode() if text.isascii() else codecs.BOM_UTF8 + text.encode()

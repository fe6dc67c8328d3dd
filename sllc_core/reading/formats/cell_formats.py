"""What calamine does not give, from a workbook's XML: which numbers are percentages, and merges in ods."""

import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import TypeAlias
from xml.etree.ElementTree import Element, ParseError, fromstring, iterparse
from zipfile import ZipFile

from sllc_core.datasets import limits

Block: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
"""Merged cells: the row and column of the first, and of the last."""

_CELLS_EXAMINED = 100_000
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def ods_formats(archive: ZipFile) -> list[tuple[list[Block], set[int]]]:
    """Each sheet's merged cells, and the columns, from 1, in which most numbers are percentages.

    A sheet that is too large is refused here, because calamine would not say why it failed.
    """
    sheets, blocks, votes, top, width = [], list[Block](), Counter[int](), 0, 0
    for _, element in iterparse(archive.open("content.xml")):
        if element.tag == f"{_TABLE}table":
            sheets.append((blocks, set(+votes)))
            blocks, votes, top, width = [], Counter(), 0, 0
        elif element.tag == f"{_TABLE}table-row":
            left, bottom = 0, top + _count(element, "rows-repeated")
            for cell in element:
                kind, right = cell.get(_VALUE_TYPE), left + _count(cell, "columns-repeated")
                if kind:
                    limits.check_shape(bottom, width := max(width, right))
                    last = top + _count(cell, "rows-spanned") - 1, left + _count(cell, "columns-spanned") - 1
                    blocks += [((top, left), last)] * (last != (top, left))
                if kind in ("float", "percentage"):
                    for column in range(left, right):
                        votes[column + 1] += 1 if kind == "percentage" else -1
                left = right
            top = bottom
            element.clear()
    return sheets


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1)) or 1


def xlsx_percentages(archive: ZipFile, sheet: int) -> set[int]:
    """The columns, from 1, in which most of the first numbers are percentages."""

    def elements(part: str, path: str) -> list[dict[str, str]]:
        found = fromstring(archive.read(f"xl/{part}")).iterfind(path)
        return [{key.rpartition("}")[2]: value for key, value in each.items()} for each in found]

    votes = Counter[str]()
    with suppress(LookupError, ParseError):  # a workbook with unusual part names is read without them
        codes = {"9": "0%", "10": "0.00%"}
        codes |= {each["numFmtId"]: each["formatCode"] for each in elements("styles.xml", "{*}numFmts/*")}
        # A quoted or escaped sign is only a suffix, and leaves the number as it is.
        styles = {
            str(at)
            for at, style in enumerate(elements("styles.xml", "{*}cellXfs/*"))
            if "%" in re.sub(r'"[^"]*"|[\\_*].', "", codes.get(style.get("numFmtId", ""), ""))
        }
        if not styles:
            return set()
        targets = {each["Id"]: each["Target"] for each in elements("_rels/workbook.xml.rels", "*")}
        target = targets[elements("workbook.xml", "{*}sheets/*")[sheet]["id"]]
        with archive.open(target[1:] if target.startswith("/") else f"xl/{target}") as stream:
            cells = (each for _, each in iterparse(stream) if each.tag.endswith("}c") and len(each))
            for cell in islice(cells, _CELLS_EXAMINED):
                if cell.get("t", "n") == "n":
                    votes[cell.attrib["r"].rstrip("0123456789")] += 1 if cell.get("s", "0") in styles else -1
    return {sum((ord(letter) - 64) * 26**at for at, letter in enumerate(name[::-1])) for name in +votes}

"""Columns of text as numbers. Arrow converts plain ones; only the cells it cannot read go through Python."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sllc_core.arrays import Indices, Vector
from sllc_core.datasets.limits import LARGEST_VALUE
from sllc_core.messages import counted, listed, quoted
from sllc_core.reading.formats.grid import Cells
from sllc_core.reading.notation import MISSING_NUMBER, is_missing, readings, spellings, unit_of

_MARKS = pa.array(sorted(spellings(MISSING_NUMBER)))


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Vector
    """NaN for missing and stray cells."""
    strays: Indices
    """The positions of cells that hold something other than a usable number."""
    unit: str | None = None

    def notices(self, name: str, cells: Cells) -> list[str]:
        notices = []
        if self.unit:
            notices.append(f"Column {quoted(name)} is read as numbers, without the unit {quoted(self.unit)}.")
        if len(self.strays):
            shown = [f"row {row + 1} ({quoted(cells[row].as_py())})" for row in self.strays[:6].tolist()]
            notices.append(
                f"Column {quoted(name)} holds numbers, so {counted(len(self.strays), 'other cell')} "
                f"will count as missing: {listed(shown, total=len(self.strays))}."
            )
        return notices


def sample_of(cells: Cells, size: int) -> list[str]:
    """Cells that are not missing, from all over a column of text."""
    rows = np.random.default_rng(0).choice(len(cells), min(size, len(cells)), replace=False)
    present = _present(cells.take(rows))
    if len(present) < size / 2 < len(cells) / 2:
        present = _present(cells)
        present = present[:: 1 + len(present) // size]
    return [text.strip() for text in present.to_pylist() if not is_missing(text)]


def plain_numbers(cells: Cells, decimal: str) -> Numbers | None:
    """The column's numbers if it holds nothing else but marks for missing cells. This is the quick way."""
    if not pa.types.is_string(cells.type):
        return _checked(cells.to_numpy(zero_copy_only=False))
    if decimal == ".":
        with suppress(pa.ArrowInvalid):
            # Arrow is slow to fail on a long column of words, so the first cells go ahead.
            cells[:200].cast(pa.float64())
            return _checked(_floats(cells))
    with suppress(pa.ArrowInvalid):
        _floats(_unmarked(cells[:200], decimal))
        return _checked(_floats(_unmarked(cells, decimal)))
    return None


def read_numbers(cells: Cells, decimal: str, *, insist: bool = False) -> Numbers:
    """Any column as numbers. Unless told to `insist`, its own evidence of a decimal mark comes first."""
    if (numbers := plain_numbers(cells, decimal)) is not None:
        return numbers
    sample = sample_of(cells, 500)
    unit = common_unit(sample)
    if not insist:
        decimal = evident_decimal([text.removesuffix(unit or "") for text in sample]) or decimal
    plain = pc.match_substring_regex(cells, rf"^-?[0-9]+([{decimal}][0-9]+)?$")
    values = np.empty(len(cells))
    is_plain = plain.to_numpy(zero_copy_only=False)
    values[is_plain] = _floats(pc.replace_substring(cells.filter(plain), ",", "."))
    others = cells.filter(pc.invert(plain)).dictionary_encode()
    meanings = np.array([_value(text, decimal, unit) for text in others.dictionary.to_pylist()])
    values[~is_plain] = meanings[others.indices.to_numpy()]
    return _checked(values, unit)


def common_unit(sample: Sequence[str]) -> str | None:
    """The one unit that the cells carry, if many do."""
    units = Counter(filter(None, map(unit_of, sample)))
    for unit, count in units.most_common(1):
        if count >= 0.3 * len(sample) and count >= 0.9 * units.total():
            return unit
    return None


def evident_decimal(sample: Sequence[str]) -> str | None:
    """The mark favoured by the cells that can be read in only one way."""
    votes = Counter(next(iter(found)) for found in map(readings, sample) if len(found) == 1)
    return None if votes["."] == votes[","] else votes.most_common(1)[0][0]


def guess_decimal(
    columns: Sequence[Cells], separator: str | None, usual: str | None
) -> tuple[str, list[str]]:
    """A file's decimal mark, with a notice if nothing settles it. `usual` is the training file's."""
    texts = [cells for cells in columns[:200] if pa.types.is_string(cells.type)]
    sample = [text for cells in texts for text in cells[:200].to_pylist() if "," in text or "." in text]
    if separator != ";" and usual != "," and not any("," in text for text in sample):
        return ".", []
    sample = sample[:: 1 + len(sample) // 2000]
    if mark := evident_decimal(sample) or usual:
        return mark, []
    doubtful = [text for text in sample if len(set(readings(text).values())) == 2]
    mark = "," if separator == ";" and any("," in text for text in doubtful) else "."
    return mark, [
        f"Numbers such as {quoted(text)} are ambiguous: the mark may be decimal or separate thousands. "
        f"This one is read as {readings(text)[mark]:g}. Set the decimal mark if that is wrong."
        for text in doubtful[:1]
    ]


def _present(cells: Cells) -> Cells:
    return cells.filter(pc.invert(pc.is_in(cells, _MARKS)))


def _unmarked(cells: Cells, decimal: str) -> Cells:
    cells = pc.ascii_trim_whitespace(cells)
    cells = pc.if_else(pc.is_in(cells, _MARKS), None, cells)
    if decimal == ".":
        return cells
    if pc.any(pc.match_substring(cells, ".")).as_py():
        raise pa.ArrowInvalid("A point may separate thousands.")
    return pc.replace_substring(cells, ",", ".")


def _floats(cells: Cells) -> Vector:
    return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _value(text: str, decimal: str, unit: str | None) -> float:
    """NaN for a missing cell, and infinity for a stray one."""
    if is_missing(text):
        return np.nan
    found = readings(text.strip().removesuffix(unit or ""))
    return found.get(decimal, next(iter(found.values()), np.inf))


def _checked(values: Vector, unit: str | None = None) -> Numbers:
    if max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0)) <= LARGEST_VALUE:
        return Numbers(values, np.empty(0, dtype=np.intp), unit)
    unusable = np.abs(values) > LARGEST_VALUE
    return Numbers(np.where(unusable, np.nan, values), np.flatnonzero(unusable), unit)

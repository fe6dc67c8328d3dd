"""Later numbers in the unit that the training file had: converted where that is sure, and else refused."""

import numpy as np

from sllc_core.arrays import Vector
from sllc_core.datasets.dataset import BINARY, DURATION, FRACTION, ColumnUnit
from sllc_core.errors import DataError
from sllc_core.messages import quoted
from sllc_core.reading.cells import RawColumn
from sllc_core.reading.values import (
    PERCENT,
    DecimalMark,
    Numbers,
    read_categories,
    read_numbers,
    units_in,
)

_WHOLE = {PERCENT: 100, FRACTION: 1}
"""The number that stands for 100%."""


def column_unit(name: str, values: Vector, unit: str) -> ColumnUnit:
    """What a model must remember of a training column."""
    size = _size(values)
    is_binary = not unit and size == 1 and bool(((values == 0) | (values == 1) | np.isnan(values)).all())
    return ColumnUnit(name, BINARY if is_binary else unit, size)


def _size(values: Vector) -> float:
    """The magnitude that nine in ten of the numbers other than 0 do not exceed, roughly."""
    present = values[(values > 0) | (values < 0)]
    sizes = np.sort(np.abs(present[:: 1 + len(present) // 2000]))
    return float(f"{sizes[int(0.9 * len(sizes))]:.2g}") if len(sizes) else 0.0


def read_in_training_unit(
    name: str, raw: RawColumn, trained: ColumnUnit | None, decimal: DecimalMark, where: str
) -> tuple[Vector, list[str]]:
    """A column's numbers as the training file would have had them, and notices."""
    unit = {FRACTION: PERCENT, BINARY: ""}.get(trained.unit, trained.unit) if trained else ""
    numbers = read_numbers(raw.cells, decimal, unit, fractions=raw.holds_fractions)
    if len(numbers.strays) and (trained is None or trained.unit == BINARY):
        truths = read_categories(raw.cells, ("0", "1")).values
        if len(truths.categories) == 2:
            notice = f"Column {quoted(name)} was numbers in training, so true is read as 1 and false as 0."
            return np.where(truths.codes < 0, np.nan, truths.codes), [] if trained else [notice]
    if unit not in ("", PERCENT) and raw.holds_fractions:
        raise _other_unit(name, unit, PERCENT, where)
    if numbers.unit == DURATION != unit:
        raise _other_unit(name, "plain numbers", DURATION, where)
    if unit and len(numbers.strays) > np.count_nonzero(~np.isnan(numbers.values)) / 9:
        for other, _ in units_in(raw.cells.take(numbers.strays[:500]).to_pylist()).most_common(1):
            raise _other_unit(name, unit, other, where)
    if len(numbers.strays) == len(raw.cells):
        raise DataError(
            f"Column {quoted(name)} must hold numbers, as in training, but in {where} "
            f"it starts with {quoted(raw.cells[0].as_py())}. Check the columns and their order."
        )
    values, doubts = _rescaled(name, numbers, trained)
    return values, numbers.notices(name, raw) + doubts


def _other_unit(name: str, trained: str, found: str, where: str) -> DataError:
    return DataError(
        f"Column {quoted(name)} is in {quoted(found)} in {where}, but was in {quoted(trained)} in training. "
        f"Convert it to {quoted(trained)}."
    )


def _rescaled(name: str, numbers: Numbers, trained: ColumnUnit | None) -> tuple[Vector, list[str]]:
    """Percentages on the training file's scale.

    Where only one of the files marks them, two readings are possible. The larger is taken, unless it is
    over three times the size of the training numbers.
    """
    values, notices = numbers.values, []
    own, theirs = _WHOLE.get(numbers.unit, 0), _WHOLE.get(trained.unit if trained else "", 0)
    if not (own or theirs) or not (size := _size(values)):
        return values, []
    if trained is None:
        return values, [
            f"Column {quoted(name)} holds percentages, and the model does not record whether training had "
            "35% as 35 or as 0.35. They are read as they stand: check that, or fit the model again."
        ]
    if not theirs:
        theirs = 100 if size * 100 / own <= 3 * trained.size else 1
        notices.append(
            f"Column {quoted(name)} holds percentages, and had plain numbers in training. Judging by their "
            f"size, 35% is read as {0.35 * theirs:g}. If that is wrong, write plain numbers as in training."
        )
    elif not own:
        own = 1 if size * theirs <= 3 * trained.size else 100
        if own != theirs or (own == 100 and size < trained.size / 10):
            notices.append(
                f"Column {quoted(name)} has plain numbers, and held percentages in training. Judging by "
                f"their size, {0.35 * own:g} is read as 35%. If that is wrong, give them a percent sign."
            )
    return values if own == theirs else values * theirs / own, notices

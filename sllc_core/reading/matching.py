"""Reading a later file, of test rows or rows to predict, in the terms of the training file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from sllc_core.datasets.dataset import Layout
from sllc_core.datasets.spelling import name_key
from sllc_core.errors import DataError
from sllc_core.messages import counted, named, quoted
from sllc_core.reading import indexed
from sllc_core.reading.categories import read_categories
from sllc_core.reading.formats.grid import RawColumn
from sllc_core.reading.numeric import read_numbers
from sllc_core.reading.table import Table

Wanted: TypeAlias = Mapping[str, Sequence[str] | None]
"""The columns that are needed: each name with its known categories, or None for numbers."""


@dataclass(frozen=True, eq=False)
class Matched:
    features: pd.DataFrame | sparse.csr_array
    label: RawColumn | None
    notices: list[str]


def match_sparse(table: Table, width: int, layout: Layout) -> Matched:
    if table.grid.indexed is None:
        if len(table.columns) == 1 and not table.guesses.header:
            # Lines that hold only a label are rows of zeros.
            return Matched(sparse.csr_array((len(table), width)), table.grid.columns[0], [])
        raise DataError(f"The training data is sparse, so {quoted(table.name)} must be in LIBSVM format too.")
    rows, notices = indexed.window(table.grid.indexed, layout.index_base, width)
    return Matched(indexed.complete(rows), table.grid.columns[0], notices)


def match_columns(table: Table, wanted: Wanted, layout: Layout, *, insist: bool = False) -> Matched:
    """`insist` says that the table's decimal mark was given by the user."""
    found, notices = _locate(table, wanted, layout)
    values = {}
    for name, categories in wanted.items():
        cells = found[name].cells
        if categories is not None:
            values[name] = read_categories(cells, categories).values
            continue
        numbers = read_numbers(cells, table.guesses.decimal or layout.decimal, insist=insist)
        if len(numbers.strays) == len(cells):
            raise DataError(
                f"Column {quoted(name)} must hold numbers, as in training, but in {quoted(table.name)} "
                f"it starts with {quoted(cells[0].as_py())}. Check the columns and their order."
            )
        values[name] = numbers.values
        notices += numbers.notices(name, cells)
    return Matched(pd.DataFrame(values), found.get(layout.label or ""), notices)


def _locate(table: Table, wanted: Wanted, layout: Layout) -> tuple[dict[str, RawColumn], list[str]]:
    every = layout.columns or tuple(wanted)
    features = [name for name in every if name != layout.label]
    if table.grid.indexed is not None:
        rows, notices = indexed.window(table.grid.indexed, layout.index_base, len(features))
        found = dict(zip(features, indexed.as_columns(rows, layout.index_base), strict=True))
        return found | {layout.label or "": table.grid.columns[0]}, notices
    raws = [column.raw for column in table.columns]
    if raws[0].under_header:
        found = _by_name(raws, every)
        missing = [name for name in wanted if name not in found]
        if not missing:
            return found, []
        if not all(re.fullmatch(r"(column|feature) \d+", name) for name in wanted):
            raise DataError(
                f"{quoted(table.name)} is missing {counted(len(missing), 'column')} used in training: "
                f"{named(missing)}. Add or rename {'it' if len(missing) == 1 else 'them'}; "
                f"the file has {named(table.column_names)}."
            )
    return _by_position(table, [every, features, list(wanted)], wanted)


def _by_name(raws: Sequence[RawColumn], names: Sequence[str]) -> dict[str, RawColumn]:
    """Exact names first; then loose ones, where only one column could be meant."""
    unclaimed = {raw.name: raw for raw in raws}
    found = {name: unclaimed.pop(name) for name in names if name in unclaimed}
    alike: dict[str, list[RawColumn]] = {}
    for raw in unclaimed.values():
        alike.setdefault(name_key(raw.name), []).append(raw)
    for name in names:
        if name not in found and len(alike.get(name_key(name), ())) == 1:
            found[name] = alike.pop(name_key(name))[0]
    return found


def _by_position(
    table: Table, orders: Sequence[Sequence[str]], wanted: Wanted
) -> tuple[dict[str, RawColumn], list[str]]:
    """Of the ways to line the columns up, the one that leaves the fewest needed cells unreadable."""
    filled = [column.raw for column in table.columns]
    options = [
        dict(zip(names, raws, strict=True))
        for raws in (table.grid.columns, filled)
        for names in orders
        if len(names) == len(raws)
    ]
    if not options:
        raise DataError(
            f"{quoted(table.name)} has {counted(len(filled), 'column')} and no names to match them by, but "
            f"{len(orders[1])} are needed, or {len(orders[0])} with the label: {named(orders[0])}. "
            "Add a header or the missing columns."
        )

    def unreadable(found: dict[str, RawColumn]) -> int:
        numeric = [found[name].cells[:20] for name, categories in wanted.items() if categories is None]
        return sum(int(np.isnan(read_numbers(cells, ".").values).sum()) for cells in numeric)

    best = min(options, key=unreadable) if len(options) > 1 else options[0]
    return best, [f"The columns of {quoted(table.name)} are matched by position: {named(best)}."]

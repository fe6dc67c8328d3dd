"""Columns as categories, with the spellings of one value brought together."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pandas as pd

from sllc_core.datasets.spelling import in_order, tidy, value_key
from sllc_core.messages import listed, quoted
from sllc_core.reading.formats.grid import Cells, as_text
from sllc_core.reading.notation import MISSING

_WORD_MARKS = frozenset({"na", "null", "missing"})
"""Marks for a missing cell that may also be a category."""


@dataclass(frozen=True, eq=False)
class Categories:
    values: pd.Categorical
    merged: tuple[tuple[str, str], ...]
    """Each spelling that gave way, with the commoner one that it became."""

    def notices(self, name: str) -> list[str]:
        notices = [
            f"In column {quoted(name)}, {quoted(value)} is a value. Empty its cells if they are missing."
            for value in self.values.categories
            if value.lower() in _WORD_MARKS
        ]
        if pairs := [f"{quoted(rare)} as {quoted(common)}" for rare, common in self.merged]:
            notices.append(f"Column {quoted(name)} spells some values in several ways. Read {listed(pairs)}.")
        return notices


def read_categories(cells: Cells, known: Sequence[str] = (), *, declared: bool = False) -> Categories:
    """The `known` categories come first and keep their spelling; the others follow in sorted order.

    A format that has `declared` the column categorical has its own mark for a missing cell, so “NA” is not.
    """
    encoded = as_text(cells).dictionary_encode()
    codes = encoded.indices.to_numpy()
    spellings = [tidy(text) for text in encoded.dictionary.to_pylist()]
    counts = Counter[str]()
    for spelling, count in zip(spellings, np.bincount(codes).tolist(), strict=True):
        counts[spelling] += count
    meant = {name.lower() for name in known} if known else _WORD_MARKS if declared else _words_meant(counts)
    missing = MISSING - meant
    if "+" in (*spellings, *known) or "-" in known:
        missing -= {"-", "--"}
    groups: dict[Decimal | str, Counter[str]] = defaultdict(Counter)
    for spelling, count in counts.items():
        if spelling.lower() not in missing:
            groups[value_key(spelling)][spelling] += count
    known_by_key = {value_key(name): name for name in known}
    chosen = {
        spelling: known_by_key.get(key) or group.most_common(1)[0][0]
        for key, group in groups.items()
        for spelling in group
    }
    chosen |= {name: name for name in known if name in chosen}
    names = [*known, *in_order(set(chosen.values()) - set(known))]
    position = {name: at for at, name in enumerate(names)}
    recoded = np.array(
        [position[chosen[text]] if text in chosen else -1 for text in spellings], dtype=np.int32
    )
    return Categories(
        pd.Categorical.from_codes(recoded[codes], pd.Index(names, dtype="str")),
        tuple((spelling, name) for spelling, name in chosen.items() if spelling != name),
    )


def _words_meant(counts: Counter[str]) -> set[str]:
    """“NA” among codes such as “EU”, and “null” or “missing” as one of two values, unless they are rare."""
    values = {text: count for text, count in counts.items() if text.lower() not in MISSING}
    if not values:
        return set()
    words = ["NA"] if all(re.fullmatch("[A-Z]{2}", text) for text in values) else []
    if len(set(map(value_key, values))) == 1:
        words += ["null", "Null", "missing", "Missing"]
    return {word.lower() for word in words if counts[word] >= max(2, min(values.values()) / 2)}

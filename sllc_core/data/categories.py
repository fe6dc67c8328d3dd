"""Columns as categories, with the spellings of one value brought together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pandas as pd

from sllc_core.data.notation import MISSING
from sllc_core.data.readers.grid import Cells, as_text
from sllc_core.data.spelling import in_order, tidy, value_key
from sllc_core.data.wording import listed, quoted


@dataclass(frozen=True, eq=False)
class Categories:
    values: pd.Categorical
    merged: tuple[tuple[str, str], ...]
    """Each spelling that gave way, with the commoner one that it became."""

    def notices(self, name: str) -> list[str]:
        pairs = [f"{quoted(rare)} as {quoted(common)}" for rare, common in self.merged]
        return [f"Column {quoted(name)} spells some values in several ways. Read {listed(pairs)}."] * bool(
            pairs
        )


def read_categories(cells: Cells, known: Sequence[str] = ()) -> Categories:
    """The `known` categories come first and keep their spelling; the others follow in sorted order."""
    encoded = as_text(cells).dictionary_encode()
    codes = encoded.indices.to_numpy()
    spellings = [tidy(text) for text in encoded.dictionary.to_pylist()]
    missing = MISSING - {"-", "--"} if "+" in (*spellings, *known) or "-" in known else MISSING
    groups: dict[Decimal | str, Counter[str]] = defaultdict(Counter)
    for spelling, count in zip(spellings, np.bincount(codes).tolist(), strict=True):
        if spelling.lower() not in missing:
            groups[value_key(spelling)][spelling] += count
    known_by_key = {value_key(name): name for name in known}
    chosen = {
        spelling: known_by_key.get(key) or group.most_common(1)[0][0]
        for key, group in groups.items()
        for spelling in group
    }
    names = [*known, *in_order(set(chosen.values()) - set(known))]
    position = {name: at for at, name in enumerate(names)}
    recoded = np.array(
        [position[chosen[text]] if text in chosen else -1 for text in spellings], dtype=np.int32
    )
    return Categories(
        pd.Categorical.from_codes(recoded[codes], pd.Index(names, dtype="str")),
        tuple((spelling, name) for spelling, name in chosen.items() if spelling != name),
    )

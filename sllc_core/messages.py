"""How messages quote and list what they found in a user's file."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from os.path import commonprefix


def quoted(text: object, longest: int = 40, *, among: Iterable[object] = ()) -> str:
    """The text in quotation marks, on one line and cut short if it is long, but to none of those `among`."""
    line = str(text)
    if len(line) > longest:
        line = shortened([line, *among], longest + 1)[0]
    return "“" + "".join(c if c.isprintable() else " " for c in line) + "”"


def shortened(names: Iterable[object], longest: int) -> list[str]:
    """Cut names to `longest` characters, and never two different ones to the same text.

    Those that start alike lose their middle. If that is not enough, they get their place in sorted order.
    """
    texts = [str(name) for name in names]
    cuts = {text: _cut(text, longest) for text in sorted(set(texts))}
    shared = [0, *(len(commonprefix(pair)) for pair in pairwise(cuts)), 0]  # noqa: RUF071 (no paths)
    for is_last_resort in (False, True):
        counts = Counter(cuts.values())
        for place, text in enumerate(cuts, 1):
            if counts[cuts[text]] > 1 and len(text) > longest:
                own = _own_part(text, max(shared[place - 1 : place + 1]), 2 * longest // 3)
                end = f"#{place}" if is_last_resort else f"…{own}"
                cuts[text] = text[: max(longest - len(end), 0)] + end
    return [cuts[text] for text in texts]


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: max(longest - 1, 1)]}…"


def _own_part(text: str, shared: int, room: int) -> str:
    """Give the text from where it parts from its neighbours, or from that word's start if there is room."""
    earliest = max(shared - max(room - 2, 0), 0)
    gaps = re.finditer(r"[\W_](?=.)", text[earliest : shared + 1])
    rest = text[max((earliest + gap.end() for gap in gaps), default=min(shared, len(text) - 1)) :]
    return rest[: max(room, 1)]


def listed(items: Sequence[object], *, total: int | None = None, most: int = 6) -> str:
    """The first few items as a phrase. `total` is their true number, when `items` is only the start."""
    words = [str(item) for item in items[:most]]
    hidden = (len(items) if total is None else total) - len(words)
    if hidden > 0:
        words.append(f"{hidden:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def named(names: Iterable[object]) -> str:
    texts = list(names)
    first = texts[:6]
    return listed([quoted(name, among=first) for name in first], total=len(texts))


class Advice(str):
    """A notice that bears on how a result should be read, and so stands beside it."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def percent(probability: float) -> str:
    """A whole percentage that never claims certainty."""
    return "over 99%" if probability > 0.99 else "under 1%" if probability < 0.01 else f"{probability:.0%}"

"""How messages quote and list what they found in a user's file."""

from collections.abc import Iterable, Sequence


def quoted(text: object, longest: int = 40) -> str:
    """The text in quotation marks, on one line and cut short if it is long."""
    line = "".join(c if c.isprintable() else " " for c in str(text)[: longest + 1])
    return f"“{line[:longest]}…”" if len(line) > longest else f"“{line}”"


def listed(items: Sequence[object], *, total: int | None = None, most: int = 6) -> str:
    """The first few items as a phrase. `total` is their true number, when `items` is only the start."""
    words = [str(item) for item in items[:most]]
    hidden = (len(items) if total is None else total) - len(words)
    if hidden > 0:
        words.append(f"{hidden:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def named(names: Iterable[object]) -> str:
    return listed([quoted(name) for name in names])


class Advice(str):
    """A notice that bears on how a result should be read, and so stands beside it."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def percent(probability: float) -> str:
    """A whole percentage that never claims certainty."""
    return "over 99%" if probability > 0.99 else "under 1%" if probability < 0.01 else f"{probability:.0%}"

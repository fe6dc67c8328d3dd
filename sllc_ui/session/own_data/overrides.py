"""The reading overrides as the view options of a link.

Columns and sheets go by their number, so a link gives away no name, and a change of header loses no choice.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sllc_core.messages import quoted
from sllc_core.reading.options import COLUMN_TYPES, DECIMALS, NO_OPTIONS, SEPARATORS, ReadOptions
from sllc_ui.session import state

_MARK_NAMES = {"separator": SEPARATORS, "decimal": DECIMALS}


def _whole(text: str) -> int:
    if not 0 <= (number := int(text)) < 10**9:
        raise ValueError(text)
    return number


def _truth(text: str) -> bool:
    return bool(("false", "true").index(text.lower()))


def _wholes(text: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(map(_whole, text.split(","))))


_PARSERS: dict[str, Callable[[str], Any]] = {
    "format": str,
    "encoding": str,
    "separator": str,
    "decimal": str,
    "header": _truth,
    "skip_rows": _whole,
    "sheet": _whole,
    "label": _whole,
    "drop": _wholes,
    "exact_values": _truth,
}


def to_views(options: ReadOptions) -> dict[str, str]:
    """Every override's view option, empty where the reader guesses."""
    views = {
        f"read_{name}": _spell(name, getattr(options, name)) if options.overrides(name) else ""
        for name in _PARSERS
    }
    return views | {f"read_{kind}": _spell(kind, typed_as(options, kind)) for kind in COLUMN_TYPES}


def from_views() -> ReadOptions:
    """The overrides in the link. One that cannot be used is left to the reader's guess."""
    options = NO_OPTIONS
    for name, text in _linked().items():
        options = _applied(options, name, text) or options
    return options


def unusable() -> list[str]:
    """A notice for each override in the link that `from_views` passes over."""
    return [
        f"In the link, read_{name} cannot be {quoted(text)}, so it is left to the reader's guess."
        for name, text in _linked().items()
        if _applied(NO_OPTIONS, name, text) is None
    ]


def _linked() -> dict[str, str]:
    return {name: text for name in (*_PARSERS, *COLUMN_TYPES) if (text := state.view(f"read_{name}"))}


def _applied(options: ReadOptions, name: str, text: str) -> ReadOptions | None:
    try:
        if name in _PARSERS:
            return replace(options, **{name: _PARSERS[name](text)})
        return replace(options, types=(*options.types, *((at, name) for at in _wholes(text))))
    except ValueError:
        return None


def typed_as(options: ReadOptions, kind: str) -> tuple[str | int, ...]:
    return tuple(column for column, given in options.types if given == kind)


def _spell(name: str, value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    if isinstance(value, bool):
        return str(value).lower()
    words = {mark: word for word, mark in _MARK_NAMES.get(name, {}).items()}
    return words.get(value, str(value))

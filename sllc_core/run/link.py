"""Settings as the query of a link, and back.

A link spells out every setting, so a later change of defaults cannot change its numbers. A setting added
later must default to the behaviour that version 1 links had without it.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from sllc_core.errors import SettingsError
from sllc_core.run.settings import CHOICES, FIELDS, SPANS, Settings

LINK_VERSION = 1
_TRUTHS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


@dataclass(frozen=True)
class OpenedLink:
    settings: Settings
    notices: tuple[str, ...]
    """One for each value that could not be used."""


def to_query(settings: Settings) -> dict[str, str]:
    values = settings.explicit().values(FIELDS)
    return {"v": str(LINK_VERSION)} | {
        name: _spell(value) for name, value in zip(FIELDS, values, strict=True)
    }


def from_query(query: Mapping[str, str], base: Settings | None = None) -> OpenedLink:
    """`base`, or the defaults, with the query's usable values. Other names are passed over."""
    settings, notices = base or Settings(), []
    if query.get("v", str(LINK_VERSION)) != str(LINK_VERSION):
        notices.append(
            "This link comes from another version of SLLC Explorer, so its numbers may differ here."
        )
    for name in FIELDS:
        if name in query:
            try:
                settings = replace(settings, **{name: parse_value(name, query[name])})
            except SettingsError as error:
                notices.append(f"In the link, {error} Using {_spell(getattr(settings, name))} instead.")
    return OpenedLink(settings, tuple(notices))


def parse_value(name: str, text: str) -> Any:
    """A setting's value from its text. What is no number stays text, for `Settings` to refuse."""
    if name == "classes":
        return _parse_classes(text)
    text = text.strip().lower()[:60]
    if name in CHOICES:
        return text
    if name not in SPANS:
        if text not in _TRUTHS:
            raise SettingsError(f"{name} must be true or false, not {text!r}.")
        return _TRUTHS[text]
    if text == "auto" and SPANS[name].automatic:
        return None
    try:
        return int(text) if SPANS[name].whole else float(text)
    except ValueError:
        return text


def _parse_classes(text: str) -> tuple[str, ...]:
    if text in ("", "all"):
        return ()
    try:
        names = json.loads(text)
    except (ValueError, RecursionError):
        names = None
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise SettingsError(f'classes must be all or a list such as ["a","b"], not {text[:60]!r}.')
    return tuple(names)


def _spell(value: Any) -> str:
    if value is None:
        return "auto"
    if isinstance(value, tuple):
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False) if value else "all"
    return str(value).lower()

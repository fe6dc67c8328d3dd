"""A slide's controls. Each has a few stops, so that all that they can reach can be computed beforehand."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

from sllc_core.course.words import rounded
from sllc_core.run.settings import SETTINGS, span_of


@dataclass(frozen=True)
class Control:
    name: str
    """The setting or view whose value places a slider that is between its stops."""
    label: str
    stops: Mapping[str, Mapping[str, Any]]
    """By its words, the settings and views that each stop changes from the slide's start."""
    look: Literal["slider", "player", "buttons", "switch", "point"] = "slider"


def slider(
    name: str, values: Iterable[float], label: str = "", written: Callable[[Any], str] | None = None
) -> Control:
    """Make a slider over some values of one setting."""
    written = written or (span_of(name).written if span_of(name).percent else rounded)
    return Control(name, label or SETTINGS[name].label, {written(each): {name: each} for each in values})


def buttons(label: str, stops: Mapping[str, Mapping[str, Any]]) -> Control:
    return Control("", label, stops, "buttons")


def point(row: int, label: int, across: Iterable[float], up: Iterable[float]) -> Control:
    """Let one training row be dragged in the picture. Without a server, it lands on this grid."""
    moved = {f"({x:g}, {y:g})": {"edits": f"{row}_{x:g}_{y:g}_{label}"} for x, y in product(across, up)}
    return Control("edits", f"Row {row}", {"at home": {}} | moved, "point")

"""What a row of the table of settings is made of. Each kind checks, reads and describes its own values."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, Flag, auto
from numbers import Integral, Real
from typing import Any, TypeVar

from sllc_core.datasets.edits import MOST_EDITS, read_edits

T = TypeVar("T")
_TRUTHS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


class Stage(Flag):
    """The step of a run that reads a setting, and whose cached result a change makes stale."""

    NONE = 0
    SOURCE = auto()
    CLASSES = auto()
    SPLIT = auto()
    EDITS = auto()
    EMBEDDING = auto()
    LEARNER = auto()
    LANDMARKS = auto()
    THRESHOLD = auto()


class Panel(Enum):
    """Where the sidebar shows a setting. A comparison decides those of MAIN and MODEL by itself."""

    DATA = auto()
    """The dataset and its classes, whose choices depend on the data, and so have widgets of their own."""
    GENERATOR = auto()
    MAIN = auto()
    MODEL = auto()
    EMBEDDING = auto()
    SPLIT = auto()


class Kind:
    """A type of setting. `parse` leaves unusable text as it is, so that one check refuses it everywhere."""

    unset = "auto"
    """The word for None."""

    def accepts(self, value: Any) -> bool:
        raise NotImplementedError

    def parse(self, text: str) -> Any:
        return text.strip().lower()[:60]

    def describe(self) -> str:
        """Say which values are allowed, as the end of “It must be …”."""
        raise NotImplementedError


@dataclass(frozen=True)
class Span(Kind):
    low: float
    high: float
    stops: Sequence[float] = ()
    """The stops of the sidebar's slider. Without any, the number is typed."""
    whole: bool = False
    automatic: bool = False
    """None asks for a rule's choice."""
    percent: bool = False
    unset: str = Kind.unset

    def accepts(self, value: Any) -> bool:
        if value is None:
            return self.automatic
        return isinstance(value, Integral if self.whole else Real) and self.low <= float(value) <= self.high

    def parse(self, text: str) -> Any:
        text = super().parse(text)
        if text == self.unset and self.automatic:
            return None
        try:
            return int(text) if self.whole else float(text)
        except ValueError:
            return text

    def describe(self) -> str:
        kind, style = ("a whole number", ",.0f") if self.whole else ("a number", "g")
        return f"{kind} from {self.low:{style}} to {self.high:{style}}"

    def written(self, value: float) -> str:
        """Write a value in the fewest digits that lose nothing, since a slider tells stops apart by text."""
        if self.percent:
            return f"{100 * value:.10g}%"
        if self.whole:
            return f"{value:,}"
        texts = (f"{value:.{digits}g}" for digits in (6, 9, 17))
        return next(text for text in texts if float(text) == value).replace("e-0", "e-")


@dataclass(frozen=True)
class Choice(Kind):
    titles: Mapping[str, str]

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) and value in self.titles

    def describe(self) -> str:
        return f"one of {', '.join(self.titles)}"


class Switch(Kind):
    def accepts(self, value: Any) -> bool:
        return value in (True, False)

    def parse(self, text: str) -> Any:
        text = super().parse(text)
        return _TRUTHS.get(text, text)

    def describe(self) -> str:
        return "true or false"


@dataclass(frozen=True)
class Names(Kind):
    """A list of names."""

    empty: str = "all"
    """What no name at all stands for."""

    def accepts(self, value: Any) -> bool:
        return isinstance(value, tuple | list) and all(isinstance(name, str) for name in value)

    def parse(self, text: str) -> Any:
        try:
            names = [] if text in ("", self.empty) else json.loads(text)
        except (ValueError, RecursionError):
            names = None
        return tuple(names) if isinstance(names, list) and self.accepts(names) else text[:60]

    def describe(self) -> str:
        return 'a list of names such as ["a","b"]'


class Edits(Kind):
    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) and read_edits(value) is not None

    def parse(self, text: str) -> Any:
        return text if self.accepts(text) else text[:60] + "…" * (len(text) > 60)

    def describe(self) -> str:
        return f"at most {MOST_EDITS} of ROW, ROW_CLASS or ROW_X_Y_CLASS, joined by ~"


@dataclass(frozen=True)
class LiveSlider:
    """A slider of the live stage. It follows the hand, so its stops are finer than the sidebar's."""

    ends: tuple[str, str]
    stops: tuple[float, ...]


@dataclass(frozen=True)
class Setting:
    kind: Kind
    stage: Stage
    panel: Panel | None
    """None keeps it out of the sidebar."""
    label: str
    help: str
    live: LiveSlider | None = None
    applies: Callable[[Any], bool] = lambda settings: True
    """Whether the other settings leave this one any effect."""
    per_dataset: bool = False
    """Whether it suits one dataset alone, so that another returns it to its default."""
    flag: str | None = ""
    """On the command line, when that is not the field's name. None gives it no flag."""


def setting(
    default: T, kind: Kind, stage: Stage, panel: Panel | None, label: str, help: str, **more: Any
) -> T:
    """A dataclass field that carries its `Setting`."""
    return field(default=default, metadata={"setting": Setting(kind, stage, panel, label, help, **more)})


def decades(lowest: int, highest: int, steps: Sequence[float]) -> tuple[float, ...]:
    """The stops of a logarithmic slider, between two powers of ten."""
    return (*(float(f"{step}e{power}") for power in range(lowest, highest) for step in steps), 10.0**highest)


def spelt(value: Any, kind: Kind | None = None) -> str:
    """The text from which its kind parses a value."""
    if value is None:
        return (kind or Kind).unset
    if isinstance(value, tuple | list):
        empty = (kind if isinstance(kind, Names) else Names).empty
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False) if value else empty
    return str(value).lower()

"""What a slide is made of. It is a lesson, which the course's readers know as a scene, or an exercise."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any, Self, TypeAlias

from sllc_core.course.controls import Control
from sllc_core.datasets.edits import edited_rows
from sllc_core.figures.charts import Table
from sllc_core.figures.figure import Figure
from sllc_core.figures.stage.pictures import Picture
from sllc_core.figures.stage.view import View
from sllc_core.run.fit import Run
from sllc_core.run.link import from_query, to_query
from sllc_core.run.setting import spelt
from sllc_core.run.settings import FIELDS, SETTINGS, Settings
from sllc_core.studies.theory.problem import Problem
from sllc_core.studies.theory.stream import FRAMES

Choice: TypeAlias = dict[str, str]
"""The settings and views that differ from a slide's start, as a link spells them."""

VIEWS = {"delta": "0.05", "rescale": "0", "frame": "0"}
"""What a control can change besides the settings, and where each starts."""
DELTAS = ("0.001", "0.01", "0.05", "0.1", "0.5")
_PINNED = Settings(
    test_share=0.3,
    seed=0,
    beta=1e-3,
    gamma=0.1,
    reasonable_fraction=1.0,
    regularizer="frobenius",
    l1_penalty=0.1,
    balanced=False,
    scaling="standard",
    kernel="gaussian",
    sigma=None,
    degree=3,
    n_components=None,
    normalization="unit",
    intercept=True,
    max_basis=1000,
    recipe="paper",
)
MOONS = {"dataset": "moons", "n_samples": 500, "noise": 0.3}


def pinned(**settings: Any) -> Settings:
    """Make a lesson's settings, all spelt out, so that a change of the app's defaults cannot undo it."""
    return replace(_PINNED, **settings)


@dataclass(frozen=True, eq=False)
class Viewed(Problem):
    """A problem, with the `VIEWS` under which a slide shows it."""

    delta: float = float(VIEWS["delta"])
    rescale: bool = False
    frame: int = 0

    @classmethod
    def from_query(cls, run: Run, query: Mapping[str, str]) -> Self:
        """Read the views from a link's text. What cannot be used stays at its start."""
        delta = query["delta"] if query.get("delta") in DELTAS else VIEWS["delta"]
        frame = next((each for each in range(FRAMES) if str(each) == query.get("frame")), 0)
        index = View.from_options(run, query).problem
        return cls(run, index, float(delta), query.get("rescale") == "1", frame)


@dataclass(frozen=True)
class Exhibit:
    """What the present fit shows. `reading` may have **emphasis**, and `note` is small print."""

    reading: str
    charts: Sequence[Figure | Picture | Table] = ()
    note: str = ""
    columns: int = 0
    """By default, the charts stand side by side."""


@dataclass(frozen=True, kw_only=True)
class Slide:
    """A question, a picture with its controls, and an answer that is true wherever those stand."""

    name: str
    question: str
    task: str
    settings: Settings
    controls: Sequence[Control]
    panels: Sequence[tuple[str, str, str]] = ()
    """The picture, from the stage: each panel's step, method and title. Or else the exhibit's charts.

    A title can name the prediction's `cost`, A's `size` and how much of it is `shown`.
    """
    exhibit: Callable[[Viewed], Exhibit]
    answer: str
    by_class: bool = True
    """Of more than two classes, the exhibits set one against the rest."""

    @cached_property
    def start(self) -> dict[str, str]:
        """Every setting and view, as a link spells it."""
        query = to_query(self.settings)
        return {name: query.get(name, "") for name in FIELDS} | VIEWS

    def stops(self, control: Control) -> list[dict[str, str]]:
        """Spell out, for each stop, all that any stop of this control changes."""
        start = {name: self.start[name] for changes in control.stops.values() for name in changes}
        return [
            start | {name: _spelt(name, value) for name, value in changes.items()}
            for changes in control.stops.values()
        ]

    @cached_property
    def choices(self) -> list[Choice]:
        """All that the controls can reach."""
        reached = product(*map(self.stops, self.controls))
        return [self.choice({name: each[name] for each in stops for name in each}) for stops in reached]

    def choice(self, values: Mapping[str, Any]) -> Choice:
        """Keep those of some settings and views that differ from the start."""
        texts = {name: _spelt(name, value) for name, value in values.items() if name in self.start}
        return {name: text for name, text in sorted(texts.items()) if text != self.start[name]}

    @cached_property
    def dragged_row(self) -> int | None:
        """The number of the row that a control moves."""
        return next((row for each in self.choices for row in edited_rows(each.get("edits", ""))), None)

    def settings_at(self, choice: Mapping[str, str]) -> Settings:
        return from_query(choice, self.settings).settings

    def foresees(self, settings: Settings) -> bool:
        """Whether the controls can reach these settings."""
        wanted = self.choice(to_query(replace(settings, edits="") if self.dragged_row else settings))
        return any(wanted == {name: each[name] for name in each.keys() - VIEWS} for each in self.choices)


@dataclass(frozen=True, kw_only=True)
class Lesson(Slide):
    terms: Mapping[str, str] = field(default_factory=dict)
    """Those that the course uses here first, with their meanings. They make the glossary."""
    why: str
    formulas: Sequence[str] = ()
    """In LaTeX."""
    evidence: Callable[[Viewed], Exhibit] | None = None
    """Shown with `why`."""


@dataclass(frozen=True, kw_only=True)
class Exercise(Slide):
    """Homework, which is answered by moving the controls. Its `answer` is only on the answer sheet."""

    hint: str
    goals: Callable[[Viewed], Mapping[str, bool]]
    """What is asked of the fit on screen, and whether each is so."""
    solution: Mapping[str, str]
    """One way to meet them all: some controls' labels, with the words of a stop."""


def _spelt(name: str, value: Any) -> str:
    if name not in SETTINGS:
        return str(value)
    kind = SETTINGS[name].kind
    return value if isinstance(value, str) else spelt(kind.parse(spelt(value, kind)), kind)

"""What a lesson is made of. The course's readers know it as a scene."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sllc_core.figures.charts import Table
from sllc_core.figures.figure import Figure
from sllc_core.figures.stage.pictures import Picture
from sllc_core.run.settings import Settings
from sllc_core.studies.theory.problem import Problem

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
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def pinned(**settings: Any) -> Settings:
    """Make a lesson's settings, all spelt out, so that a change of the app's defaults cannot undo it."""
    return replace(_PINNED, **settings)


@dataclass(frozen=True)
class Exhibit:
    """What the present fit shows. `reading` is Markdown, and `note` is small print in plain text."""

    reading: str
    charts: Sequence[Figure | Picture | Table] = ()
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """A question and its answer, in plain text that is true of `settings` and `tries`."""

    name: str
    question: str
    terms: Mapping[str, str] = field(default_factory=dict)
    """Those that the course uses here first, with their meanings. They make the glossary."""
    task: str
    settings: Settings
    tries: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """A button's label, and what it changes from `settings`."""
    panels: Sequence[tuple[str, str, str]] = ()
    """The picture, from the stage: each panel's step, method and title. Or else the exhibit's charts."""
    sliders: Sequence[str] = ()
    """The stage's, under its panels."""
    exhibit: Callable[[Problem], Exhibit]
    """It may draw a control of its own."""
    answer: str
    why: str
    formulas: Sequence[str] = ()
    evidence: Callable[[Problem], Exhibit] | None = None
    """Shown with `why`."""
    by_class: bool = True
    """Of more than two classes, the exhibits set one against the rest."""

    @property
    def trials(self) -> dict[str, Settings]:
        tried = {label: replace(self.settings, **changes) for label, changes in self.tries.items()}
        return {"Start": self.settings} | tried

    def foresees(self, settings: Settings) -> bool:
        """Whether these are one of the trials, give or take the lesson's own sliders."""
        moved = {name: getattr(settings, name) for name in self.sliders}
        return any(replace(each, **moved).explicit() == settings.explicit() for each in self.trials.values())


def rounded(value: float) -> str:
    """Three significant digits, or more near 1, where verdicts turn. Extremes get a power of ten."""
    if value == 0 or 1e-3 <= abs(value) < 9.99e5:
        shown = next((near for digits in (3, 4, 6) if (near := float(f"{value:.{digits}g}")) != 1), 1.0)
        return f"{shown:,g}".replace("-", "−")
    digits, power = f"{value:.2e}".split("e")
    factor = "" if float(digits) == 1 else f"{float(digits):g} × ".replace("-", "−")
    return f"{factor}10{str(int(power)).translate(_SUPERSCRIPTS)}"

"""What a lesson is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sllc_core.run.settings import Settings
from sllc_core.studies.theory.problem import Problem
from sllc_ui.pages.theory.exhibit import Exhibit

START = "Start"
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
)
MOONS = {"dataset": "moons", "n_samples": 500, "noise": 0.3}


def pinned(**settings: Any) -> Settings:
    """Every setting is spelt out, so that a change of the app's defaults cannot undo a lesson."""
    return replace(_PINNED, **settings)


@dataclass(frozen=True)
class Lesson:
    """The prose is Markdown and holds for any settings. Whatever depends on them comes from `exhibit`."""

    name: str
    title: str
    summary: str
    idea: str
    formulas: Sequence[str]
    settings: Settings
    question: str
    tries: Mapping[str, Mapping[str, Any]]
    """A button's label, and what it changes from `settings`."""
    exhibit: Callable[[Problem], Exhibit]
    explanation: str

    @property
    def scenes(self) -> dict[str, Settings]:
        """The starting settings, then those of each thing to try."""
        tried = {label: replace(self.settings, **changes) for label, changes in self.tries.items()}
        return {START: self.settings} | tried

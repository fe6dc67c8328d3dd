"""The Theory page's sections. Only the one in view is computed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sllc_core.studies.theory.problem import Problem
from sllc_ui.components import widgets
from sllc_ui.pages.theory import bound, goodness, landmarks, online, stability
from sllc_ui.pages.theory.exhibit import Exhibit


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    idea: str
    formulas: Sequence[str]
    exhibit: Callable[[Problem], Exhibit]
    """Also draws the section's own controls."""


SECTIONS = {
    section.name: section
    for section in (
        Section("goodness", "Goodness", goodness.IDEA, goodness.FORMULAS, goodness.section),
        Section("landmarks", "Balcan's theorem", landmarks.IDEA, landmarks.FORMULAS, landmarks.section),
        Section("bound", "The bound", bound.IDEA, bound.FORMULAS, bound.section),
        Section("stability", "Stability", stability.IDEA, stability.FORMULAS, stability.section),
        Section(
            "held-out",
            "Held-out guarantee",
            bound.HELD_OUT_IDEA,
            bound.HELD_OUT_FORMULAS,
            bound.held_out_section,
        ),
        Section("online", "Online learning", online.IDEA, online.FORMULAS, online.section),
    )
}


def picker() -> Section:
    titles = {name: section.title for name, section in SECTIONS.items()}
    return SECTIONS[widgets.tabs(titles, "Section", "section", online.pause)]

"""The Theory page's sections. Only the one in view is computed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import streamlit as st

from sllc_core.studies.theory.problem import Problem
from sllc_ui.components import widgets
from sllc_ui.pages.theory import bound, goodness, landmarks, online, stability
from sllc_ui.pages.theory.exhibit import Exhibit
from sllc_ui.session import state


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
    chosen = SECTIONS.get(state.view("section"), SECTIONS["goodness"])
    st.segmented_control(
        "Section",
        list(SECTIONS),
        format_func=lambda name: SECTIONS[name].title,
        required=True,
        label_visibility="collapsed",
        **widgets.bound("section", chosen.name, _choose),
    )
    return chosen


def _choose(name: str) -> None:
    online.pause()
    state.set_view("section", name)

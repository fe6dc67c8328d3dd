"""The lessons in order, and how a visitor moves between them."""

import streamlit as st

from sllc_core.run.link import to_query
from sllc_ui.pages.lessons import (
    bound,
    goodness,
    kernel,
    mahalanobis,
    one_knob,
    overfitting,
    rank_one,
    reasonable,
    results,
    separator,
)
from sllc_ui.pages.lessons.lesson import Lesson
from sllc_ui.session import state

_ORDER = (
    mahalanobis,
    goodness,
    separator,
    rank_one,
    one_knob,
    reasonable,
    bound,
    results,
    kernel,
    overfitting,
)
LESSONS: dict[str, Lesson] = {module.LESSON.name: module.LESSON for module in _ORDER}


def expand_short_link() -> None:
    """Call before the URL is read. A link that only names a lesson gains that lesson's settings.

    A full link, known by its version, already has all of its own.
    """
    query = st.query_params.to_dict()
    if "v" not in query and (lesson := LESSONS.get(query.get("lesson", ""))):
        st.query_params.from_dict(to_query(lesson.settings) | query)


def current() -> Lesson | None:
    return LESSONS.get(state.view("lesson"))


def open_lesson(name: str | None) -> None:
    """None returns to the contents, and to the settings that the visitor had there."""
    if name is None:
        state.restore()
    else:
        if current() is None and not (state.settings_aside() and _left_by_a_lesson()):
            state.set_aside()
        state.set_settings(LESSONS[name].settings)
    state.set_view("lesson", name)


def _left_by_a_lesson() -> bool:
    """Whether the settings are still a lesson's, as after a visit to another page."""
    now = state.settings().explicit()
    return any(scene.explicit() == now for lesson in LESSONS.values() for scene in lesson.scenes.values())

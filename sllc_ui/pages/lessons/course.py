"""The lessons in order, how a visitor moves between them, and what surrounds each one's exhibit."""

import streamlit as st

from sllc_core.run.link import to_query
from sllc_ui.components import shell, widgets
from sllc_ui.components.text import plain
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
from sllc_ui.pages.lessons.lesson import MOONS, Lesson, pinned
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
_CONCLUSION = (
    "**In sum.** SLLC learns a similarity for a linear classifier, by a small convex problem, and needs "
    "one landmark. Its guarantee has the right form, but needs far more rows than most data has."
)


def expand_short_link() -> None:
    """Call before the URL is read. A link that only names a lesson gains that lesson's settings.

    A full link, known by its version, already has all of its own.
    """
    query = st.query_params.to_dict()
    if "v" not in query and (lesson := LESSONS.get(query.get("lesson", ""))):
        st.query_params.from_dict(to_query(lesson.settings) | query)


def current() -> Lesson | None:
    return LESSONS.get(state.view("lesson"))


def _open_lesson(name: str | None) -> None:
    """None returns to the contents, and to the settings that the visitor had there."""
    state.borrow(LESSONS[name].settings if name else None)
    state.set_view("lesson", name)


def contents() -> None:
    if not state.presenting():
        with st.sidebar:
            st.title("SLLC Explorer", anchor=False)
            shell.presenter_toggle()
    if unknown := state.view("lesson"):
        st.warning(plain(f"There is no lesson called “{unknown[:60]}”. Choose one below."))
    st.subheader("The paper, one experiment at a time", anchor=False)
    st.caption("Each lesson sets the controls, asks you to predict something, and answers with live numbers.")
    for number, lesson in enumerate(LESSONS.values(), 1):
        with st.container(horizontal=True, vertical_alignment="center", key=f"lesson-row-{number}"):
            st.button(
                f"{number} · {lesson.title}",
                key=f"open-{lesson.name}",
                on_click=_open_lesson,
                args=(lesson.name,),
                width=440 if state.presenting() else 330,
            )
            if not state.presenting():
                st.markdown(lesson.summary)
    _future_work()


def heading(lesson: Lesson) -> None:
    names = list(LESSONS)
    place = names.index(lesson.name)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.subheader(f"{place + 1} · {lesson.title}", anchor=False)
        with st.container(horizontal=True, gap="xsmall", width="content"):
            for label, target, disabled in (
                ("Previous", names[place - 1], place == 0),
                ("Contents", None, False),
                ("Next", names[(place + 1) % len(names)], place == len(names) - 1),
            ):
                st.button(label, key=label.lower(), on_click=_open_lesson, args=(target,), disabled=disabled)


def question(lesson: Lesson) -> None:
    """The scene that the controls now match is lit."""
    scenes, now = lesson.scenes, state.settings().explicit()
    matching = next((label for label, settings in scenes.items() if settings.explicit() == now), None)
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**Predict, then try.** {lesson.question}")
        st.pills(
            "Things to try",
            list(scenes),
            label_visibility="collapsed",
            wrap=True,
            **widgets.bound(
                "scene", matching, lambda label: state.set_settings(scenes.get(label, state.settings()))
            ),
        )


def explanation(lesson: Lesson) -> None:
    if not state.presenting():
        # A key of its own folds it again for each lesson, so that it does not give the next answer away.
        with st.container(key=f"why-{lesson.name}"), st.expander("The answer, and why"):
            st.markdown(lesson.explanation)
            st.markdown(f"[Link to this lesson](Lessons?lesson={lesson.name})")
    if lesson.name == list(LESSONS)[-1]:
        st.markdown(_CONCLUSION)
        _future_work()


def _future_work() -> None:
    online = state.link_borrowing(pinned(**MOONS, beta=0.01)) | {"section": "online"}
    selection = pinned(dataset="breast-cancer", regularizer="l21", kernel="none", beta=0.05)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("The slides' future work:", width="content")
        for page, label, query in (
            (shell.PAGES["Theory"], "learning online", online),
            ("app.py", "selecting features with l21", state.link_borrowing(selection)),
        ):
            st.page_link(page, label=f":primary[{label} →]", query_params=query)

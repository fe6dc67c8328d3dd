"""One lesson on screen: the question, its picture and control, and the answer once it is asked for."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from sllc_core.figures.stage.view import View
from sllc_core.run.explanation import method_warnings
from sllc_core.run.settings import DATASETS, RECIPE_NAMES
from sllc_core.studies.theory.problem import Problem
from sllc_ui.components import charts, loading, scripts, stage, widgets
from sllc_ui.components.text import plain
from sllc_ui.pages.lessons import course
from sllc_ui.pages.lessons.lesson import Exhibit, Lesson
from sllc_ui.session import state
from sllc_ui.session.slots import Slot, callback

_ASKS_WHY = Slot("asks_why", bool)
"""A button's own value lasts one run, and a release may start the next at once."""


def show(lesson: Lesson) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="heading"):
        st.subheader(lesson.question, anchor=False)
        with st.container(horizontal=True, gap="xsmall", width="content"):
            place = course.navigation(lesson)
            if state.presenting():
                scripts.mount("scripts/keys", "keys", {})
    run = loading.run(state.settings())
    problem = Problem(run, View.from_options(run, {"class": state.view("class")}).problem)
    slide = st.container(horizontal=True, gap="medium", key="slide")
    left, side = slide.container(gap="small"), slide.container(key="side", gap="xsmall")
    picture = left.container(key="picture")
    with left.container(horizontal=True, vertical_alignment="center", key="control"):
        _tries(lesson)
        with st.spinner("Running the experiment"):
            exhibit = lesson.exhibit(problem)
    with picture:
        if lesson.panels:
            stage.show(run, _layout(lesson, problem))
        else:
            _charts(lesson.name, exhibit, problem)
    with side:
        data = f"{DATASETS[run.settings.dataset].split(' (')[0]}, {len(run.dataset):,} rows"
        st.caption(f"{place} · {data} · {RECIPE_NAMES[run.settings.recipe]}")
        if lesson.by_class and len(run.similarities) > 1:
            classes = run.dataset.classes
            chosen = widgets.linked("class", classes[problem.index])
            st.selectbox("One class against the rest", classes, problem.index, **chosen)
        with st.container(key="terms", gap=None):
            for term, meaning in lesson.terms.items():
                st.markdown(f"**{term}:** {meaning}.")
        st.markdown(f":primary[**{lesson.task}**]")
        _answer(lesson, exhibit, problem)


def _tries(lesson: Lesson) -> None:
    """Offer the lesson's things to try, and light the one that the settings now match."""
    trials, now = lesson.trials, state.settings()
    matching = next((label for label, each in trials.items() if each.explicit() == now.explicit()), None)
    if lesson.tries:
        chosen = widgets.bound("trial", matching, lambda label: state.set_settings(trials.get(label, now)))
        st.pills(
            "Things to try", list(trials), default=matching, label_visibility="collapsed", wrap=True, **chosen
        )


def _layout(lesson: Lesson, problem: Problem) -> dict[str, Any]:
    key = {"margin": "pale: a close call", "pinned": "at the start"}
    if all(step != "decision" for step, _, _ in lesson.panels):
        key["margin"] = ""
    if problem.tau == 1 and "reasonable_fraction" not in lesson.sliders:
        key |= {"reasonable": "", "other": ""}
    return {
        "lesson": lesson.name,
        "panels": lesson.panels,
        "sliders": lesson.sliders,
        "key": key,
        "words": {"pinned": "was {accuracy}", "rankOne": ""},  # that note would give the answer away
    }


def _charts(key: str, exhibit: Exhibit, problem: Problem) -> None:
    count, scope = len(exhibit.charts), f"{key} {hash(problem.run.stages.key)}"
    charts.grid(f"exhibit-{key}", exhibit.charts, columns=count, height=300, scope=scope)


def _answer(lesson: Lesson, exhibit: Exhibit, problem: Problem) -> None:
    if state.view("answer") != "1":
        _ASKS_WHY.set(False)
        st.button("Show the answer", key="reveal", on_click=state.set_view, args=("answer", "1"))
        return
    with st.container(border=True, key="findings", gap="xsmall"):
        is_foreseen = lesson.foresees(problem.settings)
        st.markdown(lesson.answer if is_foreseen else f"*On this scene's own settings:* {lesson.answer}")
        st.markdown(exhibit.reading)
        method = lesson.panels[0][1] if lesson.panels else "SLLC"
        notes = [] if is_foreseen else method_warnings(problem.run, method)
        if small_print := " ".join([exhibit.note, *notes]).strip():
            st.caption(plain(small_print))
    st.button("Why?", key="why", on_click=_ASKS_WHY.set, args=(True,))
    if _ASKS_WHY.get():
        _why_dialog(callback("why", _why, lesson, problem))


@st.dialog("Why?", width="large", on_dismiss=lambda: _ASKS_WHY.set(False))
def _why_dialog(show: Callable[[], None]) -> None:
    show()


def _why(lesson: Lesson, problem: Problem) -> None:
    with st.container(key="reasons", gap="xsmall"):
        st.markdown(lesson.why)
        with st.container(horizontal=True, horizontal_alignment="center", gap="medium"):
            for formula in lesson.formulas:
                st.latex(formula, width="content")
        with st.spinner("Running the experiment"):
            found = lesson.evidence(problem) if lesson.evidence else Exhibit("")
        st.markdown(f"{found.reading} {plain(found.note)}")
        if found.charts:
            _charts("why", found, problem)

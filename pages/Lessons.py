"""Lessons: the talk as ten short experiments."""

import streamlit as st

from sllc_ui.components import controls, loading, shell
from sllc_ui.pages.lessons import course, panels
from sllc_ui.pages.theory import exhibit

course.expand_short_link()
shell.start("Lessons")
exhibit.keep_on_page("lesson")
lesson = course.current()
if lesson is None:
    panels.contents()
else:
    settings = controls.sidebar()
    panels.heading(lesson)
    exhibit.introduce(lesson.idea, lesson.formulas)
    panels.question(lesson)
    with shell.refusals():
        problem = exhibit.chosen_problem(loading.run(settings))
        with st.container(), st.spinner("Running the experiment"):
            shown = lesson.exhibit(problem)
        exhibit.show(lesson.name, shown, problem)
    panels.explanation(lesson)

"""Lessons: the talk as ten short experiments."""

import streamlit as st

from sllc_ui.components import controls, shell
from sllc_ui.pages.lessons import course
from sllc_ui.pages.theory import exhibit

course.expand_short_link()
shell.start("Lessons")
exhibit.keep_on_page("lesson")
lesson = course.current()
if lesson is None:
    course.contents()
else:
    controls.sidebar()
    course.heading(lesson)
    exhibit.introduce(lesson.idea, lesson.formulas)
    course.question(lesson)
    with shell.refusals():
        problem = exhibit.chosen_problem()
        with st.container(), st.spinner("Running the experiment"):
            shown = lesson.exhibit(problem)
        exhibit.show(lesson.name, shown, problem)
    course.explanation(lesson)

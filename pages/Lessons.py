"""Lessons: the course, one question at a time."""

from sllc_ui.components import controls, shell, widgets
from sllc_ui.pages.lessons import course, online, slide
from sllc_ui.session import state

lesson = course.start()
if lesson is None:
    course.contents()
else:
    if not state.presenting():
        controls.sidebar(sliders=not lesson.sliders)
    with shell.refusals():
        slide.show(lesson)
widgets.catch_up()
online.next_frame()

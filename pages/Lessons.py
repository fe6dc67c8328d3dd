"""Lessons: the course, one question at a time."""

from sllc_ui.components import controls
from sllc_ui.pages.lessons import course, slide
from sllc_ui.session import state

lesson = course.start()
if lesson is None:
    course.contents()
else:
    if not state.presenting():
        controls.sidebar(sliders=not lesson.sliders)
    slide.show(lesson)

"""Lessons: the course, one question at a time."""

from sllc_core.course.contents import SLIDES
from sllc_ui.pages import lessons
from sllc_ui.session import state

slide = SLIDES.get(state.view("lesson"))
lessons.sidebar(slide)
lessons.show(slide)
if slide is None:
    lessons.extras()

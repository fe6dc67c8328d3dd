"""Lessons: the course, one question at a time."""

from sllc_core.course.contents import SLIDES
from sllc_core.course.slide import Lesson
from sllc_ui.components import controls
from sllc_ui.pages import lessons
from sllc_ui.session import state

slide = SLIDES.get(state.view("lesson"))
if isinstance(slide, Lesson) and not state.presenting():  # an exercise keeps its own data and settings
    controls.sidebar(without=[each.name for each in slide.controls if each.look == "slider"])
lessons.show(slide)
if slide is None:
    lessons.extras()

"""The visitor's place in the course, as the short link that its page speaks."""

from collections.abc import Mapping

from sllc_core.course.contents import SLIDES
from sllc_core.course.slide import VIEWS
from sllc_core.run.link import to_query
from sllc_ui.session import state
from sllc_ui.session.slots import Slot

PAGE_VIEWS = ("lesson", "route", "answer", *VIEWS)
"""Those that are dropped on leaving the page."""
_SERIAL = Slot("course_serial", int)


def whole_link(query: Mapping[str, str]) -> dict[str, str]:
    """Give a link that only names a slide that slide's settings. A whole link has its own."""
    slide = None if "v" in query else SLIDES.get(query.get("lesson", ""))
    return (to_query(slide.settings) if slide else {}) | dict(query)


def place() -> dict[str, str]:
    views = {name: state.view(name) for name in (*PAGE_VIEWS, "presenter", "class") if state.view(name)}
    slide = SLIDES.get(state.view("lesson"))
    return views | (slide.choice(to_query(state.settings())) if slide else {})


def go(serial: int, place: Mapping[str, str]) -> None:
    """Move to a place. One without a slide returns to the settings that the visitor had before."""
    if serial <= _SERIAL.get():  # the browser may send a release twice, or out of order
        return
    _SERIAL.set(serial)
    slide = SLIDES.get(place.get("lesson", ""))
    state.use_lesson_settings(slide.settings_at(place) if slide else None)
    for name in (*PAGE_VIEWS, "presenter", *["class"] * bool(slide)):
        state.set_view(name, str(place[name]) if name in place else None)

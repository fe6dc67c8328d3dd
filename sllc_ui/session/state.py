"""A visitor's settings and view options, kept in the session and mirrored in the URL.

A lesson lays its settings over the visitor's own. While it does, every change goes to the lesson's.
Those that were changed on another page become the visitor's own on returning to the course.
"""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from sllc_core.figures.stage.changes import split_changes
from sllc_core.figures.stage.view import OPTIONS
from sllc_core.run.link import LINK_VERSION, from_query, to_query
from sllc_core.run.setting import spelt
from sllc_core.run.settings import FIELDS, Settings
from sllc_ui.session.slots import Slot


@dataclass
class _State:
    own: Settings = field(default_factory=Settings)
    lessons: Settings | None = None
    """A lesson's, which follow the visitor to the other pages."""
    views: dict[str, str] = field(default_factory=dict)
    """What changes the picture but not the numbers."""
    page_only: set[str] = field(default_factory=set)
    dataset_only: dict[str, str] = field(default_factory=dict)
    page: str = ""
    has_arrived: bool = False
    """Whether this run opens a page, whose address is already an entry of the browser's history."""
    navigated: str | None = None
    """When the browser last went back or forward."""
    heard: int = 0
    """The serial of the last release that was taken."""
    link_notices: tuple[str, ...] = ()
    lock: threading.Lock = field(default_factory=threading.Lock)
    """A release and a click arrive on different threads."""

    @property
    def settings(self) -> Settings:
        return self.lessons or self.own

    @settings.setter
    def settings(self, new: Settings) -> None:
        if self.lessons not in (None, new) and "lesson" not in self.views:
            self.views[_REWORKED] = "1"
        self.own, self.lessons = (self.own, new) if self.lessons else (new, None)

    def linked_views(self) -> dict[str, str]:
        in_use = (None, self.own.dataset, self.settings.dataset)
        return {name: text for name, text in self.views.items() if self.dataset_only.get(name) in in_use}

    def link(self, lessons: Settings | None) -> dict[str, str]:
        """Give the link's query. The visitor's own settings ride with a lesson's, so a reload keeps both."""
        if lessons is None:
            return to_query(self.own)
        names = ["dataset", *(name for name in FIELDS if getattr(self.own, name) != getattr(Settings, name))]
        chosen = {name: spelt(getattr(self.own, name)) for name in names}
        return to_query(lessons) | {"own": urlencode(chosen)}


_REWORKED = "reworked"
"""The view that marks a lesson's settings as changed on another page."""
_STATE = Slot("state", _State)
HEARD_BY_PAGE = Slot("heard_by_page", int)
"""The serial of the last release before this run began."""
SHOWS_RELEASES = Slot("shows_releases", lambda: True)
"""Whether a release needs a rerun. A page on which only the stage follows the sliders says no, at its end."""


def settings() -> Settings:
    return _STATE.get().settings


def set_settings(new: Settings) -> None:
    state = _STATE.get()
    state.settings, state.link_notices = new, ()


def update(**changes: Any) -> None:
    state = _STATE.get()
    with state.lock:
        state.settings, state.link_notices = state.settings.changed(**changes), ()


def update_for(dataset: str, **changes: Any) -> None:
    """Change the visitor's settings and a lesson's, whichever use this dataset, after it has changed."""
    state = _STATE.get()
    if state.own.dataset == dataset:
        state.own = state.own.changed(**changes)
    if state.settings.dataset == dataset:
        update(**changes)


def use_lesson_settings(lessons: Settings | None) -> None:
    """Lay a lesson's settings over the visitor's own. None lifts them."""
    state = _STATE.get()
    state.lessons, state.link_notices = lessons, ()
    set_view(_REWORKED, None)


def has_lesson_settings() -> bool:
    return _STATE.get().lessons is not None


def lesson_link(lessons: Settings) -> dict[str, str]:
    """The query of a link that does what `use_lesson_settings` does."""
    state = _STATE.get()
    left = {*state.page_only, *OPTIONS}
    views = {name: text for name, text in state.linked_views().items() if name not in left}
    return state.link(lessons) | views


def view(name: str, default: str = "") -> str:
    """A view option. It may come from a link, so treat it as any text."""
    return _STATE.get().views.get(name, default)


def set_view(name: str, value: str | None, *, page_only: bool = False, dataset: str | None = None) -> None:
    """Set a view option, or remove it with None. A `page_only` one is dropped on leaving the page.

    With `dataset`, the option is in the link only while that dataset is in use.
    """
    state = _STATE.get()
    if value is None:
        state.views.pop(name, None)
    else:
        state.views[name] = value
    if page_only:
        state.page_only.add(name)
    if dataset:
        state.dataset_only[name] = dataset


def reset_views() -> None:
    """Release the singled-out class, the anchors and the colour lock, which suit one dataset's fits alone."""
    for name in OPTIONS:
        set_view(name, None)


def presenting() -> bool:
    return view("presenter").lower() in ("1", "true", "yes")


def link_notices() -> tuple[str, ...]:
    return _STATE.get().link_notices


def take_release(serial: int, changes: Mapping[str, Any]) -> None:
    """Apply what the hand has let go of. The browser may send it twice, or out of order."""
    if serial > _STATE.get().heard:
        numbers, options = split_changes(changes, settings().dataset)
        update(**numbers)
        for name, text in options.items():
            set_view(name, text or None)
        _STATE.get().heard = serial


def note_releases() -> None:
    HEARD_BY_PAGE.set(_STATE.get().heard)


def read_url(page: str, query: dict[str, str]) -> None:
    """Take the URL's values on arrival at a page, or after Back. At other times they can lag."""
    state = _STATE.get()
    navigated = query.pop("navigated", state.navigated)
    is_new = page != state.page or navigated != state.navigated
    state.has_arrived = page != state.page or not query
    if is_new:
        state.link_notices = ()
    if page == "Lessons" and state.views.pop(_REWORKED, ""):
        state.own, state.lessons = state.settings, None
    if page != state.page:
        state.views = {name: value for name, value in state.views.items() if name not in state.page_only}
    state.page, state.navigated = page, navigated
    if query and is_new:
        opened = from_query(query, state.settings)
        if "own" in query:
            state.own = from_query(
                {"v": query.get("v", str(LINK_VERSION)), **dict(parse_qsl(query["own"]))}
            ).settings
        if "v" in query:
            state.lessons = opened.settings if {"own", "lesson"} & query.keys() else None
        state.settings, state.link_notices = opened.settings, opened.notices
        views = {name: value for name, value in query.items() if name not in ("v", "own", *FIELDS)}
        # A whole link replaces the options, except those of data that it is not about.
        dropped = state.linked_views() if "v" in query else {}
        state.views = {name: text for name, text in state.views.items() if name not in dropped} | views


def link() -> dict[str, str]:
    state = _STATE.get()
    return state.link(state.lessons) | state.linked_views()


def has_arrived() -> bool:
    return _STATE.get().has_arrived


def write_url() -> None:
    """Put the link in the address, as a step for Back. On arrival `page.js` writes it, and adds no step."""
    if not has_arrived():
        st.query_params.from_dict(link())

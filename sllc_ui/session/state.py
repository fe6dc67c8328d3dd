"""A visitor's settings and view options, kept in the session and mirrored in the URL.

A lesson lays its settings over the visitor's own. While it does, every change goes to the lesson's.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from sllc_core.figures.stage.view import OPTIONS
from sllc_core.run.link import LINK_VERSION, from_query, to_query
from sllc_core.run.setting import spelt
from sllc_core.run.settings import FIELDS, Settings
from sllc_ui.session.slots import Slot


@dataclass
class _State:
    own: Settings = field(default_factory=Settings)
    borrowed: Settings | None = None
    """A lesson's, which follow the visitor to the other pages."""
    views: dict[str, str] = field(default_factory=dict)
    """What changes the picture but not the numbers."""
    page_only: set[str] = field(default_factory=set)
    dataset_only: dict[str, str] = field(default_factory=dict)
    page: str = ""
    written: dict[str, str] = field(default_factory=dict)
    """The query as last written, to tell a new link from our own echo."""
    changed: bool = False
    link_notices: tuple[str, ...] = ()

    @property
    def settings(self) -> Settings:
        return self.borrowed or self.own

    @settings.setter
    def settings(self, new: Settings) -> None:
        self.own, self.borrowed = (self.own, new) if self.borrowed else (new, None)

    def linked_views(self) -> dict[str, str]:
        in_use = (None, self.own.dataset, self.settings.dataset)
        return {name: text for name, text in self.views.items() if self.dataset_only.get(name) in in_use}

    def link(self, borrowed: Settings | None) -> dict[str, str]:
        """The visitor's own settings ride along with a lesson's, so that a reload keeps both."""
        if borrowed is None:
            return to_query(self.own)
        names = ["dataset", *(name for name in FIELDS if getattr(self.own, name) != getattr(Settings, name))]
        chosen = {name: spelt(getattr(self.own, name)) for name in names}
        return to_query(borrowed) | {"own": urlencode(chosen)}


_STATE = Slot("state", _State)


def settings() -> Settings:
    return _STATE.get().settings


def settings_reader() -> Callable[[], Settings]:
    """`settings`, for any thread."""
    state = _STATE.get()
    return lambda: state.settings


def set_settings(new: Settings) -> None:
    state = _STATE.get()
    state.settings, state.changed, state.link_notices = new, True, ()


def update(**changes: Any) -> None:
    set_settings(settings().changed(**changes))


def update_for(dataset: str, **changes: Any) -> None:
    """After the data itself has changed: for the visitor's settings and a lesson's, whichever use it."""
    state = _STATE.get()
    if state.own.dataset == dataset:
        state.own = state.own.changed(**changes)
    if state.settings.dataset == dataset:
        update(**changes)


def borrow(lessons: Settings | None) -> None:
    """Lay a lesson's settings over the visitor's own. None lifts them."""
    state = _STATE.get()
    state.borrowed, state.changed, state.link_notices = lessons, True, ()


def is_borrowing() -> bool:
    return _STATE.get().borrowed is not None


def link_borrowing(lessons: Settings) -> dict[str, str]:
    """The query of a link that does what `borrow` does."""
    state = _STATE.get()
    left = {*state.page_only, *OPTIONS}
    views = {name: text for name, text in state.linked_views().items() if name not in left}
    return state.link(lessons) | views


def view(name: str, default: str = "") -> str:
    """A view option. It may come from a link, so treat it as any text."""
    return _STATE.get().views.get(name, default)


def set_view(name: str, value: str | None, *, page_only: bool = False, dataset: str | None = None) -> None:
    """None removes the option. A `page_only` option is dropped when the visitor leaves the page.

    With `dataset`, the option is in the link only while that dataset is in use.
    """
    state = _STATE.get()
    state.changed = True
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


def read_url(page: str) -> None:
    """Take the URL's values when it is a pasted link or the browser went back. A page change empties it."""
    state, query = _STATE.get(), st.query_params.to_dict()
    if page != state.page:
        state.views = {name: value for name, value in state.views.items() if name not in state.page_only}
        state.page = page
    if query and query != state.written and not state.changed:
        opened = from_query(query, state.settings)
        if "own" in query:
            state.own = from_query(
                {"v": query.get("v", str(LINK_VERSION)), **dict(parse_qsl(query["own"]))}
            ).settings
        if "v" in query:
            state.borrowed = opened.settings if {"own", "lesson"} & query.keys() else None
        state.settings, state.link_notices = opened.settings, opened.notices
        views = {name: value for name, value in query.items() if name not in ("v", "own", *FIELDS)}
        # A whole link replaces the options, except those of data that it is not about.
        dropped = state.linked_views() if "v" in query else {}
        state.views = {name: text for name, text in state.views.items() if name not in dropped} | views
        state.written = query


def write_url() -> None:
    state = _STATE.get()
    state.written, state.changed = state.link(state.borrowed) | state.linked_views(), False
    if st.query_params.to_dict() != state.written:
        st.query_params.from_dict(state.written)

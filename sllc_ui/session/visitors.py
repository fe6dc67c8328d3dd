"""The visitors, one for each open tab. Each holds their own data, which a route finds by their secret key."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import streamlit as st


@dataclass(eq=False)
class Visitor:
    key: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    slots: dict[str, Any] = field(default_factory=dict)
    left_at: float | None = None

    @property
    def seconds_away(self) -> float:
        return 0.0 if (left_at := self.left_at) is None else time.monotonic() - left_at

    def leave(self) -> None:
        self.left_at = time.monotonic()


VISITORS: dict[str, Visitor] = {}
_SERVED: ContextVar[Visitor | None] = ContextVar("visitor", default=None)


def current() -> Visitor:
    """Give the visitor whose page is being drawn, or whom a route is serving."""
    return _SERVED.get() or st.session_state.get("visitor") or arrive()


def arrive() -> Visitor:
    """Note that this page's visitor is connected. One who was forgotten starts afresh."""
    visitor = st.session_state.get("visitor")
    if not visitor or visitor.key not in VISITORS:
        visitor = st.session_state["visitor"] = Visitor()
    visitor.left_at, VISITORS[visitor.key] = None, visitor
    return _until_disconnected(visitor.key)


@st.cache_resource(scope="session", on_release=Visitor.leave, show_spinner=False)
def _until_disconnected(key: str) -> Visitor:
    return VISITORS[key]


@contextmanager
def serving(visitor: Visitor) -> Iterator[None]:
    """Make `visitor` the current one, outside their page."""
    token = _SERVED.set(visitor)
    try:
        yield
    finally:
        _SERVED.reset(token)


def forget_absent() -> bool:
    """Drop all that is held for those who have not come back. Say whether there were any."""
    longest = st.get_option("server.disconnectedSessionTTL")
    absent = [each for each in list(VISITORS.values()) if each.seconds_away > longest]
    for visitor in absent:
        del VISITORS[visitor.key]
        visitor.slots.clear()  # Streamlit may keep their session for longer
    return bool(absent)

"""The limits on visitors and memory, past which a newcomer is told that the server is full."""

import os
import secrets
import threading
from contextlib import suppress
from typing import NamedTuple

import psutil
import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sllc_core.errors import SettingsError
from sllc_ui.session import visitors

_BROWSER = "sllc-browser"
"""The cookie, and the visitor's slot, that tell which tabs are in one browser."""
_ONE_AT_A_TIME = threading.Lock()


class Limits(NamedTuple):
    visitors: int
    megabytes: int


def limits() -> Limits:
    """Read the limits: 200 open tabs and half of the machine's memory, unless variables say otherwise."""
    half = psutil.virtual_memory().total // 2_000_000
    return Limits(_variable("SLLC_MAX_VISITORS", 200), _variable("SLLC_MAX_MEMORY_MB", half))


def middleware() -> list[Middleware]:
    """Build what the limits need of every request. A mistyped limit stops the server from starting."""
    limits()
    return [Middleware(_BrowserCookie)]


def admit() -> bool:
    """Let this page's visitor in if there is room, and say whether they are inside."""
    if not st.session_state.get("admitted"):
        browser = st.context.cookies.get(_BROWSER)
        with _ONE_AT_A_TIME:
            if not has_room(browser):
                return False
            visitors.arrive().slots[_BROWSER] = browser
            st.session_state["admitted"] = True
    return True


def has_room(browser: str | None) -> bool:
    """Say whether one more tab fits. Memory bars neither a browser that is inside nor a lone visitor."""
    most, known = limits(), list(visitors.VISITORS.values())
    connected = sum(each.left_at is None for each in known)
    if connected >= most.visitors:
        return False
    returning = browser is not None and any(each.slots.get(_BROWSER) == browser for each in known)
    return returning or not connected or megabytes_in_use() < most.megabytes


def show_full_page() -> None:
    st.set_page_config("Full · SLLC Explorer")
    st.title("SLLC Explorer is full", anchor=False)
    st.write("The server has no room for another visitor. Reload this page in a few minutes.")


def megabytes_in_use() -> float:
    """Measure the server and its workers, but not a browser that it opened."""
    server = psutil.Process()
    used = server.memory_info().rss
    for child in server.children(recursive=True):
        with suppress(psutil.Error):
            used += child.memory_info().rss if child.exe() == server.exe() else 0
    return used / 1e6


class _BrowserCookie:
    """Gives each browser a random name when it first loads a page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{_BROWSER}={secrets.token_hex(8)}; HttpOnly; Path=/; SameSite=lax"
                MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        unnamed = False
        if scope["type"] == "http":
            request = HTTPConnection(scope)
            unnamed = _BROWSER not in request.cookies and "text/html" in request.headers.get("accept", "")
        await self.app(scope, receive, send_with_cookie if unnamed else send)


def _variable(name: str, default: int) -> int:
    text = os.environ.get(name) or str(default)
    if not text.isdecimal() or int(text) < 1:
        raise SettingsError(f"{name} is {text!r}. Make it a whole number above 0, or unset it.")
    return int(text)

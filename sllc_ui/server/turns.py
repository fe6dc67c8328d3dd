"""Give Streamlit a browser's messages in turn, since it drops a click if the next one comes too soon."""

import asyncio
from collections.abc import Callable

import streamlit as st
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_CONNECTION = "sec-websocket-key"
"""A header that is new for every connection."""
_PATIENCE_SECONDS = 3
"""Not every message starts a run."""
_LET_NEXT_IN: dict[str | None, Callable[[], object]] = {}


def let_next_in() -> None:
    """Pass this browser's next message on. Call it as a run begins, when the callbacks have been called."""
    if let_in := _LET_NEXT_IN.get(st.context.headers.get(_CONNECTION)):
        let_in()


class InTurn:
    """Holds a websocket's message back until the run for the one before has begun."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            return await self.app(scope, receive, send)
        connection, loop = Headers(scope=scope).get(_CONNECTION), asyncio.get_running_loop()
        begun = asyncio.Event()
        begun.set()

        async def receive_in_turn() -> Message:
            nonlocal begun
            await begun.wait()
            message = await receive()
            if message["type"] == "websocket.receive":
                begun = asyncio.Event()
                loop.call_later(_PATIENCE_SECONDS, begun.set)
            return message

        _LET_NEXT_IN[connection] = lambda: loop.call_soon_threadsafe(begun.set)
        try:
            await self.app(scope, receive_in_turn, send)
        finally:
            _LET_NEXT_IN.pop(connection, None)

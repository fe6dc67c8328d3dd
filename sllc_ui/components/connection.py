"""Keeps the page in step with the server: after a reconnection, before a download, and around fragments."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec

import streamlit as st
import streamlit.components.v2

from sllc_ui.session import state
from sllc_ui.session.slots import component_value
from sllc_ui.streamlit_private import changed_elsewhere, once_per_runtime

Given = ParamSpec("Given")


def fragment(
    run_every: float | None = None, page_shows: Callable[[], object] = lambda: None
) -> Callable[[Callable[Given, None]], Callable[Given, None]]:
    """`st.fragment`, except that it reruns the whole page when the rest is out of date.

    That is when a click elsewhere came along with its request, or when `page_shows` gives a new value.
    """

    def decorate(body: Callable[Given, None]) -> Callable[Given, None]:
        @st.fragment(run_every=run_every)
        @wraps(body)
        def guarded(shown: object, /, *arguments: Given.args, **options: Given.kwargs) -> None:
            if changed_elsewhere() or page_shows() != shown:
                rerun_page()
            body(*arguments, **options)

        return lambda *arguments, **options: guarded(page_shows(), *arguments, **options)

    return decorate


def rerun_page() -> None:
    """From a fragment, whose request may bear an outdated link."""
    state.write_url()
    st.rerun()


@fragment(run_every=24 * 3600)
def keep_in_step() -> None:
    """Echoes the browser's question. A fragment waits its turn, so the echo follows every earlier change.

    The timer is for its side effect: with one, Streamlit reruns the page as soon as it reconnects. A new
    session would otherwise know none of the page's buttons, downloads or fragments.
    """
    asked = component_value("connection", "asked") or 0
    _registered()(key="connection", data={"echo": asked}, on_asked_change=lambda: None)


@once_per_runtime
def _registered() -> Callable[..., Any]:
    script = Path(__file__).with_name("streamlit_private.js").read_text(encoding="utf-8")
    return st.components.v2.component("sllc_connection", js=script)

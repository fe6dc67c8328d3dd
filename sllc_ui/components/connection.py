"""Keeps the page in step with the server: after a reconnection, and before a download."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st
import streamlit.components.v2

from sllc_ui.session.slots import widget_value
from sllc_ui.streamlit_private import once_per_runtime


@st.fragment(run_every=24 * 3600)
def keep_in_step() -> None:
    """Echoes the browser's question. A fragment waits its turn, so the echo follows every earlier change.

    The timer is for its side effect: with one, Streamlit reruns the page as soon as it reconnects. A new
    session would otherwise know none of the page's buttons, downloads or fragments.
    """
    asked = widget_value("connection", {}).get("asked") or 0
    _registered()(key="connection", data={"echo": asked}, on_asked_change=lambda: None)


@once_per_runtime
def _registered() -> Callable[..., Any]:
    script = Path(__file__).with_name("streamlit_private.js").read_text(encoding="utf-8")
    return st.components.v2.component("sllc_connection", js=script)

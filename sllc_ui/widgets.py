"""Widgets that show one field of the settings and change it. The settings, not the widget, hold the value."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from sllc_ui import scales, state


def bound(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make any widget show `value` and report a new one to `on_change`."""
    # Assigning only on a difference keeps a slider from jumping back under a hand that is still moving it.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def setting(name: str) -> dict[str, Any]:
    """`bound`, for a field of the settings."""
    value = getattr(state.settings().explicit(), name)
    return bound(name, value, lambda new: state.update(**{name: new}))


def slider(
    name: str,
    label: str,
    stops: Sequence[float],
    help: str,
    *,
    written: Callable[[Any], str] = scales.number,
    automatic: bool = False,
    disabled: bool = False,
) -> None:
    """A value from a link or from tuning joins the stops, so the slider always shows the truth."""
    value = getattr(state.settings().explicit(), name)
    # Streamlit reads a slider set to None as one with no value, so "auto" is the stop 0.
    options = sorted({*stops, value or 0, *([0] if automatic else [])})
    binding = bound(name, value or 0, lambda new: state.update(**{name: (new or None) if automatic else new}))
    st.select_slider(
        label,
        options,
        format_func=lambda stop: "auto" if automatic and not stop else written(stop),
        help=help,
        disabled=disabled,
        **binding,
    )


def choice(name: str, label: str, titles: Mapping[str, str], help: str) -> None:
    st.selectbox(label, list(titles), format_func=titles.__getitem__, help=help, **setting(name))

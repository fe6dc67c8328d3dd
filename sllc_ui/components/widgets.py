"""Widgets that show one field of the settings and change it. The settings, not the widget, hold the value."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from sllc_ui.components import scales
from sllc_ui.session import state
from sllc_ui.session.slots import set_widget_value, widget_value


def bound(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make any widget show `value` and report a new one to `on_change`."""
    # Assigned on every run: a widget whose first run was cut short would otherwise show its default.
    set_widget_value(key, value)
    return {"key": key, "on_change": lambda: on_change(widget_value(key))}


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
    # Streamlit reads a slider set to None as one with no value, so "auto" is the stop 0.
    value = getattr(state.settings().explicit(), name) or 0
    options = sorted({*stops, value, *([0] if automatic else [])})

    def moved() -> None:
        stop = widget_value(name)
        state.update(**{name: (stop or None) if automatic else stop})

    # Unlike `bound`, assign only on a difference, or the slider would jump back under a moving hand.
    if widget_value(name, value) != value:
        set_widget_value(name, value)
    st.select_slider(
        label,
        options,
        value,
        format_func=lambda stop: "auto" if automatic and not stop else written(stop),
        key=name,
        help=help,
        on_change=moved,
        disabled=disabled,
    )


def choice(name: str, label: str, titles: Mapping[str, str], help: str) -> None:
    st.selectbox(label, list(titles), format_func=titles.__getitem__, help=help, **setting(name))

"""Widgets that show one field of the settings and change it. The settings, not the widget, hold the value."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from sllc_core.run.setting import Choice, Span, Stage, Switch
from sllc_core.run.settings import SETTINGS
from sllc_ui.session import state
from sllc_ui.session.slots import Slot, set_widget_value, widget_value
from sllc_ui.streamlit_private import sent_by_browser, unheard_presses, was_resent

_FIRST_DRAWN = Slot[dict[str, tuple[Any, Callable[[Any], None]]]]("first_drawn", dict)
"""Each widget's first value and `on_change`, until `catch_up` has seen them."""
_SEEN = Slot[set[str]]("seen_widgets", set)
_FIRST_LINK = Slot("first_link", lambda: st.query_params.to_dict())


def bound(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make any widget show `value` and report a new one to `on_change`."""
    # Assigned on every run: a widget whose first run was cut short would otherwise show its default.
    set_widget_value(key, value)
    return _reporting(key, value, on_change)


def _reporting(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    if key not in _SEEN.get():
        _FIRST_DRAWN.get().setdefault(key, (value, on_change))
    last_sent = sent_by_browser(key, value)

    def report() -> None:
        """Any request resends every widget, perhaps before the browser has heard of `value`."""
        if widget_value(key) != last_sent or not was_resent(key):
            on_change(widget_value(key))

    return {"key": key, "on_change": report}


def catch_up() -> None:
    """Take a change that reached a new session before its widget did, for which Streamlit calls nothing.

    Once the link has changed, a widget that differs is merely out of date.
    """
    drawn = _FIRST_DRAWN.pop()
    _SEEN.get().update(drawn)
    if st.query_params.to_dict() != _FIRST_LINK.get():
        return
    missed = unheard_presses()
    for key, (value, on_change) in drawn.items():
        if (sent := sent_by_browser(key, value)) != value:
            missed.append(partial(on_change, sent))
    for take in missed:
        take()
    if missed:
        st.rerun()


def linked(name: str, value: Any, write: Callable[[Any], str | None] = str) -> dict[str, Any]:
    """As `bound`, for the view option of that name. `write` gives a new value's text, or None for none."""
    return bound(name, value, lambda new: state.set_view(name, write(new)))


def tabs(titles: Mapping[str, str], label: str, name: str) -> str:
    """Picks a page's section: the one that the view option `name` holds, or else the first."""
    chosen = state.view(name) if state.view(name) in titles else next(iter(titles))
    st.segmented_control(
        label,
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        **linked(name, chosen),
    )
    return chosen


def control(name: str, chosen: Mapping[str, Any] | None = None) -> None:
    """The widget for a field of the settings, as their table declares it.

    `chosen` are the values of automatic settings: a slider shows its own, and moving it pins them all.
    """
    settings, declared = state.settings().explicit(), SETTINGS[name]
    kind, value = declared.kind, getattr(settings, name)
    shown: dict[str, Any] = {
        "label": declared.label,
        "help": declared.help,
        "disabled": not declared.applies(settings),
    }
    if isinstance(kind, Span) and kind.stops:
        _slider(name, kind, value, shown, dict(chosen or {}))
        return
    shown |= bound(name, value, lambda new: state.update(**{name: new}))
    match kind:
        case Span():
            number = int if kind.whole else float
            st.number_input(min_value=number(kind.low), max_value=number(kind.high), **shown)
        case Choice():
            st.selectbox(options=list(kind.titles), format_func=kind.titles.__getitem__, **shown)
        case Switch():
            st.toggle(**shown)


def _slider(
    name: str, span: Span, value: float | None, shown: dict[str, Any], chosen: dict[str, Any]
) -> None:
    """A value from a link or from tuning joins the stops, so the slider always shows the truth."""
    # Streamlit reads a slider set to None as one with no value, so "auto" is the stop 0.
    # A generated set's size and noise are always written out, and a noise of 0 is a value.
    value = value or chosen.get(name, 0)
    automatic = (
        span.automatic and SETTINGS[name].stage is not Stage.SOURCE and not (SETTINGS[name].live and value)
    )
    mark = f" ({span.unset})" if name in chosen else ""
    options = sorted({*span.stops, value, *([0] if automatic else [])})

    def moved(stop: float) -> None:
        state.update(**chosen | {name: (stop or None) if automatic else stop})

    # Unlike `bound`, assign only on a difference, or the slider would jump back under a moving hand.
    if widget_value(name, value) != value:
        set_widget_value(name, value)
    st.select_slider(
        options=options,
        value=value,
        format_func=lambda stop: span.unset if automatic and not stop else span.written(stop),
        **_reporting(name, value, moved),
        **shown | {"label": shown["label"] + mark},
    )

"""Widgets that show one field of the settings and change it. The settings, not the widget, hold the value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from sllc_core.run.setting import Choice, Panel, Span, Stage, Switch
from sllc_core.run.settings import SETTINGS
from sllc_ui.session import state
from sllc_ui.session.slots import Slot, callback, set_widget_value, widget_value


@dataclass
class _Binding:
    value: Any
    """What the widget shows, as far as we know."""
    version: int = 0
    was_used: bool = False


BINDINGS = Slot[dict[str, _Binding]]("bindings", dict)


def bound(name: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Give the arguments that make any widget show `value` and report a new one to `on_change`.

    A value from elsewhere makes it a new widget, under the key `name--1` and so on. Every request resends
    every widget, so the old one's value would otherwise come back as a change.

    Give the widget `value` as its default too. That is what it shows, and sends back, on another page.
    """
    binding = BINDINGS.get().setdefault(name, _Binding(value))
    binding.version += value != binding.value and not binding.was_used
    binding.value, binding.was_used = value, False
    key = f"{name}--{binding.version}" if binding.version else name

    def report() -> None:
        binding.was_used = True
        on_change(widget_value(key))

    if widget_value(key, _Binding) != value:  # only then, or a slider would jump back under a moving hand
        set_widget_value(key, value)
    return {"key": key, "on_change": callback(key, report)}


def linked(name: str, value: Any, write: Callable[[Any], str | None] = str) -> dict[str, Any]:
    """Bind a widget to the view option of that name. `write` gives a new value's text, or None for none."""
    return bound(name, value, lambda new: state.set_view(name, write(new)))


def titled(titles: Mapping[Any, str], value: Any) -> dict[str, Any]:
    """Give the arguments of a select box that lists `titles`, and starts at `value`."""
    return {"options": list(titles), "index": list(titles).index(value), "format_func": titles.__getitem__}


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
            st.number_input(value=value, min_value=number(kind.low), max_value=number(kind.high), **shown)
        case Choice():
            st.selectbox(**titled(kind.titles, value), **shown)
        case Switch():
            st.toggle(value=value, **shown)


def _slider(
    name: str, span: Span, value: float | None, shown: dict[str, Any], chosen: dict[str, Any]
) -> None:
    """Draw a slider. A value from a link or from tuning joins its stops, so it always shows the truth."""
    # Streamlit reads a slider set to None as one with no value, so "auto" is the stop 0.
    # A generated set's size and noise are always written out, and a noise of 0 is a value.
    value = value or chosen.get(name, 0)
    automatic = (
        span.automatic
        and SETTINGS[name].stage is not Stage.SOURCE
        and not (SETTINGS[name].panel is Panel.MAIN and value)
    )
    mark = f" ({span.unset})" if name in chosen else ""
    options = sorted({*span.stops, value, *([0] if automatic else [])})

    def moved(stop: float) -> None:
        state.update(**chosen | {name: (stop or None) if automatic else stop})

    st.select_slider(
        options=options,
        value=value,
        format_func=lambda stop: span.unset if automatic and not stop else span.written(stop),
        **bound(name, value, moved),
        **shown | {"label": shown["label"] + mark},
    )

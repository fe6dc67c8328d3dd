"""Typed access to what a visitor holds, and to their widgets' values."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

import streamlit as st

from sllc_ui.session import visitors

Value = TypeVar("Value")


@dataclass(frozen=True)
class Slot(Generic[Value]):
    """One value for each visitor, which outlasts reruns and page changes. Declare it at a module's top."""

    key: str
    initial: Callable[[], Value]

    def get(self) -> Value:
        slots = visitors.current().slots
        if self.key not in slots:
            slots[self.key] = self.initial()
        return slots[self.key]

    def set(self, value: Value) -> None:
        visitors.current().slots[self.key] = value

    def pop(self) -> Value:
        """Give the value, and forget it."""
        value = self.get()
        visitors.current().slots.pop(self.key, None)
        return value


CALLBACKS = Slot[dict[str, Callable[[], object]]]("callbacks", dict)


def callback(key: str, function: Callable[..., object], *arguments: Any) -> Callable[[], None]:
    """Wrap a widget's callback that holds data, which Streamlit would keep after the visitor has left."""
    CALLBACKS.get()[key] = partial(function, *arguments)

    def call() -> None:
        if kept := CALLBACKS.get().get(key):
            kept()

    return call


def stop_if_superseded() -> None:
    """End a run whose visitor has moved on or left. Streamlit does so only when the run calls it."""
    st.session_state.get("anything")


def widget_value(key: str, default: Any = None) -> Any:
    """Give a widget's value, which Streamlit forgets after a run that does not draw it."""
    return st.session_state.get(key, default)


def set_widget_value(key: str, value: Any) -> None:
    """Set a widget's value, before it is drawn."""
    st.session_state[key] = value

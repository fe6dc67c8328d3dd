"""Typed access to `st.session_state`, which no other module touches."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

Value = TypeVar("Value")


@dataclass(frozen=True)
class Slot(Generic[Value]):
    """One value for each visitor, which outlasts reruns and page changes. Declare it at a module's top.

    Its key must not be a widget's.
    """

    key: str
    initial: Callable[[], Value]

    def get(self) -> Value:
        if self.key not in st.session_state:
            self.set(self.initial())
        return st.session_state[self.key]

    def set(self, value: Value) -> None:
        st.session_state[self.key] = value

    def pop(self) -> Value:
        """The value, which the slot then forgets."""
        value = self.get()
        del st.session_state[self.key]
        return value


def stop_if_superseded() -> None:
    """Streamlit ends a run whose visitor has moved on or left, but only when the run calls it."""
    st.session_state.get("anything")


def widget_value(key: str, default: Any = None) -> Any:
    """Streamlit forgets it after a run that does not draw the widget."""
    return st.session_state.get(key, default)


def component_value(key: str, name: str) -> Any:
    """What one of our components last sent under `name`. None if nothing, or if it has left the page."""
    return (widget_value(key) or {}).get(name)


def set_widget_value(key: str, value: Any) -> None:
    """Call before the widget is drawn."""
    st.session_state[key] = value

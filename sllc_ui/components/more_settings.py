"""The sidebar's folded-away settings."""

import streamlit as st

from sllc_core.run.setting import Panel
from sllc_core.run.settings import Settings, in_panel
from sllc_ui.components import widgets
from sllc_ui.session import state


def expander(*, model: bool, embedding: bool) -> None:
    """Its dozen widgets exist only while it is open, since the browser redraws each at every slider move."""
    box = st.expander("More settings", key="more_settings", on_change="rerun")
    if not box.open:
        return
    with box:
        for panel, is_shown in ((Panel.MODEL, model), (Panel.EMBEDDING, embedding), (Panel.SPLIT, True)):
            for name in in_panel(panel) if is_shown else ():
                widgets.control(name)
        st.button("Reset all settings", on_click=_reset, help="Return to the defaults, on the same data.")


def _reset() -> None:
    state.set_settings(Settings(dataset=state.settings().dataset))
    state.reset_views()

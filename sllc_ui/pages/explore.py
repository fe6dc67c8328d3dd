"""What Explore says of the fit around the stage. Each function tells whether it has shown anything."""

import streamlit as st

from sllc_core.figures.stage.view import View
from sllc_core.run.explanation import kept_features
from sllc_core.run.faults import fault_of
from sllc_core.run.fit import Run
from sllc_ui.components.text import plain
from sllc_ui.session import state

_MOST_NAMED = 25


def fault(run: Run) -> bool:
    """Show a fault with its remedy. The place is there even when empty, so that the stage keeps its own."""
    place, found = st.container(key="fault"), fault_of(run)
    if found:
        with place, st.container(horizontal=True, vertical_alignment="center"):
            st.warning(plain(found.finding if found.remedy else found.text), width="stretch")
            if remedy := found.remedy:
                st.button(
                    remedy.label, key="remedy", type="primary", on_click=state.update, kwargs=remedy.changes
                )
    return found is not None


def kept_by_l21(run: Run) -> bool:
    if run.settings.regularizer != "l21":
        return False
    names, total = kept_features(run, _problem(run)), len(run.data.steps.ball.factor)
    listed = plain(", ".join(names[:_MOST_NAMED]) + (", …" if len(names) > _MOST_NAMED else "") or "none")
    st.markdown(
        f"l21 keeps {len(names)} of the {total} components. With no kernel, it selects features."
        if run.data.steps.kernel_map
        else f"**Features kept** ({len(names):,} of {total:,}, heaviest first): {listed}."
    )
    return True


def _problem(run: Run) -> int:
    return View.from_options(run, {"class": state.view("class")}).problem

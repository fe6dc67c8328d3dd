"""The verdict on Explore: a fault above the stage, with its remedy, and baselines that join it when ready."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
import streamlit.components.v2

from sllc_core.run import baselines
from sllc_core.run.faults import Fault, fault_of
from sllc_core.run.fit import Run
from sllc_ui.components import connection
from sllc_ui.components.text import plain
from sllc_ui.pages.explore import judgement
from sllc_ui.session import background, state
from sllc_ui.session.slots import Slot, component_value
from sllc_ui.streamlit_private import once_per_runtime

_SHOWN = Slot[Fault | None]("shown_fault", lambda: None)


def fault(run: Run) -> None:
    """Show a fault. The place is there even when empty, so that the stage keeps its own."""
    place = st.container(key="fault")
    if (component_value("stage", "request") or {}).get("final", True):  # or a held slider would jump
        _SHOWN.set(fault_of(run))
    if not (found := _SHOWN.get()):
        return
    with place, st.container(horizontal=True, vertical_alignment="center"):
        st.warning(plain(found.finding if found.remedy else found.text), width="stretch")
        if found.remedy and st.button(found.remedy.label, key="remedy", type="primary"):
            state.update(**found.remedy.changes)
            connection.rerun_page()


@connection.fragment()
def with_baselines(run: Run) -> None:
    """Show the judgement, and again at each tick of the browser until its verdict has the baselines.

    The first tick starts them, so the first picture never shares the processor with them.
    """
    stages, error = baselines.baseline_stages(run), ""
    is_awaited = baselines.KEY not in stages
    if is_awaited and component_value("ticker", "tick"):
        work = partial(baselines.fit_baselines, run)
        error = background.when_idle(stages, baselines.KEY, work, baselines.IGNORED).error
    judgement.show(run)
    _ticker()(key="ticker", data={"isOn": is_awaited and not error}, on_tick_change=lambda: None)
    if error:
        st.caption(plain(f"Logistic regression and boosting could not be fitted. {error}"))


@once_per_runtime
def _ticker() -> Callable[..., Any]:
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    return st.components.v2.component("sllc_ticker", js=script)

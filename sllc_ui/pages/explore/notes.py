"""What Explore says under the stage: the features that l21 kept, and a check by another solver."""

import streamlit as st

from sllc_core.errors import SLLCError
from sllc_core.run.explanation import kept_features
from sllc_core.run.fit import Run
from sllc_core.run.reference_check import solve_both_ways
from sllc_ui.components.text import plain

_MOST_NAMED = 25


def kept_by_l21(run: Run, problem: int) -> None:
    if run.settings.regularizer != "l21":
        return
    names, total = kept_features(run, problem), len(run.data.steps.ball.factor)
    if run.data.steps.kernel_map:
        st.markdown(f"l21 keeps {len(names)} of the {total} components. With no kernel, it selects features.")
        return
    listed = ", ".join(names[:_MOST_NAMED]) + (", …" if len(names) > _MOST_NAMED else "")
    st.markdown(
        f"**Features kept** ({len(names):,} of {total:,}, heaviest first): {plain(listed or 'none')}."
    )


def reference_check(run: Run, problem: int) -> None:
    if not st.button("Check with cvxpy", help="Solve again for all the entries of A, with a general solver."):
        return
    try:
        with st.spinner("Solving for the full matrix", show_time=True):
            ours, reference = solve_both_ways(run, problem).values()
    except SLLCError as error:
        st.info(plain(error))
        return
    difference = abs(ours.objective - reference.objective) / max(abs(reference.objective), 1e-300)
    st.markdown(
        "| solver | objective | time |\n|---|--:|--:|\n"
        f"| the reduction | {ours.objective:.10g} | {1000 * ours.seconds:,.1f} ms |\n"
        f"| cvxpy, full matrix | {reference.objective:.10g} | {1000 * reference.seconds:,.1f} ms |\n\n"
        f"The objectives differ by {difference:.1e}, relative."
    )

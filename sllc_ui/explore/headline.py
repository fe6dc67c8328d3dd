"""The figures at the top of Explore, and the sentence on what the controls did."""

import streamlit as st

from sllc_core.data.cautions import is_imbalanced
from sllc_core.data.wording import counted
from sllc_core.experiments.explanation import fit_warnings, kept_features, regime_sentence
from sllc_core.experiments.outcome import Outcome
from sllc_core.experiments.run import Run
from sllc_ui import shell, state
from sllc_ui.explore import view as views
from sllc_ui.text import plain

_MOST_NAMED = 25


def headline(run: Run, view: views.View) -> None:
    balanced = run.settings.balanced or is_imbalanced(run.dataset)
    with st.container(horizontal=True, gap="medium", key="headline"):
        for outcome in run.outcomes:
            _accuracy(outcome, balanced=balanced)
        st.metric(
            "Majority class",
            f"{run.data.majority_rate:.1%}",
            delta=counted(len(run.data.split.test), "test row"),
            delta_color="off",
            delta_arrow="off",
            help="The test accuracy of always answering the commonest training class.",
            width="content",
        )
        with st.sidebar if state.presenting() else st.container(gap=None, width=210):
            views.class_picker(run, view)
            if not state.presenting():
                views.toggles(run, view)
    reminder = "" if state.presenting() else " :gray[Tuning by eye on these test rows flatters the figures.]"
    st.markdown(plain(_regime(run, view.problem)) + reminder + _features_kept(run, view.problem))
    shell.warnings(fit_warnings(run), key="fit-warnings")


def _regime(run: Run, problem: int) -> str:
    """Each class has a model of its own, and the sentence is true of the shown one alone."""
    whose = f"For “{run.dataset.classes[problem]}” against the rest, " if len(run.similarities) > 1 else ""
    return whose + regime_sentence(run, problem)


def _accuracy(outcome: Outcome, *, balanced: bool) -> None:
    low, high = outcome.interval
    detail = f"95% interval {100 * low:.1f}–{high:.1%}"
    st.metric(
        f"{outcome.name}, test accuracy",
        f"{outcome.accuracy:.1%} · {counted(len(outcome.landmarks), 'landmark')}",
        delta=f"{detail} · balanced {outcome.balanced_accuracy:.1%}" if balanced else detail,
        delta_color="off",
        delta_arrow="off",
        help="Landmarks are the training rows that a new row is compared with.",
        width="content",
    )


def _features_kept(run: Run, problem: int) -> str:
    if run.settings.regularizer != "l21":
        return ""
    names, total = kept_features(run, problem), len(run.data.steps.ball.factor)
    if run.data.steps.kernel_map:
        return f"\n\nl21 keeps {len(names)} of the {total} components. With no kernel, it selects features."
    listed = ", ".join(names[:_MOST_NAMED]) + (", …" if len(names) > _MOST_NAMED else "")
    return f"\n\n**Features kept** ({len(names):,} of {total:,}, heaviest first): {plain(listed or 'none')}."

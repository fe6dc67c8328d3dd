"""What a section of the theory and a lesson share: charts with the sentences that read them, and formulas."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import streamlit as st

from sllc_core.figures.figure import Figure
from sllc_core.figures.stage.view import View
from sllc_core.run.explanation import fit_warnings
from sllc_core.studies.theory.problem import Problem
from sllc_ui.components import charts, loading, shell, widgets
from sllc_ui.components.text import plain
from sllc_ui.session import state

Item: TypeAlias = Figure | charts.Table
BY_SIGN = "In the curves, a row takes the class to whose reasonable points it is more similar."
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Exhibit:
    items: Sequence[Item]
    findings: Sequence[str]
    """Markdown, worked out from the numbers. Presenter mode shows only the first."""
    note: str = ""
    """Small print, in plain text."""
    columns: int = 2


def show(key: str, exhibit: Exhibit, problem: Problem) -> None:
    presenting = state.presenting()
    with st.container(key="findings"):
        st.markdown(exhibit.findings[0] if presenting else " ".join(exhibit.findings))
    shell.warnings(fit_warnings(problem.run), key="fit-warnings")
    scope = f"{key} {hash(problem.run.stages.key)}"
    large_tables = presenting and all(isinstance(item, charts.Table) for item in exhibit.items)
    columns = 1 if large_tables else exhibit.columns
    charts.grid(
        f"exhibit-{key}", exhibit.items, columns=columns, height=340 if presenting else 320, scope=scope
    )
    if exhibit.note and not presenting:
        st.caption(plain(exhibit.note))


def keep_on_page(*names: str) -> None:
    """These view options, even from a link, stay behind when the visitor goes to another page."""
    for name in names:
        state.set_view(name, state.view(name) or None, page_only=True)
    state.write_url()


def introduce(idea: str, formulas: Sequence[str]) -> None:
    """Prose beside its formulas. A presenter does the talking, and keeps the formulas."""
    if state.presenting():
        st.markdown(" &emsp;&emsp; ".join(f"${formula}$" for formula in formulas))
        return
    prose, mathematics = st.columns([6, 5], gap="medium", vertical_alignment="center")
    prose.markdown(idea)
    mathematics.markdown("\n\n".join(f"$\\displaystyle {formula}$" for formula in formulas))


def chosen_problem() -> Problem:
    """With more than two classes, a picker chooses the one that stands against the rest."""
    run = loading.run(state.settings())
    view, classes = View.from_options(run, {"class": state.view("class")}), run.dataset.classes
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(run.similarities) > 1:
            st.selectbox(
                "A for the class",
                classes,
                help="Each class has its own A, learned against all the others.",
                width=260,
                **widgets.linked("class", classes[view.problem]),
            )
            st.caption("The theory is for two classes, so this class is set against all the others.")
    return Problem(run, view.problem)


def rounded(value: float) -> str:
    """Three significant digits, or more near 1, where verdicts turn. Extremes get a power of ten."""
    if value == 0 or 1e-3 <= abs(value) < 9.99e5:
        shown = next((near for digits in (3, 4, 6) if (near := float(f"{value:.{digits}g}")) != 1), 1.0)
        return f"{shown:,g}".replace("-", "−")
    digits, power = f"{value:.2e}".split("e")
    factor = "" if float(digits) == 1 else f"{float(digits):g} × ".replace("-", "−")
    return f"{factor}10{str(int(power)).translate(_SUPERSCRIPTS)}"

"""What the sections share in showing results: tables, notes, downloads, and which settings count."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

import streamlit as st

from sllc_core.export.comparison import split_table, summary_table
from sllc_core.export.spreadsheet import csv_file
from sllc_core.studies.comparison.protocol import Protocol
from sllc_core.studies.comparison.results import Comparison
from sllc_core.studies.comparison.tables import TextTable, recipe_note
from sllc_ui.components import charts
from sllc_ui.components.downloads import button
from sllc_ui.components.text import bullets
from sllc_ui.session import state

_WHOLE_TABLE = 2000
"""A height in pixels that no table reaches, so none scrolls within the page."""


def control_row() -> AbstractContextManager[object]:
    place = st.sidebar if state.presenting() else st
    return place.container(horizontal=True, vertical_alignment="bottom")


def chart_height(rows: int) -> int:
    return round((60 + 24 * max(rows, 5)) * (1.3 if state.presenting() else 1))


def tables(key: str, found: Sequence[TextTable], *, columns: int = 1) -> None:
    items = [charts.Table(table.title, table.header, table.rows) for table in found]
    charts.grid(key, items, columns=columns, height=_WHOLE_TABLE)


def notes(messages: Iterable[str]) -> None:
    """Show notes unfolded, since sampling changes what a result means."""
    with st.container():
        if lines := bullets(messages):
            st.caption(lines)


def protocol_notes(protocol: Protocol) -> Iterator[str]:
    """Name the recipe, and say if some of the visitor's settings are passed over."""
    yield recipe_note(protocol)
    if state.settings().tuned:
        yield "What the search chose is not used here, since it saw rows that these splits test on."


@contextmanager
def details() -> Iterator[None]:
    with st.expander("Details and protocol"):
        yield
        st.caption(
            "Your settings give the data, split, class balance and embedding. β, λ, the unit ball and each "
            "tuned rival's settings are chosen on training rows, so accuracies can differ from Explore's."
        )


def download_buttons(stem: str, comparisons: Collection[Comparison], *, with_published: bool = False) -> None:
    with st.container(horizontal=True):
        button(
            "Download the results (CSV)",
            stem,
            ".csv",
            lambda: csv_file(summary_table(comparisons, with_published=with_published)),
            "One row for each method and classifier, with the settings that were used.",
        )
        button(
            "Download every split (CSV)",
            stem,
            "-splits.csv",
            lambda: csv_file(split_table(comparisons)),
            "Each split's accuracy, and the settings that validation chose on it.",
        )

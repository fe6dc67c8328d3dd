"""A section's results as CSV files."""

from collections.abc import Collection

import streamlit as st

from sllc_core.export.comparison import split_table, summary_table
from sllc_core.export.spreadsheet import csv_file
from sllc_core.studies.comparison.results import Comparison


def buttons(stem: str, comparisons: Collection[Comparison], *, with_published: bool = False) -> None:
    with st.container(horizontal=True):
        st.download_button(
            "Download the results (CSV)",
            lambda: csv_file(summary_table(comparisons, with_published=with_published)),
            f"{stem}.csv",
            "text/csv",
            help="One row for each method and classifier, with the settings that were used.",
            on_click="ignore",
        )
        st.download_button(
            "Download every split (CSV)",
            lambda: csv_file(split_table(comparisons)),
            f"{stem}-splits.csv",
            "text/csv",
            help="Each split's accuracy, and the settings that validation chose on it.",
            on_click="ignore",
        )

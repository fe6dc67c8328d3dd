"""A section's results as CSV files."""

from collections.abc import Collection

import streamlit as st

from sllc_core.export.comparison import split_table, summary_table
from sllc_core.export.spreadsheet import csv_file
from sllc_core.studies.comparison.results import Comparison
from sllc_ui.components.downloads import button


def buttons(stem: str, comparisons: Collection[Comparison], *, with_published: bool = False) -> None:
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

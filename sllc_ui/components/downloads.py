"""Everything that a visitor can take away from a run. Nothing is computed until its button is pressed."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

import streamlit as st

from sllc_core.figures.stage.view import DEFAULT_VIEW, View
from sllc_core.run.fit import Run
from sllc_core.run.settings import UPLOAD
from sllc_ui.components.text import plain
from sllc_ui.session.own_data import training_file

_LIVE_REPORT = "The live stage as one page that works offline; it contains rows of the data."
_MEDIA_TYPES = {
    ".sllc": "application/octet-stream",
    ".csv": "text/csv",
    ".html": "text/html",
    ".py": "text/x-python",
}


def panel(run: Run, view: View = DEFAULT_VIEW, *, folded: bool = True) -> None:
    """While folded, it costs one element."""
    box = st.expander(
        "Download the model, a report, a script or tables",
        expanded=not folded,
        key="downloads" if folded else "open_downloads",
        on_change="rerun",
    )
    if box.open:
        with box:
            _documents(run, view)
            _tables(run, view)


def button(
    label: str, name: str, ending: str, make: Callable[[], bytes | str], help: str, *, disabled: bool = False
) -> None:
    """The file is called after the data's `name`. `make` runs in another thread, with no session state."""
    stem = re.sub(r"\W+", "-", PurePosixPath(name.removesuffix(".gz")).stem).strip("-")[:60] or "data"
    mime = _MEDIA_TYPES[ending[ending.rindex(".") :]]
    st.download_button(label, make, stem + ending, mime, help=help, on_click="ignore", disabled=disabled)


def _documents(run: Run, view: View) -> None:
    from sllc_core.export.script import Origin, script_text
    from sllc_core.model.file import model_bytes, rows_warning

    def report(*, with_rows: bool = False) -> str:
        from sllc_core.export.report import report_html

        return report_html(run, view, with_rows=with_rows)

    upload = training_file.current() if run.settings.dataset == UPLOAD else None
    origin = Origin(upload.name, upload.options, upload.test_name) if upload else None
    name = run.dataset.name
    if warning := rows_warning(run.fitted):
        st.warning(plain(warning))
    with st.container(horizontal=True):
        button(
            "Model",
            name,
            ".sllc",
            lambda: model_bytes(run),
            "For the Predict page, sllc predict or load_model.",
        )
        button(
            "Report (HTML)",
            name,
            "-report.html",
            report,
            "The figures as one offline page, with no cell of your file." if upload else _LIVE_REPORT,
        )
        if upload:
            button(
                "Report with my rows",
                name,
                "-report-with-rows.html",
                partial(report, with_rows=True),
                _LIVE_REPORT,
            )
        button(
            "Script (Python)",
            name,
            "-reproduce.py",
            lambda: script_text(run, origin),
            "Reproduces the numbers on screen.",
        )


def _tables(run: Run, view: View) -> None:
    from sllc_core.export import tables
    from sllc_core.export.spreadsheet import csv_file

    name, factored, files = run.dataset.name, tables.matrix_is_factored(run), training_file.tables()
    with st.container(horizontal=True):
        button(
            "A's factors (CSV)" if factored else "A (CSV)",
            name,
            "-A.csv",
            lambda: csv_file(tables.matrix_table(run)),
            "A is too large to write out: it is left × rightᵀ, plus I where identity is 1."
            if factored
            else "The learned matrix, or one for each class when there are more than two.",
        )
        button(
            "Map coordinates (CSV)",
            name,
            "-map.csv",
            lambda: csv_file(tables.map_table(run, view.problem, view.anchors)),
            "Every row's place in both similarity maps.",
        )
        button(
            "Landmarks (CSV)",
            name,
            "-landmarks.csv",
            lambda: csv_file(tables.landmark_table(run)),
            "Both methods' landmarks, with α and their original values.",
        )
        button(
            "Test predictions (CSV)",
            name,
            "-test-predictions.csv",
            lambda: csv_file(tables.run_prediction_table(run, *files)),
            "Each test row's label, prediction and score.",
        )

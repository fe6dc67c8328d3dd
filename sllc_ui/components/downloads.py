"""Everything that a visitor can take away. Nothing is computed until its button is pressed."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import streamlit as st

from sllc_core.export import tables
from sllc_core.export.spreadsheet import csv_file
from sllc_core.figures.stage.view import View
from sllc_core.model.file import model_bytes, rows_warning
from sllc_core.run.fit import Run
from sllc_core.run.settings import DRAWN, UPLOAD
from sllc_ui.components import scripts
from sllc_ui.components.text import plain
from sllc_ui.session import actions
from sllc_ui.session.own_data import training_file

_LIVE_REPORT = "The live stage as one page that works offline; it contains rows of the data."
_FACTORS = "A is too large to write out: it is left × rightᵀ, plus I where identity is 1."


@dataclass(frozen=True)
class RunFile:
    label: str
    help: str
    make: Callable[[Run, View], bytes | str]


def _model(run: Run, view: View) -> bytes:
    return model_bytes(run)


def _report(run: Run, view: View, *, with_rows: bool = False) -> str:
    from sllc_core.export.report import report_html

    return report_html(run, view, with_rows=with_rows)


def _script(run: Run, view: View) -> str:
    from sllc_core.export.script import Origin, script_text

    upload = training_file.current() if run.settings.dataset == UPLOAD else None
    return script_text(run, Origin(upload.name, upload.options, upload.test_name) if upload else None)


RUN_FILES = {
    ".sllc": RunFile("Model", "For the Predict page, sllc predict or load_model.", _model),
    "-report.html": RunFile("Report (HTML)", _LIVE_REPORT, _report),
    "-report-with-rows.html": RunFile(
        "Report with my rows", _LIVE_REPORT, lambda run, view: _report(run, view, with_rows=True)
    ),
    "-reproduce.py": RunFile("Script (Python)", "Reproduces the numbers on screen.", _script),
    "-A.csv": RunFile(
        "A (CSV)",
        "The learned matrix, or one for each class when there are more than two.",
        lambda run, view: csv_file(tables.matrix_table(run)),
    ),
    "-map.csv": RunFile(
        "Map coordinates (CSV)",
        "Every row's place in both similarity maps.",
        lambda run, view: csv_file(tables.map_table(run, view.problem, view.anchors)),
    ),
    "-landmarks.csv": RunFile(
        "Landmarks (CSV)",
        "Both methods' landmarks, with α and their original values.",
        lambda run, view: csv_file(tables.landmark_table(run)),
    ),
    "-points.csv": RunFile(
        "Points (CSV)",
        "The points as they now are. The file can be uploaded again.",
        lambda run, view: csv_file(tables.point_table(run)),
    ),
    "-test-predictions.csv": RunFile(
        "Test predictions (CSV)",
        "Each test row's label, prediction and score.",
        lambda run, view: csv_file(tables.run_prediction_table(run, *training_file.tables(run.settings))),
    ),
}
"""By the ending of their names."""


def run_files(run: Run) -> list[dict[str, Any]]:
    """Describe the files that a run has, for `download.js`."""
    words = {ending: (each.label, each.help) for ending, each in RUN_FILES.items()}
    if run.settings.dataset == UPLOAD:
        words["-report.html"] = "Report (HTML)", "The figures as one offline page, with no cell of your file."
    else:
        del words["-report-with-rows.html"]
    if not (run.settings.dataset == DRAWN or run.settings.edits):
        del words["-points.csv"]
    if tables.matrix_is_factored(run):
        words["-A.csv"] = "A's factors (CSV)", _FACTORS
    return [
        _described(label, help, run.dataset.name, ending) | {"address": f"file/{ending}"}
        for ending, (label, help) in words.items()
    ]


def panel(run: Run) -> None:
    with st.expander("Download the model, a report, a script or tables", expanded=True):
        with st.container():
            if warning := rows_warning(run.fitted):
                st.warning(plain(warning))
        files = {"files": run_files(run), "run": scripts.run_address(run.settings)}
        scripts.mount("scripts/download", "files", files)


def button(
    label: str, name: str, ending: str, make: Callable[[], bytes | str], help: str, *, disabled: bool = False
) -> None:
    """Offer a file that is called after the data's `name`, for what the page now shows."""
    key = "download" + re.sub(r"\W+", "-", ending)
    file = _described(label, help, name, ending) | {"address": actions.offer(key, lambda *request: make())}
    scripts.mount("scripts/download", key, {"files": [file], "disabled": disabled}, width="content")


def _described(label: str, help: str, name: str, ending: str) -> dict[str, Any]:
    stem = re.sub(r"\W+", "-", PurePosixPath(name.removesuffix(".gz")).stem).strip("-")[:60] or "data"
    return {"label": label, "help": help, "name": stem + ending}

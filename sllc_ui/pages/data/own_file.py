"""The visitor's file: the upload, how it is read, and what came of it."""

import streamlit as st

from sllc_core.datasets import limits
from sllc_core.reading.options import NO_OPTIONS, ReadOptions
from sllc_core.run.settings import Settings
from sllc_ui.components import files, shell
from sllc_ui.pages.data import previews, summary
from sllc_ui.session.own_data import training_file
from sllc_ui.session.own_data.upload import Reading, Upload

_LIMITS = (
    f"Limits: {limits.MAX_BYTES // 2**20} MB a file (also once unpacked), {limits.MAX_ROWS:,} rows, "
    f"{limits.MAX_COLUMNS:,} columns and {limits.MAX_CELLS:,} cells (or {limits.MAX_SPARSE_FEATURES:,} "
    f"sparse features), and {limits.MAX_CLASSES} classes."
)
_SAME_FILE = "The test file is the training file again, so test accuracy will flatter the model."
_PRIVACY = (
    "The file stays in the server's memory for this tab alone, and reloading the page forgets it. "
    "A link carries the overrides but not the file."
)
_WIDTH = 235
_EVERY_FIELD = ("format", "sheet", "encoding", "separator", "decimal", "header", "skip_rows", "exact_values")
_FIELDS = {
    "text": ("format", "encoding", "separator", "decimal", "header", "skip_rows", "exact_values"),
    "spreadsheet": ("format", "sheet", "decimal", "header", "skip_rows", "exact_values"),
    "parquet": ("format", "decimal", "exact_values"),
    "arff": ("format", "encoding", "exact_values"),
    "libsvm": ("format", "encoding", "exact_values"),
}
_UNNAMED_SHEETS = [f"Sheet {number}" for number in range(1, 21)]


def panel(settings: Settings) -> None:
    reading = training_file.reading()
    _files(reading.upload if reading else None)
    if reading:
        _outcome(reading, settings)
        _guesses(reading)
        previews.of_file(reading)
    else:
        st.info(training_file.invitation())
        st.caption(f"Formats: {files.FORMATS_HELP}")
    st.caption(_LIMITS)
    st.caption(_PRIVACY)


def _files(upload: Upload | None) -> None:
    training, testing = st.columns(2)
    with training:
        files.uploader("data_upload", "Another file" if upload else "File", training_file.accept)
        if upload:
            files.file_in_use("remove_file", upload.name, training_file.remove)
    with testing:
        if upload:
            files.uploader(
                "test_upload",
                "Separate test file (optional)",
                training_file.accept_test,
                "Rows with the same columns to test on, in place of a share held out of the first file.",
            )
            if upload.test_name is not None:
                files.file_in_use("remove_test", upload.test_name, lambda: training_file.accept_test(None))


def _outcome(reading: Reading, settings: Settings) -> None:
    file, test = reading.upload.file, reading.upload.test_file
    repeated = _SAME_FILE if test and test.checksum == file.checksum else ""
    shell.warnings(filter(None, [training_file.notice(), repeated]), key="file-notices")
    chosen = summary.verdict(settings)
    source = chosen or reading.dataset or reading.table
    summary.notices(source.notices if source else (), chosen)
    with st.container():
        if reading.dataset:
            summary.classes(reading.dataset, chosen, settings)


def _guesses(reading: Reading) -> None:
    """Every guess about the file as a whole, each with its override."""
    given = reading.upload.options
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.subheader("How the file is read", anchor=False, width="content")
        st.button(
            "Back to the guesses",
            key="guess_everything",
            on_click=training_file.guess_everything,
            disabled=given == NO_OPTIONS,
            help="Undo every override, those of the columns too.",
        )
    in_force = reading.table.guesses if reading.table else given
    overrides = files.Overrides(given, training_file.override)
    with st.container(horizontal=True, key="guesses"):
        if reading.table and reading.table.sparse_features is None:
            with st.container(width=_WIDTH):
                files.label_picker("data_label", reading)
        for field in _fields(reading, in_force):
            with st.container(width=_WIDTH):
                choices = _sheets(reading) if field == "sheet" else None
                overrides.box(f"read_{field}", field, getattr(in_force, field), choices)


def _fields(reading: Reading, in_force: ReadOptions) -> list[str]:
    """List the options that the format has, or all while it is unknown, and any that is overridden."""
    likely = "spreadsheet" if reading.sheets else "text" if reading.first_lines else None
    known = in_force.format or likely
    return [
        field
        for field in _EVERY_FIELD
        if known is None or field in _FIELDS[known] or reading.upload.options.overrides(field)
    ]


def _sheets(reading: Reading) -> dict[str, int]:
    return {name: number for number, name in enumerate(reading.sheets or _UNNAMED_SHEETS, start=1)}

"""The top of Predict: which model, and which rows."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from sllc_core.errors import SLLCError
from sllc_core.messages import counted, named, quoted
from sllc_core.model.model import Model
from sllc_core.reading.formats.decoding import ENCODINGS
from sllc_core.reading.options import DECIMALS, SEPARATORS
from sllc_core.run.fit import Run
from sllc_core.run.settings import UPLOAD, Settings
from sllc_ui.components import shell, widgets
from sllc_ui.components.text import plain
from sllc_ui.pages.predict import held
from sllc_ui.session import cache
from sllc_ui.session.own_data import NeedsData, file_widgets, uploads

_TRAINING_FILE = (
    "The model learned from rows of this very file, so its accuracy here flatters it. "
    "The test accuracy is the fair figure."
)


def uploaders() -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        help = "A .sllc file, downloaded from this app or written by sllc fit --save."
        file_widgets.uploader("model_upload", "Saved model (optional)", held.accept_model, help)
        if saved := held.saved_model():
            file_widgets.file_in_use("remove_model", saved.name, held.remove_model)
    with right:
        file_widgets.uploader("rows_upload", "Rows to predict", held.accept_rows)
        if file := held.rows_file():
            with st.container(horizontal=True, vertical_alignment="center"):
                file_widgets.file_in_use("remove_rows", file.source.name, held.remove_rows)
                with st.popover("Reading options", type="tertiary", help="Overrule the reader's guesses."):
                    _overrides(file)


def current_run(settings: Settings) -> Run:
    try:
        return cache.run(settings)
    except SLLCError as error:
        kind = NeedsData if isinstance(error, NeedsData) else SLLCError
        raise kind(f"Upload a saved model above, or put the sidebar's settings right. {error}") from None


def describe(model: Model) -> None:
    saved = held.saved_model()
    whose = "The saved model, which the sidebar does not change," if saved else "The current model"
    data = f" was fitted on {quoted(model.data_name)}" if model.data_name else " was fitted in Python"
    score = "" if model.test_accuracy is None else f", with a test accuracy of {model.test_accuracy:.1%}"
    width = model.preparation.sparse_width
    needs = f"{counted(width, 'feature')} in LIBSVM format" if width else named(model.feature_names)
    st.caption(plain(f"{whose}{data}{score}. It predicts {named(model.class_names)} from {needs}."))


def warn_of_training_rows(settings: Settings) -> None:
    file = held.rows_file()
    fitted_on = uploads.current() if settings.dataset == UPLOAD and not held.saved_model() else None
    same = file and fitted_on and file.source.content == fitted_on.file.source.content
    shell.warnings([_TRAINING_FILE] if same else [], key="training-rows")


def _overrides(file: held.RowsFile) -> None:
    _choice(file, "separator", "Separator", SEPARATORS, "The mark between the cells of a line.")
    _choice(file, "decimal", "Decimal mark", DECIMALS, "The mark before a number's fraction.")
    _choice(file, "header", "Header", {"yes": True, "no": False}, "Whether the first row names the columns.")
    _choice(file, "encoding", "Encoding", {name: name for name in ENCODINGS}, "How the text is stored.")
    st.number_input(
        "Lines to skip",
        min_value=0,
        value=None,
        placeholder="guess",
        help="The lines above the table.",
        **_bound(file, "skip_rows"),
    )
    for field, label, help in (
        ("sheet", "Sheet", "A spreadsheet's sheet, by name or by number from 1."),
        ("label", "Label column", "The column of true classes, if it is not named as in training."),
    ):
        st.text_input(label, value=None, placeholder="guess", help=help, **_bound(file, field))


def _bound(file: held.RowsFile, field: str) -> dict[str, Any]:
    return widgets.bound(
        f"rows_{field}", getattr(file.options, field), lambda new: file.override(**{field: new})
    )


def _choice(file: held.RowsFile, field: str, label: str, values: Mapping[str, Any], help: str) -> None:
    shown = next((name for name, value in values.items() if value == getattr(file.options, field)), "guess")
    binding = widgets.bound(f"rows_{field}", shown, lambda new: file.override(**{field: values.get(new)}))
    st.selectbox(label, ["guess", *values], help=help, **binding)

"""The top of Predict: which model, and which rows."""

import streamlit as st

from sllc_core.errors import SLLCError
from sllc_core.messages import counted, named, quoted
from sllc_core.model.model import Model
from sllc_core.model.prediction import Predictions
from sllc_core.run.faults import fault_of
from sllc_core.run.fit import Run
from sllc_core.run.settings import RECIPE_NAMES, UPLOAD
from sllc_ui.components import files, loading, shell
from sllc_ui.components.text import plain
from sllc_ui.session import state
from sllc_ui.session.own_data import NeedsData, prediction_files, training_file
from sllc_ui.session.own_data.prediction_files import ROWS_FILE, SAVED_MODEL
from sllc_ui.session.own_data.upload import not_taken

_TRAINING_FILE = (
    "The model learned from rows of this very file, so its accuracy here flatters it. "
    "The test accuracy is the fair figure."
)


def uploaders() -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        help = "A .sllc file, downloaded from this app or written by sllc fit --save."
        files.uploader("model_upload", "Saved model (optional)", prediction_files.accept_model, help)
        if saved := SAVED_MODEL.get():
            files.file_in_use("remove_model", saved.name, lambda: SAVED_MODEL.set(None))
            if saved.model and saved.refusal:
                st.warning(plain(f"The last file was not taken. {saved.refusal}"))
    with right:
        files.uploader("rows_upload", "Rows to predict", prediction_files.accept_rows)
        if file := ROWS_FILE.get():
            with st.container(horizontal=True, vertical_alignment="center"):
                files.file_in_use("remove_rows", file.upload.name, prediction_files.remove_rows)
                with st.popover("Reading options", type="tertiary", help="Overrule the reader's guesses."):
                    _overrides(file)
            if file.refusal:
                st.warning(plain(file.refusal))


def current_run() -> Run:
    try:
        return loading.run(state.settings(), with_cosine=False)
    except SLLCError as error:
        kind = NeedsData if isinstance(error, NeedsData) else SLLCError
        raise kind(f"Upload a saved model above, or put your settings right. {error}") from None


def predictions_of(file: prediction_files.RowsFile, model: Model) -> Predictions:
    """Predict a file's rows. A new file that is refused gives way to the last one, if that was good."""
    earlier, file.replaced = file.replaced, None
    try:
        return file.predictions(model)
    except SLLCError as error:
        if not earlier:
            raise
        earlier.refusal = not_taken(file.upload.name, error)
        ROWS_FILE.set(earlier)
        st.rerun()


def describe(model: Model) -> None:
    saved = SAVED_MODEL.get()
    whose = "The saved model, which your settings do not change," if saved else "The current model"
    data = f" was fitted on {quoted(model.data_name)}" if model.data_name else " was fitted in Python"
    if recipe := RECIPE_NAMES.get(str(model.settings.get("recipe"))):
        data += f" by {recipe}"
    score = "" if model.test_accuracy is None else f", with a test accuracy of {model.test_accuracy:.1%}"
    if score and saved and saved.model and saved.model.threshold != model.threshold:
        score += " at its own threshold"
    width = model.preparation.sparse_width
    needs = f"{counted(width, 'feature')} in LIBSVM format" if width else named(model.feature_names)
    st.caption(plain(f"{whose}{data}{score}. It predicts {named(model.class_names)} from {needs}."))


def warn(run: Run | None) -> None:
    """Warn of what makes the accuracy flatter. A threshold's price is plain from this page's own counts."""
    fault = fault_of(run) if run and not run.settings.threshold else None
    file = ROWS_FILE.get()
    fitted_on = (
        training_file.current() if state.settings().dataset == UPLOAD and not SAVED_MODEL.get() else None
    )
    same = file and fitted_on and file.upload.file.source.content == fitted_on.file.source.content
    shell.warnings(([fault.text] if fault else []) + ([_TRAINING_FILE] if same else []), key="flattery")


def _overrides(file: prediction_files.RowsFile) -> None:
    given = file.upload.options
    overrides = files.Overrides(given, file.override, placeholder="As guessed")
    for field in ("separator", "decimal", "header", "encoding", "skip_rows"):
        overrides.box(f"rows_{field}", field, getattr(given, field))
    overrides.name_box("rows_sheet", "sheet", "A spreadsheet's sheet, by name or by number from 1.")
    overrides.name_box(
        "rows_label", "label", "The column of true classes, if it is not named as in training."
    )

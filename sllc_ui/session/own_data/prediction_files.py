"""The model and the rows that a visitor has uploaded to Predict. They stay in the session."""

import io
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sllc_core.datasets import limits
from sllc_core.datasets.preparation import Preparation
from sllc_core.errors import ModelFileError, SLLCError
from sllc_core.model.file import read_model
from sllc_core.model.model import Model
from sllc_core.model.prediction import Predictions, at_threshold, predict_rows, read_rows
from sllc_core.reading.read import NewRows, ReadOptions, Source
from sllc_ui.session.own_data.upload import File, Upload
from sllc_ui.session.slots import Slot


@dataclass(frozen=True)
class SavedModel:
    name: str
    model: Model | None
    refusal: str = ""
    """Why the last file was refused. The model, if there is one, is then an earlier file's."""
    threshold: float | None = None
    """The threshold that the visitor set, in place of the model's own."""

    def opened(self) -> Model:
        if self.model is None:
            raise ModelFileError(self.refusal)
        return self.model if self.threshold is None else at_threshold(self.model, self.threshold)


@dataclass
class RowsFile:
    """A file of rows to predict, with its last reading and predictions, so that a rerun repeats neither."""

    upload: Upload
    replaced: "RowsFile | None" = None
    """The good file before it, until this one has been tried."""
    refusal: str = ""
    """Why a later file did not take its place."""
    _read_for: tuple[Preparation, tuple[str, ...], ReadOptions] | None = None
    _rows: NewRows | None = None
    _read_error: str = ""
    _predictions: Predictions | None = None

    @property
    def is_predicted(self) -> bool:
        return self._predictions is not None

    def override(self, **changes: Any) -> None:
        self.upload = replace(self.upload, options=replace(self.upload.options, **changes))

    def predictions(self, model: Model) -> Predictions:
        terms = model.preparation, model.class_names, self.upload.options
        if terms != self._read_for:
            try:
                self._rows = read_rows(model, self.upload.file.source, self.upload.options)
            except SLLCError as error:  # the error is not kept, since its traceback holds the parsed table
                self._rows, self._read_error = None, str(error)
            self._read_for, self._predictions = terms, None
        if self._rows is None:
            raise SLLCError(self._read_error)
        last = self._predictions
        if last is None or not np.array_equal(last.model.fitted.sums, model.fitted.sums):
            self._predictions = last = predict_rows(model, self._rows)
        return replace(last, model=model)


SAVED_MODEL = Slot[SavedModel | None]("saved_model", lambda: None)
ROWS_FILE = Slot[RowsFile | None]("rows_file", lambda: None)
ROW_TO_EXPLAIN = Slot("row_to_explain", int)


def accept_model(source: Source) -> None:
    try:
        model = read_model(io.BytesIO(source.content), source.name, limits.MAX_BYTES)
        SAVED_MODEL.set(SavedModel(source.name, model))
    except ModelFileError as error:
        held = SAVED_MODEL.get()
        kept = held if held and held.model else SavedModel(source.name, None)
        SAVED_MODEL.set(replace(kept, refusal=str(error)))


def set_threshold(threshold: float) -> None:
    """Give the saved model another threshold, for as long as it is in use."""
    if saved := SAVED_MODEL.get():
        SAVED_MODEL.set(replace(saved, threshold=threshold))


def accept_rows(source: Source) -> None:
    held = ROWS_FILE.get()
    ROWS_FILE.set(RowsFile(Upload(File(source)), held if held and held.is_predicted else None))
    ROW_TO_EXPLAIN.pop()


def remove_rows() -> None:
    ROWS_FILE.pop()
    ROW_TO_EXPLAIN.pop()

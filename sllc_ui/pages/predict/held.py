"""The model and the rows that a visitor has uploaded to Predict. They stay in the session."""

import io
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from sllc_core.datasets import limits
from sllc_core.errors import ModelFileError, SLLCError
from sllc_core.model.file import read_model
from sllc_core.model.model import Model
from sllc_core.model.prediction import Predictions, predict_rows, read_rows
from sllc_core.reading.read import NewRows, ReadOptions, Source
from sllc_core.reading.table import NO_OPTIONS


@dataclass(frozen=True)
class SavedModel:
    name: str
    model: Model | None
    refusal: str = ""

    def opened(self) -> Model:
        if self.model is None:
            raise ModelFileError(self.refusal)
        return self.model


@dataclass
class RowsFile:
    """Remembers its last reading and predictions, so that a rerun repeats neither."""

    source: Source
    options: ReadOptions = NO_OPTIONS
    _read_for: object = None
    _rows: NewRows | SLLCError | None = None
    _predictions: Predictions | None = None

    def override(self, **changes: Any) -> None:
        self.options, self._rows = replace(self.options, **changes), None

    def predictions(self, model: Model) -> Predictions:
        if self._rows is None or self._read_for is not model.preparation:
            self._read(model)
        if not isinstance(self._rows, NewRows):
            raise SLLCError(str(self._rows))
        last = self._predictions
        # A run's matrices and weights are cached objects, so the same objects mean the same model.
        if last is None or last.model.scorers[0].weights is not model.scorers[0].weights:
            self._predictions = last = predict_rows(model, self._rows)
        return last

    def _read(self, model: Model) -> None:
        try:
            self._rows = read_rows(model, self.source, self.options)
        except SLLCError as error:
            self._rows = SLLCError(str(error))  # without the traceback, which holds the parsed table
        self._read_for, self._predictions = model.preparation, None


def saved_model() -> SavedModel | None:
    return st.session_state.get("held_model")


def rows_file() -> RowsFile | None:
    return st.session_state.get("held_rows")


def accept_model(source: Source) -> None:
    try:
        model = read_model(io.BytesIO(source.content), source.name, limits.MAX_BYTES)
        st.session_state["held_model"] = SavedModel(source.name, model)
    except ModelFileError as error:
        st.session_state["held_model"] = SavedModel(source.name, None, str(error))


def accept_rows(source: Source) -> None:
    st.session_state["held_rows"] = RowsFile(source)
    st.session_state.pop("row_to_explain", None)


def remove_model() -> None:
    st.session_state.pop("held_model", None)


def remove_rows() -> None:
    st.session_state.pop("held_rows", None)
    st.session_state.pop("row_to_explain", None)

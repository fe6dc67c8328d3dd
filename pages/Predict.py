"""Predict: the current model or a saved one, on new rows, with the reason for each answer."""

import streamlit as st

from sllc_core.model.model import as_model
from sllc_core.model.prediction import predict_test_rows
from sllc_ui.components import controls, downloads
from sllc_ui.pages.predict import inputs, results
from sllc_ui.session.own_data import training_file
from sllc_ui.session.own_data.prediction_files import ROWS_FILE, SAVED_MODEL

controls.sidebar()
inputs.uploaders()
saved, file = SAVED_MODEL.get(), ROWS_FILE.get()
run = None if saved else inputs.current_run()
with st.spinner("Fitting the probabilities", show_time=True):
    model = saved.opened() if saved else as_model(run)
inputs.describe(model)
inputs.warn(run)
if file:
    with st.spinner("Predicting", show_time=True):
        predictions = inputs.predictions_of(file, model)
elif run:
    predictions = predict_test_rows(run, *training_file.tables(run.settings))
if file or run:
    results.headline(predictions, run, file.upload.name if file else None)
    results.explanation(predictions, run, file)
else:
    results.needs(model)
if run:
    downloads.panel(run)

"""The predictions, and what the model needs when there is nothing to predict yet."""

import numpy as np
import pandas as pd
import streamlit as st

from sllc_core.arrays import Indices
from sllc_core.datasets.preparation import CategoryInput
from sllc_core.export.spreadsheet import csv_file
from sllc_core.export.tables import prediction_table
from sllc_core.messages import counted, named, quoted
from sllc_core.model.model import Model, prediction_cost
from sllc_core.model.prediction import Predictions
from sllc_ui.components import charts, downloads, shell
from sllc_ui.components.text import plain

_MOST_ROWS = 300
_MOST_FEATURES = 6
_MOST_WARNINGS = 4


def headline(predictions: Predictions, file_name: str | None) -> None:
    """Without a file, the rows are the current run's test rows."""
    model, count = predictions.model, len(predictions.source_rows)
    with st.container(horizontal=True, gap="medium", vertical_alignment="center", key="headline"):
        if file_name:
            shell.metric(
                "Predicted", counted(count, "row"), plain(quoted(file_name)), "Every row of the file."
            )
        else:
            help = "The rows that were held out from the current fit."
            shell.metric("Predicted", counted(count, "test row"), "until you upload rows", help)
        if predictions.accuracy is not None:
            detail = f"{len(predictions.wrong):,} wrong of {predictions.n_labelled:,}"
            help = "On the rows that have a label; it flatters if the model was trained on any of them."
            shell.metric("Accuracy", f"{predictions.accuracy:.1%}", detail, help)
        cost = prediction_cost(model)
        basis = f" + {counted(cost.basis_rows, 'basis row')}" if cost.basis_rows else ""
        shell.metric(
            "Cost of a prediction",
            counted(cost.landmarks, "landmark") + basis,
            f"{'about' if basis else 'at most'} {cost.total:,} multiplications",
            "The training rows that the model keeps, kernel PCA's basis included.",
        )
        if file_name:
            downloads.button(
                "Download predictions",
                file_name,
                "-predictions.csv",
                lambda: csv_file(prediction_table(predictions)),
                "Every row's prediction and score, as CSV.",
            )
    notices = predictions.notices
    if len(notices) > _MOST_WARNINGS:
        shell.notes(notices, expanded=True)
    else:
        shell.warnings(notices, key="prediction-notices")


def listing(predictions: Predictions, positions: Indices, title: str) -> charts.Table:
    names, labels, shown = predictions.model.class_names, predictions.labels, positions[:_MOST_ROWS]
    columns = [
        ("row", [str(row) for row in predictions.source_rows[shown]]),
        ("prediction", [names[answer] for answer in predictions.predicted[shown]]),
        ("score", [f"{score:.3f}" for score in predictions.scores[shown].max(axis=1)]),
    ]
    if labels is not None:
        marks = np.where(np.isin(shown, predictions.wrong), "✕ ", "")
        columns.append(
            ("label", [f"{mark}{_written(x)}" for mark, x in zip(marks, labels[shown], strict=True)])
        )
    for frame in (predictions.identifiers, predictions.features):
        if isinstance(frame, pd.DataFrame) and not frame.empty:
            part = frame.iloc[shown, :_MOST_FEATURES]
            columns += [(str(name), list(map(_written, cells))) for name, cells in part.items()]
    counts = np.bincount(predictions.predicted[positions], minlength=len(names))
    tally = ", ".join(f"{count:,} {quoted(name)}" for name, count in zip(names, counts, strict=True) if count)
    caption = f"Predicted: {tally}." + " ✕ marks an error." * bool(len(predictions.wrong))
    if len(shown) < len(positions):
        caption += f" The first {len(shown)} rows are listed; the download has all."
    rows = list(zip(*(cells for _, cells in columns), strict=True))
    return charts.Table(title, [name for name, _ in columns], rows, caption=caption)


def _written(cell: object) -> str:
    return "" if pd.isna(cell) else f"{cell:.6g}" if isinstance(cell, float) else str(cell)


def needs(model: Model) -> None:
    how = "in LIBSVM format" if model.preparation.sparse_width else "with these columns, in any order"
    st.info(f"Upload rows to predict, {how}.")
    st.markdown(plain(prediction_cost(model).sentence()))
    inputs = model.preparation.inputs
    rows = [
        [column.name, named(column.categories) if isinstance(column, CategoryInput) else "numbers"]
        for column in inputs[:_MOST_ROWS]
    ]
    caption = f"The first {len(rows)} of {len(inputs):,}." if len(rows) < len(inputs) else ""
    columns = charts.Table("Columns that the model needs", ["column", "holds"], rows, caption=caption)
    settings = [[name, str(value)] for name, value in model.settings.items() if value not in (None, [])]
    fitted = charts.Table("How it was fitted", ["setting", "value"], settings[:_MOST_ROWS])
    charts.grid("needs", [columns, fitted] if rows else [fitted], height=520)

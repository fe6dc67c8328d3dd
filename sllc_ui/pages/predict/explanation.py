"""Why one row got its prediction."""

from itertools import groupby

import numpy as np
import streamlit as st

from sllc_core.arrays import Indices
from sllc_core.figures.scores import score_chart
from sllc_core.model.model import prediction_cost
from sllc_core.model.prediction import Predictions
from sllc_ui.components import charts, widgets
from sllc_ui.components.text import plain
from sllc_ui.pages.predict import results
from sllc_ui.session.own_data.prediction_files import ROW_TO_EXPLAIN


def panel(predictions: Predictions) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        picker = st.container(width=200)
        only_errors = len(predictions.wrong) > 0 and st.toggle(
            "Only errors",
            key="only_errors",
            help="List and step through the rows that were predicted wrongly.",
        )
    positions = predictions.wrong if only_errors else np.arange(len(predictions.source_rows))
    with picker:
        position = _pick_row(predictions.source_rows, positions)
    st.markdown(f"**{plain(predictions.verdict(position))}**")
    model, row = predictions.model, int(predictions.source_rows[position])
    labels = None if predictions.labels is None or predictions.accuracy is None else predictions.labels.codes
    charts.grid(
        "explanation",
        [
            _terms(predictions, position, row),
            score_chart(predictions.scores, position, row, model.class_names, labels),
        ],
        height=250,
        scope=str(row),
    )
    st.caption(plain(prediction_cost(model).sentence()))
    listing = results.listing(predictions, positions, "Errors" if only_errors else "Predictions")
    charts.grid("predictions", [listing], columns=1, height=300)


def _pick_row(source_rows: Indices, positions: Indices) -> int:
    """A number that is not on offer moves on to the next that is, in the direction of the change."""
    rows = source_rows[positions]
    at = min(int(np.searchsorted(rows, ROW_TO_EXPLAIN.get())), len(rows) - 1)

    def choose(wanted: int) -> None:
        step_down = max(int(np.searchsorted(rows, wanted, side="right")) - 1, 0)
        ROW_TO_EXPLAIN.set(wanted if wanted >= rows[at] else int(rows[step_down]))

    st.number_input(
        "Row to explain",
        min_value=1,
        help="Rows are counted from 1, below the header.",
        **widgets.bound("explained_row", int(rows[at]), choose),
    )
    return int(positions[at])


def _terms(predictions: Predictions, position: int, row: int) -> charts.Table:
    model = predictions.model
    scores = dict(zip(model.scored_classes, predictions.scores[position], strict=True))
    many, lines = len(scores) > 1, []
    for name, group in groupby(predictions.explain(position), lambda term: term.speaks_for):
        for at, term in enumerate(group):
            landmark = f"row {term.source_row}" + ("" if term.label is None else f" ({term.label})")
            numbers = [f"{value:.4g}" for value in (term.similarity, term.alpha, term.value)]
            total = "" if at else f"{scores[name]:.4g}"
            lines.append([*[name] * many, landmark, *numbers, total])
    caption = (
        "A score is the sum of its terms: each is the row's learned similarity to a landmark, times that "
        "landmark's weight α. With a negative α, being unlike the landmark raises the score."
        if lines
        else "The model has no landmark, so every score is 0."
    )
    columns = [*["class"] * many, "landmark", "similarity", "× α", "= term", "score"]
    return charts.Table(f"Row {row}: similarity to the landmarks", columns, lines, caption=caption)

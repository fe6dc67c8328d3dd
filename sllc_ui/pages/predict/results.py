"""The predictions with their reasons, and what the model needs when there is nothing to predict yet."""

import json
from collections.abc import Mapping
from itertools import groupby

import numpy as np
import pandas as pd
import streamlit as st

from sllc_core.arrays import Indices
from sllc_core.datasets.preparation import CategoryInput
from sllc_core.export.spreadsheet import csv_file
from sllc_core.export.tables import prediction_table
from sllc_core.figures.figure import Spec
from sllc_core.figures.scores import score_chart
from sllc_core.figures.stage.judgement import THRESHOLD_TITLE, edited_why_panel, model_id, threshold_panel
from sllc_core.figures.stage.subset import digest
from sllc_core.messages import counted, named, percent, quoted
from sllc_core.model.model import Model, model_cost
from sllc_core.model.prediction import Predictions
from sllc_core.run.fit import Run
from sllc_ui.components import charts, downloads, scripts, shell, widgets
from sllc_ui.components.text import plain
from sllc_ui.session import actions, state
from sllc_ui.session.own_data import prediction_files
from sllc_ui.session.own_data.prediction_files import ROW_TO_EXPLAIN, SAVED_MODEL, RowsFile

_MOST_ROWS = 300
_MOST_FEATURES = 6
_MOST_WARNINGS = 4


def headline(predictions: Predictions, run: Run | None, file_name: str | None) -> None:
    """Show the main figures and the notices. Without a file, the rows are the current run's test rows."""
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
        cost = model_cost(model)
        basis = f" + {cost.basis}" if cost.basis_rows else ""
        shell.metric(
            "Cost of a prediction",
            counted(cost.landmarks, "landmark") + basis,
            f"{'about' if basis else 'at most'} {cost.total:,} multiplications",
            "The points that a row is compared with, kernel PCA's basis included.",
        )
        if predictions.threshold:
            help = "The second class wins above this score. Set it under “Misses against false alarms”."
            detail = plain(f"{quoted(model.class_names[1], 24, among=model.class_names)} above it")
            shell.metric("Threshold", f"{predictions.threshold:g}", detail, help)
            to_zero = state.update if run else prediction_files.set_threshold
            st.button("Threshold back to 0", key="back_to_zero", on_click=to_zero, kwargs={"threshold": 0.0})
        downloads.button(
            "Download predictions",
            file_name or model.data_name or "",
            "-predictions.csv",
            lambda: csv_file(prediction_table(predictions)),
            "Every row's prediction, score and probability, as CSV.",
        )
    notices = predictions.notices
    if len(notices) > _MOST_WARNINGS:
        shell.notes(notices, expanded=True)
    else:
        shell.warnings(notices, key="prediction-notices")


def _listing(predictions: Predictions, positions: Indices, chosen: int, title: str) -> charts.Table:
    names, labels, shown = predictions.model.class_names, predictions.labels, positions[:_MOST_ROWS]
    columns = [
        ("row", [str(row) for row in predictions.source_rows[shown]]),
        ("prediction", [names[answer] for answer in predictions.predicted[shown]]),
        ("score", [f"{score:.3f}" for score in predictions.scores[shown].max(axis=1)]),
    ]
    if predictions.probabilities is not None:
        chances = predictions.probabilities[shown, predictions.predicted[shown]]
        columns.insert(2, ("its probability", [percent(chance) for chance in chances]))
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
    tally = ", ".join(
        f"{count:,} {quoted(name, among=names)}" for name, count in zip(names, counts, strict=True) if count
    )
    caption = f"Click a row for its reasons. Predicted: {tally}." + " ✕ marks an error." * bool(
        len(predictions.wrong)
    )
    if len(shown) < len(positions):
        caption += f" The first {len(shown)} rows are listed; the download has all."
    rows = list(zip(*(cells for _, cells in columns), strict=True))
    marked = int(np.searchsorted(positions, chosen))
    return charts.Table(title, [name for name, _ in columns], rows, caption, marked)


def _written(cell: object) -> str:
    return "" if pd.isna(cell) else f"{cell:.6g}" if isinstance(cell, float) else str(cell)


def needs(model: Model) -> None:
    how = "in LIBSVM format" if model.preparation.sparse_width else "with these columns, in any order"
    st.info(f"Upload rows to predict, {how}.")
    st.markdown(plain(model_cost(model).sentence()))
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


def explanation(predictions: Predictions, run: Run | None, file: RowsFile | None) -> None:
    """The list of the rows, beside the reasons for one. A saved model has no `run`."""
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
    left, right = st.columns(2, gap="medium")
    with left:
        charts.grid(
            "predictions",
            [_listing(predictions, positions, position, "Errors" if only_errors else "Predictions")],
            columns=1,
            height=340,
            on_click=lambda _, x, y: ROW_TO_EXPLAIN.set(int(predictions.source_rows[positions[int(y)]])),
        )
    with right:
        whose = (file.upload.file.checksum, file.upload.options) if file else run and run.stages.key
        _reasons(predictions, position, run, digest((whose, model.feature_names[:100], row)))
    scores = predictions.scores[position]
    if len(scores) == 1:
        st.markdown(f"**{THRESHOLD_TITLE}**")
        _threshold(predictions, run, file, {"name": f"row {row}", "score": scores[0]})
    by_class = [score_chart(scores, row, model.class_names)] if len(scores) > 1 else []
    charts.grid("explanation", [_terms(predictions, position, row), *by_class], height=250, scope=str(row))
    st.caption(plain(model_cost(model).sentence()))


def _reasons(predictions: Predictions, position: int, run: Run | None, name: str) -> None:
    def why(edits: Spec) -> Spec:
        return edited_why_panel(
            predictions.model, run, name, predictions.features[position : position + 1], edits
        )

    def edited(query: Mapping[str, str], body: bytes) -> str:
        asked = json.loads(query["asked"])
        return json.dumps(why(asked["edits"] if asked["row"] == name else {}))

    scripts.mount(
        "scripts/panel", "panel-why", {"why": why({}), "addresses": {"why": actions.offer("why", edited)}}
    )


def _threshold(predictions: Predictions, run: Run | None, file: RowsFile | None, marked: Spec) -> None:
    def choose(query: Mapping[str, str], body: bytes) -> None:
        prediction_files.set_threshold(float(json.loads(query["asked"])["value"]))

    shown = threshold_panel(predictions, are_test_rows=not file, held=run.held_out if run else None)
    shown |= {"model": model_id(predictions.model), "marked": marked}
    if (saved := SAVED_MODEL.get()) and saved.model:
        shown["saved"] = saved.model.threshold
    addresses = {
        "run": run and scripts.run_address(run.settings),
        "saved": actions.offer("threshold", choose),
    }
    scripts.mount("scripts/panel", "panel-threshold", {"threshold": shown, "addresses": addresses})


def _pick_row(source_rows: Indices, positions: Indices) -> int:
    """Pick a row. A number that is not on offer moves on to the next, in the direction of the change."""
    rows = source_rows[positions]
    at = min(int(np.searchsorted(rows, ROW_TO_EXPLAIN.get())), len(rows) - 1)

    def choose(wanted: int) -> None:
        step_down = max(int(np.searchsorted(rows, wanted, side="right")) - 1, 0)
        ROW_TO_EXPLAIN.set(wanted if wanted >= rows[at] else int(rows[step_down]))

    st.number_input(
        "Row to explain",
        min_value=1,
        value=int(rows[at]),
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
            landmark = f"row {term.source_row}" if term.source_row else "all, summed"
            landmark += "" if term.label is None else f" ({term.label})"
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

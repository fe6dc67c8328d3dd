"""The panels beside the stage, for Explore and Predict: why a row got its score, and the threshold."""

import json
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, Literal

import pandas as pd
import streamlit as st
import streamlit.components.v2

from sllc_core.arrays import Rows
from sllc_core.errors import DataError
from sllc_core.evaluation.thresholds import for_costs, for_recall
from sllc_core.figures.figure import Spec
from sllc_core.figures.stage import SCRIPTS
from sllc_core.figures.stage.cast import digest
from sllc_core.figures.stage.judgement import why_panel
from sllc_core.model.model import Model
from sllc_core.model.reasons.contributions import Background, contributions
from sllc_core.run.fit import Run
from sllc_ui.session import state
from sllc_ui.session.slots import Slot, component_value
from sllc_ui.streamlit_private import once_per_runtime, served

Name = Literal["Judgement", "Why", "Threshold"]
_LAST_WHY = Slot[dict[Hashable, Spec]]("last_why", dict)
"""In the session, since edits are the visitor's own data."""


def show(name: Name, shown: Spec, run: Run | None = None) -> None:
    """`name` is the panel's class, in the stage's script of that name. A saved model has no `run`."""

    def take_threshold() -> None:
        if not (asked := component_value(f"panel-{name}", "threshold")):
            return
        if run and "recall" in asked:
            set_threshold(run, for_recall(run.held_out, asked["sought"], asked["recall"]))
        elif run and "ratio" in asked:
            set_threshold(run, for_costs(run.held_out, asked["sought"], asked["ratio"]))
        elif "value" in asked:
            set_threshold(run, float(asked["value"]))

    component, folder = _registered()
    # As bytes, or Streamlit would search every value for a data frame.
    data = json.dumps({"folder": folder, "name": name, "shown": shown}).encode()
    component(
        key=f"panel-{name}", data=data, on_request_change=lambda: None, on_threshold_change=take_threshold
    )


def set_threshold(run: Run | None, threshold: float) -> None:
    """Change the setting, or without a `run` the threshold of the saved model in use."""
    if run:
        state.update(threshold=threshold)
    else:
        from sllc_ui.session.own_data import prediction_files  # with the readers, which are slow to import

        prediction_files.set_threshold(threshold)


def request(name: Name) -> Spec:
    """What that panel last asked for."""
    return component_value(f"panel-{name}", "request") or {}


def model_id(model: Model) -> str:
    """The same for a run's model and its saved copy."""
    numbers = (model.steps.scaling.factor, model.fitted.sums, model.fitted.sums.sum(axis=0))
    return digest((model.classes, [part[:64].tobytes() for part in numbers]))


def why(model: Model, run: Run | None, name: str, row: pd.DataFrame | Rows, asked: Spec) -> Spec:
    """`name` tells the row from every other. The edits that were `asked` for count if they are for it."""
    edits = asked["edits"] if asked.get("row") == name else {}
    identity = digest((model_id(model), run is None, name))
    key = (identity, repr(edits), model.threshold, model.fitted.calibration)
    if key not in _LAST_WHY.get():
        background = Background.of_run(run) if run else Background.of_model(model)
        try:
            changes = {int(column): value for column, value in edits.items()}
            found, refusal = contributions(model, row, background, changes), ""
        except DataError:
            found, refusal = (
                contributions(model, row, background),
                "That value overflows. Type a smaller one.",
            )
        own = {"id": identity, "row": name, "edits": edits, "refusal": refusal}
        _LAST_WHY.set({key: why_panel(model, found, background) | own})
    return _LAST_WHY.get()[key]


@once_per_runtime
def _registered() -> tuple[Callable[..., Any], str]:
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    return st.components.v2.component("sllc_panels", js=script, isolate_styles=False), served(SCRIPTS)

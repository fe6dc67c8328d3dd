"""Is it good, and why? What the panels beside the stage show. `scripts/judgement.d.ts` describes it."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from sllc_core.arrays import Vector, dense
from sllc_core.datasets.preparation import CategoryInput
from sllc_core.datasets.rules import labelled_frame
from sllc_core.estimators.one_against_rest import winners
from sllc_core.figures import style
from sllc_core.figures.figure import Spec
from sllc_core.figures.stage.cast import model_key
from sllc_core.figures.stage.columns import image_layout
from sllc_core.messages import counted, quoted
from sllc_core.model.model import Model
from sllc_core.model.reasons.contributions import Background, Contributions
from sllc_core.model.reasons.importance import importance
from sllc_core.run.chosen import WEIGHTED_DOWN, column_weights
from sllc_core.run.fit import Run
from sllc_core.run.settings import LIVE_SLIDERS
from sllc_core.run.verdict import verdict

if TYPE_CHECKING:
    from sllc_core.model.prediction import Predictions

_FOR, _AGAINST = "#1b9e62", "#9a4fb5"
_MOST_STOPS = 500
_BINS = 48
_MOST_PIXELS = 1024
_MOST_WEIGHTS = 100


def judgement_panel(run: Run) -> Spec:
    """All but the parts that take work."""
    sliders = [getattr(run.resolved, name) for name in LIVE_SLIDERS]
    threshold = {"threshold": "Misses against false alarms"} if len(run.dataset.classes) == 2 else {}
    weights = column_weights(run)
    weighted = {"weights": "How the recipe weighted the columns"} if len(weights) > 1 else {}
    return {
        "fit": [model_key(run), run.settings.regularizer, *sliders],
        "verdict": verdict(run),
        "titles": {"importance": "Which columns matter"} | threshold | weighted,
        "weights": _weights_panel(weights),
        "working": "Waiting for the exact figures…",
    }


def _weights_panel(weights: dict[str, float]) -> Spec:
    lines = [
        {"name": name, "value": 100 * share, "isFaint": share < WEIGHTED_DOWN}
        for name, share in weights.items()
    ]
    half = _MOST_WEIGHTS // 2
    cut = f" Only the {half} heaviest and the {half} lightest are listed." * (len(lines) > _MOST_WEIGHTS)
    return {
        "lines": lines[:half] + lines[-half:] if cut else lines,
        "colour": style.METHOD_COLOURS["SLLC"],
        "sentence": "How much each column counts in the distance between rows, in percent of the heaviest. "
        f"A grey one was weighted down to under half.{cut}",
    }


def why_panel(model: Model, found: Contributions, background: Background, threshold: float = 0.0) -> Spec:
    names, inputs = [quoted(name, 24) for name in model.class_names], model.preparation.inputs
    answer = int(winners(found.scores[None] - threshold)[0])
    lines: list[Spec] = [{"name": name} for name in found.names(model)]
    for line, column, cell in zip(lines, found.columns.tolist(), found.cells, strict=False):
        kind = inputs[column] if inputs else None
        line |= {"column": column, "cell": _brief(cell)}
        line |= {"categories": kind.categories} if isinstance(kind, CategoryInput) else {}
    if len(names) == 2:
        sides = [[(f"towards {name}", style.class_colour(at)) for at, name in enumerate(names)]]
    else:
        sides = [[(f"against {name}", _AGAINST), (f"for {name}", _FOR)] for name in names]
    return {
        "lines": lines,
        "scorers": [
            {
                "name": f"score of {name}",
                "sides": sides[at],
                "score": found.scores[at],
                "average": found.average[at],
                "values": found.values[:, at].tolist(),
                "errors": found.errors[:, at].tolist(),
            }
            for at, name in enumerate(names[-len(sides) :])
        ],
        "leading": int(found.scores.argmax()),
        "image": _image(model, found, background),
        "sentence": found.sentence(),
        "words": {
            "title": f"Why SLLC says {names[answer]}",
            "editedTitle": f"As edited, SLLC says {names[answer]}",
            "scores": "Score {score}, against {average} "
            + ("on average" if background.rows.shape[0] > 1 else "for a reference row"),
            "reset": "Undo edits",
            "hint": "Change a value, and the score follows.",
            "missing": "missing",
        },
    }


def _brief(cell: float | str | None) -> float | str | None:
    """A computed number has 17 digits, which nobody would edit. One that was typed stays as it is."""
    if isinstance(cell, float) and float(f"{cell:.12g}") != cell and abs(cell) < 1e6:
        return float(f"{cell:.6g}")
    return cell


def _image(model: Model, found: Contributions, background: Background) -> Spec | None:
    """Each pixel's column, or −1, and its darkness from 0 to 1. None unless the rows are images."""
    names, layout = model.feature_names, model.preparation.layout
    if len(names) > _MOST_PIXELS or names != model.preparation.output_names:
        return None
    cells = np.vstack([dense(background.rows[:200]), dense(found.prepared)])
    examples = labelled_frame("", pd.DataFrame(cells, columns=names), layout.label or "", (), found.columns)
    columns = [{"name": name, "cells": each} for name, each in zip(names, cells.T, strict=True)]
    pixels = image_layout(replace(examples, layout=layout), columns)
    if pixels is None:
        return None
    ink = (cells[-1] - cells.min()) / np.ptp(cells)
    return {"columns": pixels.tolist(), "ink": np.append(ink, 0)[pixels].round(2).tolist()}


def importance_panel(run: Run) -> Spec:
    found = importance(run)
    return {
        "lines": [
            {"name": name, "value": 100 * loss.value, "error": 100 * (loss.high - loss.value)}
            for name, loss in found.losses.items()
        ],
        "colour": style.METHOD_COLOURS["SLLC"],
        "sentence": f"{found.sentence} A grey bar cannot be told from 0.",
    }


def threshold_panel(predictions: "Predictions", *, are_test_rows: bool) -> Spec:
    """For two classes. All the rows are counted at each round threshold, so a drag's counts are exact."""
    scores, labels, names = predictions.scores[:, 0], predictions.labels, predictions.model.class_names
    groups = [] if labels is None else [np.sort(scores[labels.codes == at]) for at in (0, 1)]
    is_labelled = bool(groups) and all(map(len, groups))
    groups = groups if is_labelled else [np.sort(scores)]
    stops = _round_stops(scores, predictions.threshold)
    rows = counted(
        sum(map(len, groups)), "test row" if are_test_rows else "labelled row" if is_labelled else "row"
    )
    caution = (
        "Choosing the threshold on these rows flatters the figures: check it on others."
        if is_labelled
        else "Misses and false alarms need rows that are labelled with both classes."
    )
    return {
        "classes": [
            {"name": quoted(name, 24), "colour": style.class_colour(at)} for at, name in enumerate(names)
        ],
        "stops": stops.tolist(),
        "threshold": predictions.threshold,
        "above": [(len(group) - np.searchsorted(group, stops, side="right")).tolist() for group in groups],
        "bins": [np.histogram(group, _BINS, (stops[0], stops[-1]))[0].tolist() for group in groups],
        "rarer": int(len(groups[-1]) <= len(groups[0])),
        "words": {
            "sentence": f"SLLC's scores for {rows}. Drag the line. {caution}",
            "area": f"ROC curve, area {_roc_area(*groups):.3f}" if is_labelled else "",
            "threshold": "Threshold",
            "reset": "Back to 0",
            "sought": "Looking for {name}",
            "is": "{count} are {name}",
            "called": "called {name}",
            "found": "found",
            "missed": "missed",
            "falseAlarm": "false alarm",
            "falseAlarms": "false alarms",
            "cleared": "cleared",
            "rates": "recall {recall} · precision {precision} · accuracy {accuracy}",
        },
    }


def _round_stops(scores: Vector, threshold: float) -> Vector:
    """From below every score to above them all, with 0 and the threshold."""
    low, high = min(scores.min(), threshold, 0), max(scores.max(), threshold, 0)
    least = (high - low or 1.0) / _MOST_STOPS
    digits = -int(np.floor(np.log10(least)))
    step = next(size for size in np.array([1, 2, 5, 10]) / 10.0**digits if size >= least)
    stops = np.round(step * np.arange(np.floor(low / step) - 1, np.ceil(high / step) + 2), digits)
    return np.union1d(stops + 0.0, [threshold])


def _roc_area(first: Vector, second: Vector) -> float:
    """`roc_auc_score` for sorted scores, which is quick enough for every click among a million rows."""
    below = np.searchsorted(first, second, side="left") + np.searchsorted(first, second, side="right")
    return float(below.mean() / (2 * len(first)))

"""Is it good, and why? What the panels beside the stage show. `scripts/judgement_types.d.ts` describes it."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from sllc_core.arrays import Indices, Rows, Vector, dense
from sllc_core.datasets.preparation import CategoryInput
from sllc_core.datasets.rules import labelled_frame
from sllc_core.errors import DataError
from sllc_core.evaluation.probabilities import HeldOut
from sllc_core.evaluation.thresholds import count_above
from sllc_core.figures import style
from sllc_core.figures.figure import Spec
from sllc_core.figures.stage.columns import image_layout
from sllc_core.figures.stage.subset import digest, model_key
from sllc_core.messages import counted, percent, quoted
from sllc_core.model.model import Model
from sllc_core.model.reasons.contributions import Background, Contributions, contributions
from sllc_core.model.reasons.importance import importance
from sllc_core.run.chosen import WEIGHTED_DOWN, column_weights
from sllc_core.run.fit import Run
from sllc_core.run.settings import PATH_SLIDERS
from sllc_core.run.verdict import verdict

if TYPE_CHECKING:
    from sllc_core.model.prediction import Predictions

_MOST_STOPS = 500
_BINS = 48
_MOST_PIXELS = 1024
_MOST_WEIGHTS = 100
_MOST_GROUPS, _ROWS_A_GROUP = 10, 30
THRESHOLD_TITLE = "Misses against false alarms: the threshold"
_THRESHOLD_WORDS = {
    "threshold": "Threshold",
    "backTo": "Back to {threshold}",
    "sought": "Looking for {name}",
    "recall": "or find {box}% of them",
    "ratio": "or a miss costs {box} false alarms",
    "is": "{count} are {name}",
    "called": "called {name}",
    "found": "found",
    "missed": "missed",
    "falseAlarm": "false alarm",
    "falseAlarms": "false alarms",
    "cleared": "cleared",
    "rates": "recall {recall} · precision {precision} · accuracy {accuracy}",
    "reliability": "Are the probabilities right?",
    "predicted": "probability given",
    "observed": "true share",
    "group": "{count} rows: probability {predicted}, true share {observed}",
}


def judgement_panel(run: Run, *, with_baselines: bool = True) -> Spec:
    """Give all but the parts that take work."""
    sliders = [getattr(run.resolved, name) for name in PATH_SLIDERS]
    threshold = {"threshold": THRESHOLD_TITLE} if len(run.dataset.classes) == 2 else {}
    weights = column_weights(run)
    weighted = {"weights": "How the recipe weighted the columns"} if len(set(weights.values())) > 1 else {}
    return {
        "fit": [model_key(run), run.settings.regularizer, *sliders, run.fitted.threshold],
        "verdict": verdict(run, with_baselines=with_baselines),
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


def why_panel(model: Model, found: Contributions, background: Background) -> Spec:
    """One row's answer, its probability if the model has any, and each column's part in its score."""
    names, inputs = (
        [quoted(name, 24, among=model.class_names) for name in model.class_names],
        model.preparation.inputs,
    )
    answer, calibration = int(model.fitted.answers(found.scores[None])[0]), model.fitted.calibration
    chance = f" (probability {percent(calibration(found.scores[None])[0, answer])})" if calibration else ""
    lines: list[Spec] = [{"name": name} for name in found.names(model)]
    for line, column, cell in zip(lines, found.columns.tolist(), found.cells, strict=False):
        kind = inputs[column] if inputs else None
        line |= {"column": column, "cell": _brief(cell)}
        line |= {"categories": kind.categories} if isinstance(kind, CategoryInput) else {}
    if len(names) == 2:
        sides = [[(f"towards {name}", style.class_colour(at)) for at, name in enumerate(names)]]
    else:
        sides = [[(f"against {name}", style.NEGATIVE), (f"for {name}", style.POSITIVE)] for name in names]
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
            "title": f"Why SLLC says {names[answer]}{chance}",
            "editedTitle": f"As edited, SLLC says {names[answer]}{chance}",
            "scores": "Score {score}, against {average} "
            + ("on average" if background.rows.shape[0] > 1 else "for a reference row"),
            "threshold": f"; threshold {model.threshold:g}".replace("-", "−") * bool(model.threshold),
            "reset": "Undo edits",
            "hint": "Change a value, and the score follows.",
            "missing": "missing",
        },
    }


def edited_why_panel(model: Model, run: Run | None, name: str, row: pd.DataFrame | Rows, edits: Spec) -> Spec:
    """Explain a row after some edits to its cells. `name` tells it from every other row."""
    background = Background.of_run(run) if run else Background.of_model(model)
    try:
        changes = {int(column): value for column, value in edits.items()}
        found, refusal = contributions(model, row, background, changes), ""
    except DataError:
        found, refusal = contributions(model, row, background), "That value overflows. Type a smaller one."
    own = {
        "id": digest((model_id(model), run is None, name)),
        "row": name,
        "edits": edits,
        "refusal": refusal,
    }
    return why_panel(model, found, background) | own


def model_id(model: Model) -> str:
    """Give a name that a run's model shares only with its saved copy."""
    numbers = (model.steps.scaling.factor, model.fitted.sums, model.fitted.sums.sum(axis=0))
    return digest((model.classes, [part[:64].tobytes() for part in numbers]))


def _brief(cell: float | str | None) -> float | str | None:
    """Shorten a computed number, whose 17 digits nobody would edit. One that was typed stays as it is."""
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


def threshold_panel(predictions: "Predictions", *, are_test_rows: bool, held: HeldOut | None = None) -> Spec:
    """Describe the panel for a threshold that is chosen on `held` scores and judged on the predictions.

    Without `held`, those rows serve for both. All are counted at each stop, so a drag's counts are exact.
    """
    model, scores, labels = predictions.model, predictions.scores[:, 0], predictions.labels
    judged = _by_class(scores, None if labels is None else labels.codes)
    chosen = _by_class(held.scores[:, 0], held.classes) if held else judged
    stops = _round_stops(np.concatenate([scores, *chosen]), model.threshold)
    is_labelled = len(judged) == 2
    kind = "test row" if are_test_rows else "labelled row" if is_labelled else "row"
    rows = counted(sum(map(len, judged)), kind)
    if held:
        choose = f"Choose on {counted(len(held.classes), 'training row')}"
        notes = ["Each training row is scored by a fit that left it out."]
        notes += ["The test rows give the fair figures."] * are_test_rows
    else:
        choose = f"Choose on {rows}"
        notes = ["Choosing on these rows flatters their figures: check on others."] * is_labelled
    reliability = _reliability(model, judged)
    if reliability:
        notes.append("Probabilities are right where the dots lie on the diagonal.")
        if model.settings.get("balanced") or model.settings.get("class_weight"):
            notes.append("These are for weighted classes, so expect them to stray from it.")
    if not is_labelled:
        notes.append("To judge a threshold, the rows need labels of both classes.")
    return {
        "classes": [
            {"name": quoted(name, 24, among=model.class_names), "colour": style.class_colour(at)}
            for at, name in enumerate(model.class_names)
        ],
        "stops": stops.tolist(),
        "threshold": model.threshold,
        "isHeldOut": held is not None,
        "chosen": [count_above(group, stops).tolist() for group in chosen],
        "judged": [count_above(group, stops).tolist() for group in judged],
        "bins": [np.histogram(group, _BINS, (stops[0], stops[-1]))[0].tolist() for group in chosen],
        "reliability": reliability,
        "rarer": int(len(chosen[-1]) <= len(chosen[0])),
        "words": _THRESHOLD_WORDS
        | {
            "choose": choose,
            "judge": f"{'Judged on' if is_labelled else 'Applied to'} {rows}",
            "area": f"ROC curve, area {_roc_area(*judged):.3f}" if is_labelled else "",
            "sentence": " ".join(notes),
        },
    }


def _by_class(scores: Vector, classes: Indices | None) -> list[Vector]:
    """Each class's scores, sorted. They make a single group unless both classes are there."""
    groups = [] if classes is None else [np.sort(scores[classes == at]) for at in (0, 1)]
    return groups if groups and all(map(len, groups)) else [np.sort(scores)]


def _reliability(model: Model, by_class: list[Vector]) -> list[Spec]:
    """The second class's mean probability and its true share, in groups of rows of about equal size."""
    if len(by_class) < 2 or not model.fitted.calibration:
        return []
    chances = model.fitted.probabilities(np.concatenate(by_class)[:, None])[:, 1]
    is_second = np.arange(len(chances)) >= len(by_class[0])
    count = int(np.clip(len(chances) // _ROWS_A_GROUP, 2, _MOST_GROUPS))
    groups = np.searchsorted(np.quantile(chances, np.arange(1, count) / count), chances)
    return [
        {"count": int(among.sum()), "predicted": chances[among].mean(), "observed": is_second[among].mean()}
        for among in groups == np.unique(groups)[:, None]
    ]


def _round_stops(scores: Vector, threshold: float) -> Vector:
    """List round thresholds from below every score to above them all, with 0 and the present one."""
    low, high = min(scores.min(), threshold, 0), max(scores.max(), threshold, 0)
    least = (high - low or 1.0) / _MOST_STOPS
    digits = -int(np.floor(np.log10(least)))
    step = next(size for size in np.array([1, 2, 5, 10]) / 10.0**digits if size >= least)
    stops = np.round(step * np.arange(np.floor(low / step) - 1, np.ceil(high / step) + 2), digits)
    return np.union1d(stops + 0.0, [threshold])


def _roc_area(first: Vector, second: Vector) -> float:
    """Compute the area under the ROC curve from sorted scores. `roc_auc_score` is too slow for a click."""
    below = np.searchsorted(first, second, side="left") + np.searchsorted(first, second, side="right")
    return float(below.mean() / (2 * len(first)))

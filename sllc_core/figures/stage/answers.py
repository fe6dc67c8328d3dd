"""What the stage asks of its host. Each answer is JSON that depends only on the run and the question."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace

from sllc_core.evaluation.thresholds import for_costs, for_recall
from sllc_core.figures.figure import Spec, packed_json
from sllc_core.figures.stage.fits import fit_json, path_json
from sllc_core.figures.stage.judgement import (
    edited_why_panel,
    importance_panel,
    judgement_panel,
    model_id,
    threshold_panel,
)
from sllc_core.figures.stage.scene import scene_json
from sllc_core.figures.stage.subset import subset_of
from sllc_core.figures.stage.view import View
from sllc_core.model.model import as_model
from sllc_core.progress import Progress
from sllc_core.run.baselines import fit_baselines
from sllc_core.run.fit import Run
from sllc_core.run.reference_check import check_in_words

Query = Mapping[str, str]


def answer(name: str, run: Run, view: View, query: Query, progress: Progress) -> str:
    """Give one of `ANSWERS`. The query's `with` lists the slow parts to wait for: cosine, baselines."""
    if "cosine" in query.get("with", ""):
        run.fit_cosine(progress)
    if "baselines" in query.get("with", ""):
        fit_baselines(run, progress)
    return ANSWERS[name](run, view, query)


def _fit(run: Run, view: View, query: Query) -> str:
    """Give the exact fit and its verdict, with the scene unless the query names it as known.

    For a hand that is still moving there is no verdict, and a new scene is coarse.
    """
    is_held = "held" in query
    subset = subset_of(run, view)
    with_baselines = "baselines" in query.get("with", "")
    is_known = query.get("scene") == subset.key
    if is_held and not is_known:
        subset = replace(subset, is_coarse=True)
    parts = {
        "fit": fit_json(subset),
        "scene": "null" if query.get("scene") == subset.key else scene_json(subset),
        "options": json.dumps(view.options(run)),
        "judgement": "null" if is_held else packed_json(judgement_panel(run, with_baselines=with_baselines)),
    }
    return "{" + ",".join(f'"{name}":{text}' for name, text in parts.items()) + "}"


def _folds(run: Run, view: View, query: Query) -> str:
    """Give those parts of the judgement that take work, and that the visitor has in view."""
    asked, shown = json.loads(query["asked"]), {}
    fit = judgement_panel(run, with_baselines=False)["fit"]
    if asked.get("row"):
        _, number, is_test = asked["row"].split()  # a test file's rows have numbers of their own
        side = run.data.split.test if int(is_test) else run.data.split.train
        row = run.dataset.take(side[run.dataset.source_rows[side] == int(number)])
        shown["why"] = edited_why_panel(as_model(run), run, asked["row"], row, asked["edits"])
    if asked.get("importance"):
        shown["importance"] = run.stages.get(("importance", *fit), lambda: importance_panel(run))
    if asked.get("threshold"):
        shown["threshold"] = run.stages.get(("threshold", *fit), lambda: _threshold_panel(run))
    return packed_json(shown)


def _threshold_panel(run: Run) -> Spec:
    from sllc_core.model.prediction import predict_test_rows  # with the readers, which are slow to import

    predictions = predict_test_rows(run)
    panel = threshold_panel(predictions, are_test_rows=True, held=run.held_out)
    return panel | {"model": model_id(predictions.model)}


def _threshold(run: Run, view: View, query: Query) -> str:
    """Give the threshold that reaches a recall, or that suits a ratio of costs."""
    asked = json.loads(query["asked"])
    rule, wanted = (for_recall, asked["recall"]) if "recall" in asked else (for_costs, asked["ratio"])
    return json.dumps(float(rule(run.held_out, asked["sought"], wanted)))


ANSWERS: dict[str, Callable[[Run, View, Query], str]] = {
    "fit": _fit,
    "path": lambda run, view, query: path_json(subset_of(run, view)),
    "folds": _folds,
    "threshold": _threshold,
    "reference": lambda run, view, query: json.dumps(check_in_words(run, view.problem)),
    "cosine": lambda run, view, query: "true",
    "baselines": lambda run, view, query: "true",
}
"""The last two only tell when their part, given in `with`, is ready."""

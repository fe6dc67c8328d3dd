"""An exact fit, and the path between fits, as the vectors from which the browser draws them."""

import numpy as np

from sllc_core.arrays import Indices, squared_norms
from sllc_core.estimators.cost import prediction_cost
from sllc_core.evaluation.intervals import accuracy_interval
from sllc_core.figures import style
from sllc_core.figures.figure import Spec, packed_json
from sllc_core.figures.stage.subset import Subset, heaviest_coordinates, is_plane
from sllc_core.figures.stage.words import BETA_ENDS, fine_print
from sllc_core.run.chosen import recipe_sentence
from sllc_core.run.explanation import fit_warnings, regime_sentence
from sllc_core.run.faults import fault_of
from sllc_core.run.fit import Outcome, Run
from sllc_core.run.setting import Stage
from sllc_core.run.settings import LIVE_FRACTIONS, LIVE_SLIDERS, SETTINGS
from sllc_core.run.similarity_map import MapView, map_view, principal_view
from sllc_core.run.slider_path import has_path, reasonable_counts, reasonable_sets, slider_path
from sllc_core.run.verdict import against_cosine

_HEAVIEST = 12
_HEAVIEST_IN_THE_PLANE = 9
"""Fewer, so that their thumbnails can be made out."""
_MOST_READ_WHOLE = 17
"""So that all of A shows with up to 16 prototypes."""
_MAP_REFERENCES = 1500


def fit_json(subset: Subset) -> str:
    return subset.run.stages.get(
        ("stage fit", subset.key, subset.run.settings.key(Stage.LEARNER)), lambda: _fit(subset)
    )


def _fit(subset: Subset) -> str:
    run = subset.run
    learners, two_classes = run.similarities, len(run.similarities) == 1
    reasonable = len(learners[0].reasonable_indices_)
    count = _HEAVIEST_IN_THE_PLANE if is_plane(run) else _HEAVIEST
    if run.data.prototypes is not None and len(subset.coordinates) <= _MOST_READ_WHOLE:
        count = len(subset.coordinates)
    values = _slider_values(run)
    return packed_json(
        {
            "scene": subset.key,
            "values": values,
            "automatic": [name for name in values if values[name] and getattr(run.settings, name) is None],
            "components": run.data.steps.n_components,
            "edits": run.settings.edits,
            "isDraft": run.data.is_draft,
            "hasFault": fault_of(run) is not None,
            "standing": against_cosine(run) if run.has_cosine else 0,
            "recipe": recipe_sentence(run),
            "regularizer": run.settings.regularizer,
            "hasPath": has_path(run),
            "heaviest": [
                np.searchsorted(subset.coordinates, heaviest_coordinates(each.matrix_, count))
                for each in learners
            ],
            "warnings": fit_warnings(run),
            "betaEnd": BETA_ENDS.get(run.settings.regularizer),
            "finePrint": [fine_print(each) for each in learners],
            "sllc": model_of(subset, run.sllc),
            "reasonable": reasonable,
            "costs": [each.cost_ for each in learners],
            "sentences": [regime_sentence(run, problem) for problem in range(len(learners))],
            "maps": _maps(subset, reasonable) if two_classes else None,
        }
    )


def _slider_values(run: Run) -> dict[str, float | None]:
    """Give each slider's value, given or chosen, or None where the slider has no effect."""
    settings, steps = run.resolved, run.data.steps
    values = {name: getattr(settings, name) for name in LIVE_SLIDERS}
    for name in ("sigma", "n_components"):
        has_effect = steps.kernel_map and SETTINGS[name].applies(settings)
        values[name] = (values[name] or getattr(steps, name)) if has_effect else None
    return values


def _maps(subset: Subset, reasonable: int) -> list[Spec]:
    run = subset.run
    maps = [_map(subset, map_view(run, run.sllc))]
    if run.has_cosine:
        key = ("cosine map", reasonable, subset.key)
        maps.append(run.stages.get(key, lambda: _map(subset, map_view(run, run.cosine))))
    return maps


def model_of(subset: Subset, outcome: Outcome) -> Spec:
    return {
        "name": outcome.name,
        "colour": style.METHOD_COLOURS[outcome.name],
        "isCosine": outcome is not subset.run.sllc,
        "threshold": outcome.threshold,
        "problems": [_problem(subset, outcome, problem) for problem in range(len(outcome.classifiers))],
        "landmarkCount": len(outcome.landmarks),
        "cost": prediction_cost(subset.run.data.steps, outcome.classifiers),
        "confusion": outcome.confusion,
        "interval": outcome.interval,
        "trainAccuracy": outcome.train_accuracy,
    }


def _problem(subset: Subset, outcome: Outcome, problem: int) -> Spec:
    classifier, learner = outcome.classifiers[problem], subset.run.similarities[problem]
    places = subset.places(classifier.landmark_indices_)
    alphas = classifier.alpha_[classifier.landmark_indices_]
    shared = {"scale": classifier.scale_, "landmarks": places[places >= 0], "alphas": alphas[places >= 0]}
    if outcome is not subset.run.sllc:
        weights = subset.project(classifier.weights_[None])[0]
        return shared | {"left": [], "right": [], "identity": True, "weights": weights, "margin": 1}
    matrix = learner.matrix_
    weights = matrix.times(alphas @ classifier.landmarks_) / classifier.scale_
    # With rank one the score is a multiple of xᵀAμ, so the band can be the margin γ itself.
    at_margin = matrix.times(learner.mean_) / learner.gamma
    rank_one = matrix.left.shape[1] == 1 and not matrix.identity and at_margin.any()
    return shared | {
        "left": subset.project(matrix.left.T),
        "right": subset.project(matrix.right.T),
        "identity": matrix.identity,
        "weights": subset.project(weights[None])[0],
        "margin": np.linalg.norm(weights) / np.linalg.norm(at_margin) if rank_one else 1,
    }


def _map(subset: Subset, view: MapView) -> Spec:
    """Describe a map: a row x lies at x @ weightsᵀ − shift, for cosine after scaling x to length 1."""
    classifier = view.classifiers[0]
    matrix = getattr(classifier.similarity_.estimator, "matrix_", None)  # type: ignore[attr-defined]
    weights = view.weights if matrix is None else matrix.through_queries(view.weights) / classifier.scale_
    return {
        "weights": subset.project(weights.T),
        "shift": view.shift,
        "explained": view.explained,
        "isLine": view.is_line,
    }


def path_json(subset: Subset) -> str:
    return subset.run.stages.get(("stage path", subset.key), lambda: packed_json(_path(subset)))


def _path(subset: Subset) -> Spec:
    run = subset.run
    path, all_sets, tested = slider_path(run), reasonable_sets(run), len(run.data.test_labels)
    centre = np.asarray(run.data.train.mean(axis=0)).ravel()
    right = np.unique(np.linspace(0, tested, 400).round().astype(int))
    return {
        "scene": subset.key,
        "fractions": LIVE_FRACTIONS,
        "counts": reasonable_counts(run),
        "problems": [
            {
                "costs": each.costs.tolist(),
                "weights": [*subset.project(each.weights)],
                "gains": each.gains,
                "peaks": each.peaks,
                "centres": each.weights @ centre,
                "sentences": [regime.sentence(run, problem) for regime in each.regimes],
                "means": subset.project(sets.means),
                "squaredLengths": squared_norms(sets.means).tolist(),
                "landmarks": subset.places(sets.landmarks),
                "alignments": sets.alignments,
                "spreads": sets.spreads,
            }
            for problem, (each, sets) in enumerate(zip(path.classes, all_sets, strict=True))
        ],
        "confusions": path.confusions,
        "trainAccuracies": path.train_accuracies,
        "intervals": {
            "right": right,
            "ends": np.array([accuracy_interval(count, tested) for count in right.tolist()]),
        },
        "cosineMaps": _cosine_maps(subset, all_sets[0].ranks) if len(all_sets) == 1 else None,
    }


def _cosine_maps(subset: Subset, ranks: Indices) -> list[Spec]:
    """Give cosine's map for each size of R, which its classifier ignores. Large data uses some rows."""
    run = subset.run
    enough = _MAP_REFERENCES if len(subset.coordinates) == run.data.train.shape[1] else 100
    rows = np.union1d(subset.train_positions, np.flatnonzero(ranks < enough))
    train, labels = run.data.train[rows], run.data.train_labels[rows]
    return [
        _map(
            subset, principal_view(run.cosine.classifiers, train, labels, np.flatnonzero(ranks[rows] < count))
        )
        for count in reasonable_counts(run)
    ]

"""An exact fit, and the path between fits, as the vectors from which the browser draws them."""

import numpy as np

from sllc_core.arrays import Indices, squared_norms
from sllc_core.estimators.cost import prediction_cost
from sllc_core.evaluation.intervals import accuracy_interval
from sllc_core.figures import style
from sllc_core.figures.figure import Spec, packed_json
from sllc_core.figures.maps import map_view
from sllc_core.figures.matrix import heaviest_coordinates
from sllc_core.figures.points import threshold_of
from sllc_core.figures.stage.cast import Cast, is_plane
from sllc_core.figures.stage.words import BETA_ENDS, fine_print
from sllc_core.run.chosen import recipe_sentence
from sllc_core.run.explanation import fit_warnings, regime_sentence
from sllc_core.run.fit import Outcome
from sllc_core.run.setting import Stage
from sllc_core.run.settings import LIVE_FRACTIONS, LIVE_SLIDERS
from sllc_core.run.similarity_map import MapView, principal_view
from sllc_core.run.slider_path import has_path, reasonable_counts, reasonable_sets, slider_path

_HEAVIEST = 12
_HEAVIEST_IN_THE_PLANE = 9
"""Fewer, so that their thumbnails can be made out."""
_MOST_READ_WHOLE = 17
"""So that all of A shows with up to 16 prototypes."""
_MAP_REFERENCES = 1500


def fit_json(cast: Cast) -> str:
    return cast.run.stages.get(
        ("stage fit", cast.key, cast.run.settings.key(Stage.LEARNER)), lambda: _fit(cast)
    )


def _fit(cast: Cast) -> str:
    run = cast.run
    learners, two_classes = run.similarities, len(run.similarities) == 1
    reasonable = len(learners[0].reasonable_indices_)
    count = _HEAVIEST_IN_THE_PLANE if is_plane(run) else _HEAVIEST
    if run.data.prototypes is not None and len(cast.coordinates) <= _MOST_READ_WHOLE:
        count = len(cast.coordinates)
    return packed_json(
        {
            "scene": cast.key,
            "values": {name: getattr(run.resolved, name) for name in LIVE_SLIDERS},
            "isAutomatic": run.settings.beta is None,
            "recipe": recipe_sentence(run),
            "regularizer": run.settings.regularizer,
            "hasPath": has_path(run),
            "heaviest": [
                np.searchsorted(cast.coordinates, heaviest_coordinates(each.matrix_, count))
                for each in learners
            ],
            "warnings": fit_warnings(run),
            "betaEnd": BETA_ENDS.get(run.settings.regularizer),
            "finePrint": [fine_print(each) for each in learners],
            "sllc": model_of(cast, run.sllc),
            "reasonable": reasonable,
            "costs": [each.cost_ for each in learners],
            "sentences": [regime_sentence(run, problem) for problem in range(len(learners))],
            "maps": _maps(cast, reasonable) if two_classes else None,
        }
    )


def _maps(cast: Cast, reasonable: int) -> list[Spec]:
    run = cast.run
    maps = [_map(cast, map_view(run, run.sllc))]
    if run.has_cosine:
        key = ("cosine map", reasonable, cast.key)
        maps.append(run.stages.get(key, lambda: _map(cast, map_view(run, run.cosine))))
    return maps


def model_of(cast: Cast, outcome: Outcome) -> Spec:
    return {
        "name": outcome.name,
        "colour": style.METHOD_COLOURS[outcome.name],
        "isCosine": outcome is not cast.run.sllc,
        "threshold": threshold_of(cast.run, outcome),
        "problems": [_problem(cast, outcome, problem) for problem in range(len(outcome.classifiers))],
        "landmarkCount": len(outcome.landmarks),
        "cost": prediction_cost(cast.run.data.steps, outcome.classifiers),
        "confusion": outcome.confusion,
        "interval": outcome.interval,
        "trainAccuracy": outcome.train_accuracy,
    }


def _problem(cast: Cast, outcome: Outcome, problem: int) -> Spec:
    classifier, learner = outcome.classifiers[problem], cast.run.similarities[problem]
    places = cast.places(classifier.landmark_indices_)
    alphas = classifier.alpha_[classifier.landmark_indices_]
    shared = {"scale": classifier.scale_, "landmarks": places[places >= 0], "alphas": alphas[places >= 0]}
    if outcome is not cast.run.sllc:
        weights = cast(classifier.weights_[None])[0]
        return shared | {"left": [], "right": [], "identity": True, "weights": weights, "margin": 1}
    matrix = learner.matrix_
    weights = matrix.times(alphas @ classifier.landmarks_) / classifier.scale_
    # With rank one the score is a multiple of xᵀAμ, so the band can be the margin γ itself.
    at_margin = matrix.times(learner.mean_) / learner.gamma
    rank_one = matrix.left.shape[1] == 1 and not matrix.identity and at_margin.any()
    return shared | {
        "left": cast(matrix.left.T),
        "right": cast(matrix.right.T),
        "identity": matrix.identity,
        "weights": cast(weights[None])[0],
        "margin": np.linalg.norm(weights) / np.linalg.norm(at_margin) if rank_one else 1,
    }


def _map(cast: Cast, view: MapView) -> Spec:
    """A row x lies at x @ weightsᵀ − shift, for cosine after scaling x to length 1."""
    classifier = view.classifiers[0]
    matrix = getattr(classifier.similarity_.estimator, "matrix_", None)  # type: ignore[attr-defined]
    weights = view.weights if matrix is None else matrix.through_queries(view.weights) / classifier.scale_
    return {
        "weights": cast(weights.T),
        "shift": view.shift,
        "explained": view.explained,
        "isLine": view.is_line,
    }


def path_json(cast: Cast) -> str:
    return cast.run.stages.get(("stage path", cast.key), lambda: packed_json(_path(cast)))


def _path(cast: Cast) -> Spec:
    run = cast.run
    path, all_sets, tested = slider_path(run), reasonable_sets(run), len(run.data.test_labels)
    centre = np.asarray(run.data.train.mean(axis=0)).ravel()
    right = np.unique(np.linspace(0, tested, 400).round().astype(int))
    return {
        "scene": cast.key,
        "fractions": LIVE_FRACTIONS,
        "counts": reasonable_counts(run),
        "problems": [
            {
                "costs": each.costs.tolist(),
                "weights": [*cast(each.weights)],
                "gains": each.gains,
                "peaks": each.peaks,
                "centres": each.weights @ centre,
                "sentences": [standing.sentence(run, problem) for standing in each.standings],
                "means": cast(sets.means),
                "squaredLengths": squared_norms(sets.means).tolist(),
                "landmarks": cast.places(sets.landmarks),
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
        "cosineMaps": _cosine_maps(cast, all_sets[0].ranks) if len(all_sets) == 1 else None,
    }


def _cosine_maps(cast: Cast, ranks: Indices) -> list[Spec]:
    """Cosine's classifier ignores R, but its map is of the similarities to R. Large data uses some rows."""
    run = cast.run
    enough = _MAP_REFERENCES if len(cast.coordinates) == run.data.train.shape[1] else 100
    rows = np.union1d(cast.train_positions, np.flatnonzero(ranks < enough))
    train, labels = run.data.train[rows], run.data.train_labels[rows]
    return [
        _map(cast, principal_view(run.cosine.classifiers, train, labels, np.flatnonzero(ranks[rows] < count)))
        for count in reasonable_counts(run)
    ]

"""Validate a list of points one by one, so that results can be shown as they come."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from sllc_core.datasets.dataset import Dataset
from sllc_core.estimators.one_against_rest import all_landmarks
from sllc_core.estimators.sllc import SLLC
from sllc_core.evaluation.scores import PooledScore, accuracy
from sllc_core.progress import Progress, silent
from sllc_core.run.settings import Settings
from sllc_core.studies.failures import Failure, attempt
from sllc_core.studies.learned import Learned, baseline, learn
from sllc_core.studies.tuning.plan import Point
from sllc_core.studies.tuning.rows import embedded_folds

Results: TypeAlias = dict[Point, PooledScore | Failure]


def sweep(
    dataset: Dataset, settings: Settings, points: Sequence[Point], progress: Progress = silent
) -> Iterator[Results]:
    """Each point's result in turn, on the folds of the settings' training rows. A `Failure` ends nothing."""
    folds = embedded_folds(dataset, settings, progress)

    @lru_cache(maxsize=1)  # a curve along λ learns its similarity once
    def learned(point: Point) -> list[Learned]:
        return [learn(_learner(point, settings), fold) for fold in folds]

    def validate(point: Point) -> PooledScore:
        return _score(learned(replace(point, l1_penalty=0.0)), point.l1_penalty, settings)

    for done, point in enumerate(points):
        progress(done / len(points), f"Validating {point.method}: model {done + 1} of {len(points)}")
        yield {point: attempt(validate, point)}


def _learner(point: Point, settings: Settings) -> Any:
    seed = (settings.seed + point.draw) % 2**32
    if point.method != "SLLC":
        return baseline(point.method, seed)
    parameters = (point.beta, point.gamma, point.reasonable_fraction, point.regularizer)
    return SLLC(*parameters, random_state=seed, class_weight=settings.class_weight)


def _score(by_fold: Sequence[Learned], l1_penalty: float, settings: Settings) -> PooledScore:
    trained, held, landmarks = [], [], []
    for learned in by_fold:
        fold, classifiers = learned.fold, learned.select_landmarks(l1_penalty, settings.class_weight)
        trained.append((learned.linear_predictions(classifiers, fold.train), fold.train_labels))
        held.append((learned.linear_predictions(classifiers, fold.held), fold.held_labels))
        landmarks.append(len(all_landmarks(classifiers)))
    training, validation = (
        accuracy(predicted, labels, settings.balanced)
        for predicted, labels in map(np.hstack, (trained, held))
    )
    return PooledScore(training, validation, float(np.mean(landmarks)))

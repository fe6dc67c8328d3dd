"""Validate a list of points one by one, so that results can be shown as they come."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeAlias

from sllc_core.arrays import dense
from sllc_core.baselines.itml import ITML
from sllc_core.baselines.lmnn import LMNN
from sllc_core.baselines.mahalanobis import MAX_FEATURES
from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import DataError
from sllc_core.estimators.cosine import CosineSimilarity
from sllc_core.estimators.sllc import SLLC
from sllc_core.progress import Progress, silent
from sllc_core.run.settings import Settings
from sllc_core.studies.comparison.sweep import explained
from sllc_core.studies.tuning.plan import Point
from sllc_core.studies.tuning.validation import Learned, Score, Validation, embed_folds


@dataclass(frozen=True)
class Failure:
    reason: str


Results: TypeAlias = dict[Point, Score | Failure]


def sweep(
    dataset: Dataset, settings: Settings, points: Sequence[Point], progress: Progress = silent
) -> Iterator[Results]:
    """Each point's result in turn, on the folds of the settings' training rows. A failure ends nothing."""
    validation = embed_folds(dataset, settings, progress)

    @lru_cache(maxsize=1)  # a curve along λ learns its similarity once
    def learned(point: Point) -> tuple[Validation, Learned]:
        folds = validation if point.method in ("SLLC", "Cosine") else _dense(validation, point.method)
        return folds, _learn(folds, point, settings)

    for done, point in enumerate(points):
        progress(done / len(points), f"Validating {point.method}: model {done + 1} of {len(points)}")
        result: Score | Failure
        try:
            folds, similarities = learned(replace(point, l1_penalty=0.0))
            result = folds.score(similarities, point.l1_penalty)
        except Exception as error:
            result = Failure(explained(error))
        yield {point: result}


def _learn(validation: Validation, point: Point, settings: Settings) -> Learned:
    seed = (settings.seed + point.draw) % 2**32
    if point.method == "SLLC":
        parameters = (point.beta, point.gamma, point.reasonable_fraction, point.regularizer)
        return validation.learn(SLLC(*parameters, random_state=seed, class_weight=settings.class_weight))
    if point.method == "Cosine":
        return [CosineSimilarity().fit(fold.train) for fold in validation.folds]
    learner = {"LMNN": LMNN, "ITML": ITML}[point.method]
    return [learner(random_state=seed).fit(fold.train, fold.train_labels) for fold in validation.folds]


def _dense(validation: Validation, method: str) -> Validation:
    if validation.folds[0].train.shape[1] > MAX_FEATURES:
        raise DataError(f"{method} takes at most {MAX_FEATURES:,} columns. Choose the Gaussian kernel.")
    return replace(validation, folds=[fold.mapped(dense) for fold in validation.folds])

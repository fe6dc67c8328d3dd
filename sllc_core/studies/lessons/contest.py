"""The four similarities under both classifiers, on one split and without tuning."""

import time
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from sllc_core.arrays import Indices, Vector, dense
from sllc_core.baselines.itml import ITML
from sllc_core.baselines.lmnn import LMNN
from sllc_core.baselines.mahalanobis import MAX_FEATURES
from sllc_core.baselines.neighbours import Neighbours, most_similar
from sllc_core.errors import DataError
from sllc_core.estimators.cosine import CosineSimilarity
from sllc_core.estimators.one_against_rest import select_landmarks
from sllc_core.run.setting import Stage
from sllc_core.run.settings import Settings
from sllc_core.studies.comparison.learners import TOLERANCE
from sllc_core.studies.theory.dimensions import widths
from sllc_core.studies.theory.problem import Problem, Sample

METHODS = ("Cosine", "SLLC", "LMNN", "ITML")
NEIGHBOURS = 3
MOST_ROWS = 600
_MOST_COMPONENTS = 100


@dataclass(frozen=True)
class Entry:
    """One method's accuracies, size and time."""

    name: str
    linear_train: float
    linear_test: float
    knn_test: float
    landmarks: int
    seconds: float
    """Processor time to learn the similarity."""


@dataclass(frozen=True, eq=False)
class Growth:
    """Each method's entries as the embedding keeps more dimensions."""

    unit: str
    counts: Indices
    entries: dict[str, list[Entry]]


def few_rows(problem: Problem) -> Sample:
    """The training rows for LMNN and ITML, which need them dense and narrow."""
    if (width := problem.train.rows.shape[1]) > MAX_FEATURES:
        raise DataError(
            f"LMNN and ITML learn a full matrix, so they take at most {MAX_FEATURES:,} columns, and this "
            f"data has {width:,}. Choose the Gaussian kernel, or restart the lesson."
        )
    return _dense(problem.train.at_most(MOST_ROWS))


def learner(name: str, settings: Settings) -> Any:
    return {
        "Cosine": CosineSimilarity(),
        "SLLC": settings.learner(),
        "LMNN": LMNN(NEIGHBOURS, tol=TOLERANCE, random_state=settings.seed),
        "ITML": ITML(tol=TOLERANCE, random_state=settings.seed),
    }[name]


def contest(problem: Problem) -> list[Entry]:
    train, test = few_rows(problem), _dense(problem.few_test)
    return [_cached_entry(problem, "contest", name, train, test) for name in METHODS]


def growth(problem: Problem) -> Growth:
    wide = widths(problem, len(few_rows(problem)), _MOST_COMPONENTS)
    counts = wide.counts(5)
    sides = {count: [_dense(side) for side in wide.leading(count)] for count in counts}
    entries = {
        name: [_cached_entry(problem, f"growth {count}", name, *sides[count]) for count in counts]
        for name in METHODS
    }
    return Growth(wide.unit, counts, entries)


def knn_scores(neighbours: Neighbours, stored: Sample) -> Vector:
    """Above 0 where the neighbours vote for +1."""
    return neighbours.votes((stored.signs > 0).astype(np.intp), 2) @ np.array([-1.0, 1.0])


def _dense(sample: Sample) -> Sample:
    return Sample(dense(sample.rows), sample.signs)


def _cached_entry(problem: Problem, key: str, name: str, train: Sample, test: Sample) -> Entry:
    using = Stage.LEARNER | Stage.LANDMARKS if name == "SLLC" else Stage.LANDMARKS
    return problem.cached((key, name), partial(_entry, name, problem.settings, train, test), using)


def _entry(name: str, settings: Settings, train: Sample, test: Sample) -> Entry:
    started = time.thread_time()
    similarity = learner(name, settings).fit(train.rows, train.signs)
    seconds = time.thread_time() - started
    (linear,) = select_landmarks(
        similarity, train.rows, train.signs, settings.l1_penalty, settings.class_weight
    )
    return Entry(
        name,
        train.accuracy(linear.decision_function(train.rows)),
        test.accuracy(linear.decision_function(test.rows)),
        test.accuracy(knn_scores(most_similar(similarity, test.rows, train.rows, NEIGHBOURS), train)),
        len(linear.landmark_indices_),
        seconds,
    )

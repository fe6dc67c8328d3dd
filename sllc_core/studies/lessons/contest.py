"""The four similarities under both classifiers, on one split and without tuning."""

import time
from dataclasses import dataclass
from functools import partial
from typing import Any

from sllc_core.arrays import Indices, dense
from sllc_core.estimators.one_against_rest import all_landmarks
from sllc_core.evaluation.folds import Fold
from sllc_core.evaluation.methods import SIMILARITY_TITLES
from sllc_core.evaluation.scores import accuracy
from sllc_core.run.setting import Stage
from sllc_core.run.settings import Settings
from sllc_core.studies.learned import QUICK_TOLERANCE, baseline, check_width, learn
from sllc_core.studies.theory.dimensions import widths
from sllc_core.studies.theory.problem import Problem, Sample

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
    check_width("LMNN", problem.train.rows, "or restart the lesson")
    return _dense(problem.train.at_most(MOST_ROWS))


def learner(name: str, settings: Settings) -> Any:
    return settings.learner() if name == "SLLC" else baseline(name, settings.seed, tol=QUICK_TOLERANCE)


def contest(problem: Problem) -> list[Entry]:
    train, test = few_rows(problem), _dense(problem.few_test)
    return [_cached_entry(problem, "contest", name, train, test) for name in SIMILARITY_TITLES]


def growth(problem: Problem) -> Growth:
    wide = widths(problem, len(few_rows(problem)), _MOST_COMPONENTS)
    counts = wide.counts(5)
    sides = {count: [_dense(side) for side in wide.leading(count)] for count in counts}
    entries = {
        name: [_cached_entry(problem, f"growth {count}", name, *sides[count]) for count in counts]
        for name in SIMILARITY_TITLES
    }
    return Growth(wide.unit, counts, entries)


def _dense(sample: Sample) -> Sample:
    return Sample(dense(sample.rows), sample.signs)


def _cached_entry(problem: Problem, key: str, name: str, train: Sample, test: Sample) -> Entry:
    using = Stage.LEARNER | Stage.LANDMARKS if name == "SLLC" else Stage.LANDMARKS
    return problem.cached((key, name), partial(_entry, name, problem.settings, train, test), using)


def _entry(name: str, settings: Settings, train: Sample, test: Sample) -> Entry:
    fold = Fold(train.rows, train.signs, test.rows, test.signs)
    started = time.thread_time()
    learned = learn(learner(name, settings), fold)
    seconds = time.thread_time() - started
    classifiers = learned.select_landmarks(settings.l1_penalty, settings.class_weight)
    return Entry(
        name,
        accuracy(learned.linear_predictions(classifiers, train.rows), train.signs),
        accuracy(learned.linear_predictions(classifiers, test.rows), test.signs),
        accuracy(learned.knn_predictions(test.rows, NEIGHBOURS), test.signs),
        len(all_landmarks(classifiers)),
        seconds,
    )

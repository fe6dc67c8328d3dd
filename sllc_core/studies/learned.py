"""Any of the four similarities on a fold, under either classifier, for any number of classes."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sllc_core.arrays import Labels, Rows, dense
from sllc_core.baselines.itml import ITML
from sllc_core.baselines.lmnn import LMNN
from sllc_core.baselines.mahalanobis import MAX_FEATURES, MahalanobisSimilarity
from sllc_core.baselines.neighbours import Neighbours, most_similar
from sllc_core.errors import DataError
from sllc_core.estimators.one_against_rest import (
    all_landmarks,
    class_scores,
    learn_similarities,
    select_landmarks,
    winners,
)
from sllc_core.estimators.sllc import SLLC
from sllc_core.estimators.sparse_classifier import CosineSimilarity, SparseSimilarityClassifier
from sllc_core.evaluation.folds import Fold
from sllc_core.similarity import Similarity

QUICK_TOLERANCE = 1e-5
"""The tolerance of LMNN and ITML where they are fitted thousands of times, or must follow a slider."""


@dataclass(frozen=True, eq=False)
class LinearFit:
    classifiers: list[SparseSimilarityClassifier]
    classes: Labels
    l1_penalty: float
    seconds: float

    @property
    def n_landmarks(self) -> int:
        return len(all_landmarks(self.classifiers))

    def predict(self, rows: Rows) -> Labels:
        return self.classes[winners(class_scores(self.classifiers, rows))]


@dataclass(frozen=True, eq=False)
class Learned:
    """A method's similarity, fitted on the training rows of an embedded fold."""

    fold: Fold
    similarities: Sequence[Similarity]
    """One, except for SLLC with more than two classes, which has one a class."""

    def linear(self, l1_penalty: float, class_weight: str | None) -> LinearFit:
        """Fit the sparse linear classifier, and time it."""
        started, fold = time.thread_time(), self.fold
        classifiers = select_landmarks(
            self.similarities, fold.train, fold.train_labels, l1_penalty, class_weight
        )
        return LinearFit(classifiers, np.unique(fold.train_labels), l1_penalty, time.thread_time() - started)

    def knn_predictions(self, rows: Rows | None, count: int) -> Labels:
        """Predict `rows` by k-NN; or, given None, each training row from the others."""
        classes, codes = np.unique(self.fold.train_labels, return_inverse=True)
        found = [self._neighbours(similarity, rows, count) for similarity in self.similarities]
        if len(found) == 1:
            return classes[found[0].votes(codes, len(classes)).argmax(axis=1)]
        votes = [near.votes((codes == code).astype(np.intp), 2) for code, near in enumerate(found)]
        return classes[np.argmax([each[:, 1] - each[:, 0] for each in votes], axis=0)]

    def _neighbours(self, similarity: Similarity, rows: Rows | None, count: int) -> Neighbours:
        stored = self.fold.train
        if rows is None:
            return most_similar(similarity, stored, stored, count + 1).without_self()
        return most_similar(similarity, rows, stored, count)


def baseline(title: str, seed: int, **parameters: Any) -> Any:
    """A rival of SLLC's, not yet fitted. Cosine has no parameters, and ignores them."""
    if title == "Cosine":
        return CosineSimilarity()
    return {"LMNN": LMNN, "ITML": ITML}[title](random_state=seed, **parameters)


def learn(learner: Any, fold: Fold) -> Learned:
    """Fit a similarity on a fold: a baseline in place, or clones of an `SLLC`."""
    if isinstance(learner, SLLC):
        return Learned(fold, learn_similarities(learner, fold.train, fold.train_labels))
    if isinstance(learner, MahalanobisSimilarity):
        check_width(type(learner).__name__, fold.train)
        fold = fold.mapped(dense)
    return Learned(fold, [learner.fit(fold.train, fold.train_labels)])


def check_width(title: str, rows: Rows, remedy: str = "with fewer components than that") -> None:
    if (width := rows.shape[1]) > MAX_FEATURES:
        raise DataError(
            f"{title} learns a full matrix, so it takes at most {MAX_FEATURES:,} columns, and this "
            f"data has {width:,}. Choose the Gaussian kernel, {remedy}."
        )

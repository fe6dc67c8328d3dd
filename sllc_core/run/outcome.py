"""One method's fitted classifiers, and how they score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Indices
from sllc_core.estimators.one_against_rest import all_landmarks, class_scores, winners
from sllc_core.estimators.sparse_classifier import SparseSimilarityClassifier
from sllc_core.evaluation import scores
from sllc_core.evaluation.intervals import accuracy_interval
from sllc_core.run.embedded import Embedded


@dataclass(frozen=True, eq=False)
class Outcome:
    name: str
    classifiers: tuple[SparseSimilarityClassifier, ...]
    """One for two classes, else one a class."""
    landmarks: Indices
    """Positions among the training rows."""
    predictions: Indices
    """For the test rows, whose true classes are `labels`."""
    labels: Indices
    confusion: Indices
    """Test rows by true class (rows) and predicted class (columns)."""
    train_accuracy: float

    @property
    def n_errors(self) -> int:
        return len(self.predictions) - int(np.trace(self.confusion))

    @property
    def accuracy(self) -> float:
        return scores.accuracy(self.predictions, self.labels)

    @property
    def balanced_accuracy(self) -> float:
        return scores.accuracy(self.predictions, self.labels, balanced=True)

    @property
    def interval(self) -> tuple[float, float]:
        """The exact (Clopper–Pearson) 95% interval of the accuracy."""
        return accuracy_interval(int(np.trace(self.confusion)), len(self.predictions))


def evaluate(name: str, classifiers: Sequence[SparseSimilarityClassifier], data: Embedded) -> Outcome:
    on_train, on_test = (winners(class_scores(classifiers, rows)) for rows in (data.train, data.test))
    return Outcome(
        name,
        tuple(classifiers),
        all_landmarks(classifiers),
        on_test,
        data.test_labels,
        scores.confusion(on_test, data.test_labels, len(data.dataset.classes)),
        scores.accuracy(on_train, data.train_labels),
    )

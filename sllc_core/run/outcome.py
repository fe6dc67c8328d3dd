"""One method's fitted classifiers, and how they score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Indices
from sllc_core.bounds import accuracy_interval
from sllc_core.estimators.one_against_rest import all_landmarks, class_scores, winners
from sllc_core.estimators.sparse_classifier import SparseSimilarityClassifier
from sllc_core.run.embedded import Embedded


@dataclass(frozen=True, eq=False)
class Outcome:
    name: str
    classifiers: tuple[SparseSimilarityClassifier, ...]
    """One for two classes, else one a class."""
    landmarks: Indices
    """Positions among the training rows."""
    predictions: Indices
    """For the test rows."""
    confusion: Indices
    """Test rows by true class (rows) and predicted class (columns)."""
    train_accuracy: float

    @property
    def n_errors(self) -> int:
        return len(self.predictions) - int(np.trace(self.confusion))

    @property
    def accuracy(self) -> float:
        return int(np.trace(self.confusion)) / len(self.predictions)

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that have test rows."""
        totals = self.confusion.sum(axis=1)
        return float(np.mean(np.diag(self.confusion)[totals > 0] / totals[totals > 0]))

    @property
    def interval(self) -> tuple[float, float]:
        """The exact (Clopper–Pearson) 95% interval of the accuracy."""
        return accuracy_interval(int(np.trace(self.confusion)), len(self.predictions))


def confusion_of(predictions: Indices, data: Embedded) -> Indices:
    count = len(data.dataset.classes)
    return np.bincount(data.test_labels * count + predictions, minlength=count**2).reshape(count, count)


def evaluate(name: str, classifiers: Sequence[SparseSimilarityClassifier], data: Embedded) -> Outcome:
    predictions = winners(class_scores(classifiers, data.test))
    confusion = confusion_of(predictions, data)
    train_accuracy = float(np.mean(winners(class_scores(classifiers, data.train)) == data.train_labels))
    return Outcome(
        name, tuple(classifiers), all_landmarks(classifiers), predictions, confusion, train_accuracy
    )

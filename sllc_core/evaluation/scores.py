"""Accuracy, and what a method scores, as plain values that can be sent between processes and saved."""

import base64
from dataclasses import dataclass
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from sllc_core.arrays import Indices, Labels
from sllc_core.errors import SolverError
from sllc_core.evaluation.folds import Fold
from sllc_core.evaluation.methods import Entrant

Chosen: TypeAlias = dict[str, str | float]
Candidate = TypeVar("Candidate")


def accuracy(predicted: Labels, labels: Labels, balanced: bool = False) -> float:
    """The share of rows that are right; if `balanced`, the mean of that share over the classes present."""
    if balanced:  # `balanced_accuracy_score` is the same, but warns of a predicted class that has no rows
        from sklearn.metrics import recall_score  # slow to import, and Explore's first picture needs none

        return float(recall_score(labels, predicted, labels=np.unique(labels), average="macro"))
    return float(np.mean(predicted == labels))


def measure_name(balanced: bool) -> str:
    return "balanced accuracy" if balanced else "accuracy"


def confusion(predicted: Indices, labels: Indices, n_classes: int) -> Indices:
    """Counts by true class (rows) and predicted class (columns), quickly enough to follow a slider."""
    return np.bincount(labels * n_classes + predicted, minlength=n_classes**2).reshape(n_classes, n_classes)


@dataclass(frozen=True)
class PooledScore:
    """One classifier over several folds. Accuracies are over all folds' rows together."""

    training: float
    validation: float
    landmarks: float
    """The mean over the folds."""


@dataclass(frozen=True)
class Score:
    """One entrant on one split. Times are the CPU seconds of one thread, so other load leaves them alone."""

    entrant: Entrant
    accuracy: float
    train_accuracy: float
    """For k-NN, no row counts as its own neighbour."""
    validation_accuracy: float
    size: int
    """Landmarks, stored rows or support vectors; for the linear SVM, weight vectors."""
    chosen: Chosen
    """The settings that validation chose."""
    learn_seconds: float
    """One fit of the similarity with the chosen settings, which is what the slides time."""
    fit_seconds: float
    """That fit and the classifier's."""
    hits: str
    """Which test rows were right, one bit each, in order of class and in base 64."""
    class_sizes: tuple[int, ...]
    """The test rows of each class. They differ between splits where copied rows stay together."""
    multiplications: int
    """For one prediction, the embedding included."""
    notes: tuple[str, ...]
    """Any subsampling, in plain text."""
    n_components: int | None = None
    """The kernel PCA components that were really kept."""

    def labels(self) -> Indices:
        """The class of each test row, in the order of `right`."""
        return np.repeat(np.arange(len(self.class_sizes)), self.class_sizes)

    def right(self) -> NDArray[np.bool_]:
        packed = np.frombuffer(base64.b64decode(self.hits), dtype=np.uint8)
        return np.unpackbits(packed, count=sum(self.class_sizes)).astype(bool)


def score_fields(fold: Fold, on_train: Labels, on_test: Labels, balanced: bool) -> dict[str, Any]:
    """The fields of a `Score` that follow from its predictions."""
    right = (on_test == fold.held_labels)[fold.held_labels.argsort(kind="stable")]
    return {
        "accuracy": accuracy(on_test, fold.held_labels, balanced),
        "train_accuracy": accuracy(on_train, fold.train_labels, balanced),
        "class_sizes": tuple(np.unique(fold.held_labels, return_counts=True)[1].tolist()),
        "hits": base64.b64encode(np.packbits(right).tobytes()).decode(),
    }


@dataclass(frozen=True)
class Attempt:
    """A method's scores on one run, or the reason why there are none."""

    method: str
    run: int
    scores: tuple[Score, ...] = ()
    seconds: float = 0.0
    """All of the work, tuning and prediction included."""
    problem: str | None = None

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        scores = tuple(
            Score(
                **score
                | {"entrant": Entrant(**score["entrant"])}
                | {name: tuple(score[name]) for name in ("notes", "class_sizes")}
            )
            for score in saved["scores"]
        )
        return cls(**{**saved, "scores": scores})


def best_of(tried: list[tuple[float, Candidate]]) -> tuple[float, Candidate]:
    """The candidate with the best validation score. Of several that tie, the middle one in the grid."""
    if not tried:
        raise SolverError("None of the settings that were tried could be solved. Try scaling the features.")
    top = max(score for score, _ in tried)
    tied = [pair for pair in tried if pair[0] >= top - 1e-12]
    return tied[(len(tied) - 1) // 2]

"""Two-class models for any number of classes: one model for two classes, else one a class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator

from sllc_core.arrays import Indices, Labels, Matrix, Rows, Vector
from sllc_core.estimators.checks import ClassWeight, hinge_weights
from sllc_core.estimators.sllc import SLLC
from sllc_core.estimators.sparse_classifier import SparseSimilarityClassifier
from sllc_core.progress import in_parts
from sllc_core.similarity import Similarity


@dataclass(frozen=True)
class TwoClassProblem:
    labels: Labels
    class_weight: ClassWeight


def two_class_problems(y: Labels, class_weight: ClassWeight = None) -> list[TwoClassProblem]:
    """Make the two-class problems. As in LIBLINEAR, a class weight from a dict applies only in its own."""
    classes = np.unique(y)
    if len(classes) == 2:
        return [TwoClassProblem(y, class_weight)]
    return [
        TwoClassProblem(
            (y == label).astype(int),
            {0: 1.0, 1: class_weight.get(label, 1.0)} if isinstance(class_weight, Mapping) else class_weight,
        )
        for label in classes
    ]


def class_signs(y: Labels) -> Matrix:
    """The labels as ±1, with one column for each two-class problem."""
    classes = np.unique(y)
    return np.where(y[:, None] == (classes[1:] if len(classes) == 2 else classes), 1.0, -1.0)


def learn_similarities(learner: SLLC, X: Rows, y: Labels, weights: Vector | None = None) -> list[SLLC]:
    """A fitted clone of the learner for each two-class problem."""
    return [
        clone(learner)
        .set_params(class_weight=problem.class_weight)
        .fit(X, problem.labels, hinge_weights=weights)
        for problem in two_class_problems(y, learner.class_weight)
    ]


def select_landmarks(
    similarities: Sequence[Similarity],
    X: Rows,
    y: Labels,
    l1_penalty: float,
    class_weight: ClassWeight = None,
    weights: Vector | None = None,
) -> list[SparseSimilarityClassifier]:
    """A sparse classifier for each two-class problem, over its own fitted similarity or one shared by all."""
    problems = two_class_problems(y, class_weight)
    if len(similarities) == 1:
        similarities = [*similarities] * len(problems)

    def fit(at: int) -> SparseSimilarityClassifier:
        labels = problems[at].labels
        classifier = SparseSimilarityClassifier(FrozenEstimator(similarities[at]), l1_penalty)
        return classifier.fit(
            X, labels, hinge_weights=hinge_weights(problems[at].class_weight, labels, weights)
        )

    return in_parts(len(problems), fit)


def class_scores(classifiers: Sequence[SparseSimilarityClassifier], X: Rows) -> Matrix:
    """Score the rows, with one column for each two-class problem."""
    return np.column_stack([classifier.decision_function(X) for classifier in classifiers])


def winners(scores: Matrix) -> Indices:
    """Each row's predicted class, as a position in the sorted classes."""
    return (scores[:, 0] > 0).astype(np.intp) if scores.shape[1] == 1 else scores.argmax(axis=1)


def all_landmarks(classifiers: Sequence[SparseSimilarityClassifier]) -> Indices:
    """The training rows that are a landmark of any of the classifiers."""
    return np.unique(np.concatenate([classifier.landmark_indices_ for classifier in classifiers]))

"""A run's training rows as embedded folds, on which any similarity can be scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from sllc_core.arrays import Indices, Labels
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.split import split_rows
from sllc_core.estimators.checks import hinge_weights
from sllc_core.estimators.one_against_rest import (
    all_landmarks,
    class_scores,
    learn_similarities,
    select_landmarks,
    winners,
)
from sllc_core.estimators.search.folds import MOST_ROWS, Fold, make_folds
from sllc_core.estimators.sllc import SLLC
from sllc_core.progress import Progress, silent
from sllc_core.run.settings import Settings
from sllc_core.similarity import Similarity
from sllc_core.studies.tuning.rows import training_rows

N_FOLDS = 5
Learned: TypeAlias = Sequence[Similarity | Sequence[Similarity]]
"""What was learned on each fold: one similarity, or one for each two-class problem."""


@dataclass(frozen=True)
class Score:
    """Accuracies are over all folds' rows together, and balanced when the classes are weighted."""

    training: float
    validation: float
    landmarks: float
    """The mean over the folds."""


@dataclass(frozen=True, eq=False)
class Validation:
    folds: Sequence[Fold]
    class_weight: str | None

    def learn(self, learner: SLLC) -> Learned:
        return [learn_similarities(learner, fold.train, fold.train_labels) for fold in self.folds]

    def score(self, learned: Learned, l1_penalty: float) -> Score:
        """Choose landmarks on each fold, and judge the classifiers."""
        trained, held, landmarks = [], [], []
        for fold, similarity in zip(self.folds, learned, strict=True):
            classifiers = select_landmarks(
                similarity, fold.train, fold.train_labels, l1_penalty, self.class_weight
            )
            classes = np.unique(fold.train_labels)
            trained.append(classes[winners(class_scores(classifiers, fold.train))])
            held.append(classes[winners(class_scores(classifiers, fold.held))])
            landmarks.append(len(all_landmarks(classifiers)))
        return Score(
            self._accuracy([fold.train_labels for fold in self.folds], trained),
            self._accuracy([fold.held_labels for fold in self.folds], held),
            float(np.mean(landmarks)),
        )

    def _accuracy(self, truth: Sequence[Labels], predictions: Sequence[Indices]) -> float:
        labels = np.concatenate(truth)
        weights = hinge_weights(self.class_weight, labels)
        return float(np.average(labels == np.concatenate(predictions), weights=weights))


def embed_folds(dataset: Dataset, settings: Settings, progress: Progress = silent) -> Validation:
    """Each fold gets the settings' embedding, fitted on that fold's own training rows."""
    X, y = training_rows(dataset, settings)
    folds = []
    for fold in make_folds(X, y, N_FOLDS, settings.seed):
        progress(0.0, "Embedding the folds")
        folds.append(fold.mapped(settings.embedding().fit(fold.train).transform))
    return Validation(folds, settings.class_weight)


def describe_folds(dataset: Dataset, settings: Settings) -> str:
    train = split_rows(dataset, settings.test_share, settings.seed).train
    folds = make_folds(train, dataset.labels[train], N_FOLDS, settings.seed)
    sample = f"a sample of about {MOST_ROWS:,} of " if len(train) > MOST_ROWS else ""
    return (
        f"Cross-validated in {len(folds)} folds on {sample}the {len(train):,} training rows. "
        "The test rows play no part."
    )

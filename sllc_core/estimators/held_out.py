"""Score each training row by a model that was fitted without it, for probabilities and thresholds."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import clone

from sllc_core.arrays import Labels, Matrix, Rows, Vector
from sllc_core.estimators.embedding import Embedding, EmbeddingSteps
from sllc_core.estimators.recipe.basis import FEWEST_POINTS, SMALLEST_GROUP
from sllc_core.estimators.search.path import held_scores, held_weights
from sllc_core.estimators.sllc import SLLC
from sllc_core.evaluation.folds import Fold, Folds, make_folds
from sllc_core.evaluation.probabilities import HeldOut


def held_out_scores(
    X: Rows,
    y: Labels,
    embedding: Embedding,
    steps: EmbeddingSteps,
    learners: Sequence[SLLC],
    l1_penalty: float,
    weights: Vector | None = None,
) -> HeldOut:
    """Fit the basis, A and the landmarks again in each of three folds, at the same cost C.

    `steps` are what `embedding` gave on all the rows. Prototypes are slow to learn, so they get two folds.
    """
    learner = clone(learners[0]).set_params(class_weight=embedding.class_weight)
    cost, seed = float(np.mean([each.cost_ for each in learners])) or 1.0, learner.random_state or 0
    if len(np.unique(y)) == len(y):  # no row can be held out
        folds = Folds.of(X, y, [(np.arange(len(y)),) * 2], weights)
    else:
        folds = make_folds(X, y, 2 if embedding.n_prototypes else 3, seed, weights=weights)

    def predict(fold: Fold) -> Matrix:
        fold, count = fold.mapped(steps.scaling), steps.n_components
        if count and embedding.recipe == "auto":
            count = min(count, max(len(fold.train_labels) // SMALLEST_GROUP, FEWEST_POINTS))
        sigma = embedding.sigma if embedding.n_prototypes else steps.sigma
        again = clone(embedding).set_params(scaling="none", sigma=sigma, n_components=count)
        train = again.fit_transform(fold.train, fold.train_labels)
        return held_scores(fold.with_rows(train, again.steps_(fold.held)), learner, l1_penalty, [cost])[0]

    return HeldOut(folds.predict(predict), folds.held_classes, held_weights(folds, learner))

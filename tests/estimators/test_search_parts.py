import numpy as np
import pytest
from sklearn.linear_model import Ridge

from sllc_core.estimators.embedding import Embedding
from sllc_core.estimators.search.search import SCREEN_COSTS, least_squares_scores
from sllc_core.estimators.search.space import Embedder, SearchSpace, configured
from sllc_core.evaluation.folds import Fold


@pytest.fixture
def fold():
    X = np.random.default_rng(0).normal(size=(60, 3))
    y = (X[:, 0] > 0.5).astype(int)
    return Fold(X[:40], y[:40], X[40:], y[40:])


def test_screening_is_weighted_ridge_regression(fold):
    for cost, scores in zip(SCREEN_COSTS, least_squares_scores(fold, {0: 1, 1: 3}), strict=True):
        ridge = Ridge(1 / cost, fit_intercept=False)
        ridge.fit(fold.train, 2 * fold.train_labels - 1, sample_weight=1 + 2 * fold.train_labels)
        assert scores[:, 0] == pytest.approx(ridge.predict(fold.held))


@pytest.mark.parametrize("kernel", ["gaussian", "polynomial", "none"])
@pytest.mark.parametrize("recipe", ["auto", "paper"])
def test_shared_work_gives_the_same_embeddings_as_fitting_each_apart(fold, kernel, recipe):
    base = Embedding(kernel=kernel, max_basis=30, random_state=0, recipe=recipe)
    candidates = SearchSpace(("auto", "range"), (1, 0.5), (4, 8), ("unit", "box")).candidates(
        fold.train, fold.train_labels, base
    )
    assert len(candidates) == (4 if kernel == "none" else 16)
    for candidate, embedded in Embedder(base).each(fold, candidates):
        apart = configured(base, candidate).fit(fold.train, fold.train_labels)
        np.testing.assert_allclose(embedded.held, apart.transform(fold.held), atol=1e-8)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.special import expit
from sklearn.linear_model import Ridge

from sllc_core.estimators.embedding import Embedding
from sllc_core.estimators.search.screen import SCREEN_COSTS, least_squares_scores
from sllc_core.estimators.search.space import Space, configured, embeddings
from sllc_core.evaluation.calibration import calibrated_loss, margins
from sllc_core.evaluation.folds import Fold, make_folds


@pytest.fixture
def fold():
    X = np.random.default_rng(0).normal(size=(60, 3))
    y = (X[:, 0] > 0.5).astype(int)
    return Fold(X[:40], y[:40], X[40:], y[40:])


@given(st.lists(st.integers(1, 12), min_size=1, max_size=5), st.integers(2, 6))
def test_folds_hold_each_row_out_once_and_train_on_every_class(sizes, n_folds):
    y = np.repeat(np.arange(len(sizes) + 1), [2, *sizes])
    folds = make_folds(np.arange(len(y)), y, n_folds, 0)
    assert sorted(np.concatenate([fold.held for fold in folds])) == list(
        np.flatnonzero(np.bincount(y)[y] > 1)
    )
    for fold in folds:
        assert sorted([*fold.train, *fold.held]) == list(range(len(y)))
        assert set(fold.train_labels) == set(y)


def test_a_huge_table_is_sampled_without_losing_a_rare_class():
    y = np.r_[np.zeros(100_000), np.ones(10)]
    folds = make_folds(np.arange(len(y)), y, 5, 0)
    assert len(folds) == 2
    assert len(folds[0].train) < 6500
    assert folds[0].train_labels.sum() == 8


def test_margin_is_the_lead_over_the_best_other_class():
    scores = np.array([[[3.0, 1, 2], [0, -1, 4]]])
    assert margins(scores, np.array([0, 1])).tolist() == [[1, -5]]


def test_calibrated_loss_matches_a_scalar_search_whatever_the_scale():
    leads, target = np.random.default_rng(0).normal(1, 1, 98), 0.99

    def log_loss(factor):
        return np.mean(np.logaddexp(0, factor * leads) - target * factor * leads)

    expected = np.mean((target - expit(minimize_scalar(log_loss).x * leads)) ** 2)
    losses = calibrated_loss(np.array([leads, 1e-9 * leads, -leads, 0 * leads]), np.ones(98))
    assert losses == pytest.approx([expected, expected, 0.49**2, 0.49**2], rel=1e-5)


def test_screening_is_weighted_ridge_regression(fold):
    for cost, scores in zip(SCREEN_COSTS, least_squares_scores(fold, {0: 1, 1: 3}), strict=True):
        ridge = Ridge(1 / cost, fit_intercept=False)
        ridge.fit(fold.train, 2 * fold.train_labels - 1, sample_weight=1 + 2 * fold.train_labels)
        assert scores[:, 0] == pytest.approx(ridge.predict(fold.held))


@pytest.mark.parametrize("kernel", ["gaussian", "polynomial", "none"])
def test_shared_work_gives_the_same_embeddings_as_fitting_each_apart(fold, kernel):
    base = Embedding(kernel=kernel, max_basis=30, random_state=0)
    candidates = Space(("standard", "range"), (1, 0.5), (4, 8), ("unit", "box")).candidates(fold.train, base)
    assert len(candidates) == (4 if kernel == "none" else 16)
    for candidate, embedded in embeddings(fold, candidates, base):
        apart = configured(base, candidate).fit(fold.train)
        np.testing.assert_allclose(embedded.held, apart.transform(fold.held), atol=1e-8)

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.frozen import FrozenEstimator
from sklearn.metrics.pairwise import cosine_similarity

from sllc_core import SLLC, SLLCError, SLLCWarning, SparseSimilarityClassifier


def problem(seed, gap):
    rng = np.random.default_rng(seed)
    signs = np.where(np.arange(50) % 2, 1, -1)
    X = rng.normal(size=(50, 4)) + gap * signs[:, None]
    return np.vstack([X, X[:10]]), np.concatenate([signs, signs[:10]])


def dense_optimum(K, signs, penalty):
    signed, count = K * signs[:, None], len(signs)
    costs = np.concatenate([np.full(2 * count, penalty), np.ones(count)])
    return linprog(costs, A_ub=np.hstack([-signed, signed, -np.eye(count)]), b_ub=-np.ones(count)).fun


@pytest.mark.parametrize("gap", [0.4, 4.0])
@pytest.mark.parametrize(
    "similarity", ["cosine", SLLC(), SLLC(regularizer="symmetric"), SLLC(regularizer="identity")]
)
def test_matches_highs_on_the_dense_matrix(similarity, gap):
    X, y = problem(0, gap)
    model = SparseSimilarityClassifier(similarity, l1_penalty=0.3).fit(X, y)
    K = cosine_similarity(X) if similarity == "cosine" else X @ model.similarity_.A_ @ X.T / model.scale_
    assert np.abs(K).max() <= 1 + 1e-9
    assert model.objective_ == pytest.approx(dense_optimum(K, y, 0.3), rel=1e-6)
    assert model.decision_function(X) == pytest.approx(K @ model.alpha_)
    assert 1 <= len(model.landmark_indices_) <= np.linalg.matrix_rank(K)


@pytest.mark.parametrize("beta", [1e-7, 1e3])
def test_the_one_landmark_is_the_row_furthest_along_the_mean(beta):
    X, y = problem(1, 0.5)
    model = SparseSimilarityClassifier(SLLC(beta=beta)).fit(X, y)
    assert model.landmark_indices_.tolist() == [np.abs(X @ (y @ X)).argmax()]


def test_a_frozen_similarity_is_not_refitted():
    learner = SLLC().fit(*problem(2, 0.5))
    before = learner.A_
    model = SparseSimilarityClassifier(FrozenEstimator(learner)).fit(*problem(3, 0.5))
    assert np.array_equal(model.similarity_.A_, before)


def test_a_penalty_that_leaves_no_landmark_warns():
    X, y = problem(0, 0.5)
    with pytest.warns(SLLCWarning, match="No landmark"):
        model = SparseSimilarityClassifier(l1_penalty=1e4).fit(X, y)
    assert set(model.predict(X)) == {-1}


def test_an_unknown_similarity_is_refused():
    with pytest.raises(SLLCError, match="cosine"):
        SparseSimilarityClassifier("euclid").fit(*problem(0, 1))

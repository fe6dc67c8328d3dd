import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_moons
from sklearn.utils.estimator_checks import parametrize_with_checks

from sllc_core import SLLC, OnlineSLLC, SLLCError, SparseSimilarityClassifier
from sllc_core.datasets.catalogue import load_builtin
from sllc_core.estimators.embedding import Embedding


@pytest.fixture(scope="module")
def moons():
    X, y = make_moons(300, noise=0.25, random_state=0)
    return Embedding(random_state=0, recipe="paper").fit_transform(X), y


def stream(model, X, y, passes, size):
    generator = np.random.default_rng(0)
    for _ in range(passes):
        for batch in np.array_split(generator.permutation(len(y)), len(y) // size):
            model.partial_fit(X[batch], y[batch], classes=[0, 1])
    return model


@parametrize_with_checks([OnlineSLLC()])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", ["svmguide1", "cod-rna"])
def test_five_passes_come_within_a_point_of_the_batch_accuracy(name, downloaded_sets):
    dataset = load_builtin(name)
    train = np.arange(dataset.n_train)
    test = np.random.default_rng(0).permutation(np.arange(dataset.n_train, len(dataset)))[:20_000]
    embedding = Embedding(random_state=0, recipe="paper")
    X, y = embedding.fit_transform(dataset.take(train)), dataset.labels[train]
    X_test, y_test = embedding.transform(dataset.take(test)), dataset.labels[test]
    batch = SparseSimilarityClassifier(SLLC()).fit(X, y).score(X_test, y_test)
    online = stream(OnlineSLLC(random_state=0), X, y, passes=5, size=500).score(X_test, y_test)
    assert batch > 0.9
    assert abs(online - batch) < 0.01


@pytest.mark.parametrize(("beta", "gamma"), [(1e-3, 0.1), (0.05, 0.5), (100.0, 1.0)])
def test_approaches_the_batch_objective_and_matrix(moons, beta, gamma):
    X, y = moons
    batch, online = (
        SLLC(beta, gamma).fit(X, y),
        OnlineSLLC(beta, gamma, random_state=0, n_passes=100).fit(X, y),
    )
    margins = (2 * y - 1) * (X @ online.A_ @ batch.mean_) / gamma
    objective = np.maximum(1 - margins, 0).mean() + beta * np.sum(online.A_**2)
    assert batch.objective_ * (1 - 1e-8) <= objective <= 1.01 * batch.objective_
    assert np.linalg.norm(online.A_ - batch.A_) < 0.1 * np.linalg.norm(batch.A_)


def test_the_decision_is_the_mean_signed_similarity(moons):
    X, y = moons
    model = stream(OnlineSLLC(), X, y, passes=1, size=1)
    assert model.similarity(X, X) == pytest.approx(X @ model.A_ @ X.T)
    assert model.decision_function(X) == pytest.approx(model.similarity(X, X) @ (2 * y - 1) / 300 / 0.1)
    assert model.score(X, y) > 0.85


def test_memory_does_not_grow_with_the_stream(moons):
    short, long = (stream(OnlineSLLC(random_state=0), *moons, passes, size=100) for passes in (1, 30))
    assert long.n_samples_seen_ == 9000
    assert len(pickle.dumps(long)) <= len(pickle.dumps(short)) + 8


def test_sparse_rows_give_the_same_matrix(moons):
    X, y = moons
    expected = OnlineSLLC(random_state=0).fit(X, y).A_
    assert np.allclose(OnlineSLLC(random_state=0).fit(sparse.csr_array(X), y).A_, expected)


def test_a_small_reasonable_fraction_changes_the_mean_and_still_learns(moons):
    X, y = moons
    model = stream(OnlineSLLC(reasonable_fraction=0.02, random_state=0), X, y, passes=3, size=10)
    assert not np.allclose(model.mean_, (2 * y - 1) @ X / 300, atol=1e-2)
    assert model.score(X, y) > 0.85


def test_serves_as_a_similarity_with_one_landmark(moons):
    classifier = SparseSimilarityClassifier(OnlineSLLC(random_state=0)).fit(*moons)
    assert len(classifier.landmark_indices_) == 1
    assert classifier.score(*moons) > 0.9


def test_classes_that_cancel_give_a_zero_matrix():
    model = OnlineSLLC().partial_fit([[1.0, 2.0], [1.0, 2.0]], ["a", "b"])
    assert not model.A_.any()
    assert not model.decision_function([[1.0, 2.0]]).any()


def test_refusals():
    with pytest.raises(SLLCError, match="Name both"):
        OnlineSLLC().partial_fit([[1.0]], ["a"])
    model = OnlineSLLC().partial_fit([[1.0]], ["a"], classes=["a", "b"])
    with pytest.raises(SLLCError, match="'c' is not among"):
        model.partial_fit([[1.0]], ["c"])
    with pytest.raises(SLLCError, match="differs"):
        model.partial_fit([[1.0]], ["a"], classes=["a", "c"])

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from sllc_core import ITML, LMNN, SparseSimilarityClassifier
from sllc_core.errors import DataError, SettingsError

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "error::sklearn.exceptions.ConvergenceWarning"
)
both = pytest.mark.parametrize("learner", [LMNN, ITML])


def one_useful_feature(seed, rows=120):
    rng = np.random.default_rng(seed)
    labels = np.arange(rows) % 2
    return np.c_[labels + rng.normal(0, 0.15, rows), rng.normal(0, 1, (rows, 8))], labels


@parametrize_with_checks([LMNN(max_iter=10), ITML(n_pairs=40)])
def test_estimator_checks(estimator, check):
    check(estimator)


@both
def test_similarity_is_one_minus_scaled_squared_distance_and_bounded(learner):
    X, y = make_blobs(60, 4, centers=3, center_box=(100, 105), random_state=0)
    model = learner(random_state=0).fit(X, y)
    squared = cdist(X, X, "mahalanobis", VI=model.get_mahalanobis_matrix()) ** 2
    K = model.similarity(X, X)
    np.testing.assert_allclose(K, 1 - model.distance_scale_ * squared, atol=1e-9)
    np.testing.assert_allclose(cdist(*[model.transform(X)] * 2, "sqeuclidean"), squared, atol=1e-7)
    assert model.bounded
    assert -1 <= K.min() < 0


@both
def test_the_distance_helps_both_classifiers(learner):
    train, test = one_useful_feature(0), one_useful_feature(1)
    assert KNeighborsClassifier(3).fit(*train).score(*test) < 0.85
    assert make_pipeline(learner(random_state=0), KNeighborsClassifier(3)).fit(*train).score(*test) > 0.95
    assert SparseSimilarityClassifier(learner(random_state=0), 0.01).fit(*train).score(*test) > 0.95


@both
@pytest.mark.parametrize("names", [(-1, 1), (-7, -2), ("a", "b"), (False, True)])
def test_the_labels_spelling_changes_nothing(learner, names):
    X, y = one_useful_feature(0, 40)
    expected = learner(random_state=0).fit(X, y).components_
    np.testing.assert_array_equal(learner(random_state=0).fit(X, np.array(names)[y]).components_, expected)


@both
@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_the_unit_of_the_features_changes_nothing(learner, unit):
    X, y = one_useful_feature(0, 40)
    plain, scaled = (learner(random_state=0).fit(X * u, y).similarity(X * u, X * u) for u in (1, unit))
    np.testing.assert_allclose(scaled, plain, atol=0.05)


POINTS = np.random.default_rng(0).normal(size=(12, 3))
AWKWARD = {
    "fully separated": (POINTS + 1e3 * (np.arange(12) % 2)[:, None], np.arange(12) % 2),
    "every row four times": (np.tile(POINTS, (4, 1)), np.arange(48) % 2),
    "each class one repeated row": (np.tile(POINTS[:2], (6, 1)), np.arange(12) % 2),
    "classes of 1, 2, 3 and 6 rows": (POINTS, np.repeat([0, 1, 2, 3], [1, 2, 3, 6])),
    "one row a class": (POINTS[:3], np.arange(3)),
    "a constant column": (np.c_[POINTS, np.ones(12)], np.arange(12) % 2),
    "more columns than rows": (np.random.default_rng(0).normal(size=(8, 30)), np.arange(8) % 2),
}


@both
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_gives_a_distance_that_keeps_the_classes_apart(learner, case):
    X, y = AWKWARD[case]
    K = learner(random_state=0).fit(X, y).similarity(X, X)
    assert np.abs(K).max() <= 1 + 1e-9
    assert K[y[:, None] != y].mean() < K[y[:, None] == y].mean()


@both
def test_equal_rows_under_both_labels(learner):
    X, y = np.tile(POINTS, (2, 1)), np.repeat([0, 1], 12)
    assert np.isfinite(learner(random_state=0).fit(X, y).components_).all()
    same = np.ones((6, 2))
    np.testing.assert_allclose(learner().fit(same, np.arange(6) % 2).similarity(same, same), 1)


@both
def test_refusals(learner):
    with pytest.raises(DataError, match="only one class"):
        learner().fit(POINTS, np.zeros(12))
    with pytest.raises(DataError, match="at most 1,000 features"):
        learner().fit(np.zeros((4, 1001)), [0, 1, 0, 1])


@pytest.mark.parametrize(
    "model",
    [
        LMNN(0),
        LMNN(pull_weight=1),
        LMNN(max_rows=1),
        LMNN(tol="x"),
        ITML(0),
        ITML(np.inf),
        ITML(n_pairs=10**6),
        ITML(bounds=(1, -1)),
        ITML(bounds=3),
    ],
    ids=repr,
)
def test_bad_settings_are_refused(model):
    with pytest.raises(SettingsError, match="must be"):
        model.fit(POINTS, np.arange(12) % 2)

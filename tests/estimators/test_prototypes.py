import numpy as np
import pytest
from scipy import optimize, sparse
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.datasets import load_iris, make_moons
from sklearn.metrics import log_loss, recall_score
from sklearn.metrics.pairwise import rbf_kernel

from sllc_core import SLLCClassifier, SLLCClassifierCV, load_builtin
from sllc_core.errors import DataError, SettingsError
from sllc_core.estimators.embedding import Embedding
from sllc_core.estimators.prototypes import PENALTY, PrototypeLoss
from sllc_core.estimators.search.prototypes import automatic_counts
from sllc_core.progress import Cancelled, watched

pytestmark = pytest.mark.filterwarnings("ignore::sllc_core.SLLCWarning")

X, Y = make_moons(150, noise=0.15, random_state=0)
QUICK = {"cv": 3, "scalings": ("standard",)}


def fitted(X=X, y=Y, n_prototypes=6, **parameters):
    return SLLCClassifier(n_prototypes=n_prototypes, random_state=0, **parameters).fit(X, y)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_loss_is_the_stated_one_and_its_gradient_matches_finite_differences(classes):
    rng = np.random.default_rng(0)
    rows, labels, weights = rng.normal(size=(12, 3)), np.arange(12) % classes, rng.uniform(0.5, 2, 12)
    B, W, b = rng.normal(size=(4, 3)), 3 * rng.normal(size=(4, classes)), rng.normal(size=classes)
    vector = np.concatenate([B.ravel(), [np.log(1.3)], W.ravel(), b])
    loss, gamma = PrototypeLoss(rows, labels, weights, learns_sigma=True), 0.5 / 1.3**2
    stated = log_loss(labels, softmax(rbf_kernel(rows, B, gamma) @ W + b, axis=1), sample_weight=weights)
    stated += PENALTY / 12 / 2 * np.trace(W.T @ rbf_kernel(B, B, gamma) @ W)
    value, gradient = loss(vector)
    assert value == pytest.approx(stated)
    assert gradient == pytest.approx(optimize.approx_fprime(vector, lambda at: loss(at)[0]), abs=1e-6)


def test_the_coordinates_are_centred_and_keep_the_kernel_between_prototypes():
    steps = fitted().embedding_.steps_
    mapped = steps.kernel_map
    own = mapped(mapped.basis) + mapped.shift
    assert own @ own.T == pytest.approx(
        rbf_kernel(mapped.basis, gamma=0.5 / mapped.kernel.sigma**2), abs=1e-6
    )
    assert own == pytest.approx(own.T, abs=1e-6), "each coordinate stands for its own prototype"
    assert mapped(steps.scaling(X)).mean(axis=0) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("scaling", ["standard", "range", "none"])
def test_prototypes_are_in_the_features_own_units(scaling):
    model = fitted(1000 * X + 5000, scaling=scaling)
    assert model.prototypes_.shape == (6, 2)
    assert cdist((model.prototypes_ - 5000) / 1000, X).min(axis=1).max() < 1
    assert model.score(1000 * X + 5000, Y) > 0.95


def test_without_them_there_are_none():
    assert fitted(n_prototypes=None).prototypes_ is None


def test_a_given_sigma_is_held():
    assert fitted(sigma=0.37).embedding_.steps_.kernel_map.kernel.sigma == 0.37


@pytest.mark.parametrize(("count", "least"), [(1, 0.6), (2, 0.85), (6, 0.95)])
def test_many_classes_even_with_fewer_prototypes(count, least):
    X, y = load_iris(return_X_y=True)
    model = fitted(X, np.array(["a", "b", "c"])[y], count)
    assert len(model.prototypes_) == count
    assert model.score(X, np.array(["a", "b", "c"])[y]) > least


def test_a_class_of_one_row_leaves_its_share_to_the_others():
    model = fitted(np.vstack([X, [9, 9]]), np.append(Y, 2), 9, recipe="paper")
    assert len(model.prototypes_) == 9
    assert model.predict([[9, 9]]) == [2]


def test_there_are_no_more_prototypes_than_different_rows():
    rows, labels = np.tile([[0.0, 0], [1, 1], [0, 1], [1, 0]], (10, 1)), np.tile([0, 0, 1, 1], 10)
    model = fitted(rows, labels, 16)
    assert (len(model.prototypes_), model.score(rows, labels)) == (4, 1)
    assert np.isfinite(fitted(np.ones((10, 2)), np.arange(10) % 2).decision_function(rows)).all()


@pytest.mark.parametrize("weights", ["balanced", {1: 20}])
def test_class_weights_reach_the_prototypes(weights):
    rng = np.random.default_rng(0)
    y = (np.arange(420) < 20).astype(int)
    rows = rng.normal(size=(420, 2)) + y[:, None]
    plain, weighted = fitted(rows, y, 2), fitted(rows, y, 2, class_weight=weights)
    assert not np.allclose(plain.prototypes_, weighted.prototypes_, atol=0.01)
    assert recall_score(y, weighted.predict(rows)) > 0.6 > recall_score(y, plain.predict(rows))


def test_sparse_rows():
    model = fitted(sparse.csr_array(X))
    assert model.score(sparse.csr_array(X), Y) == model.score(X, Y) > 0.95


@pytest.mark.parametrize("estimator", [SLLCClassifier, SLLCClassifierCV])
@pytest.mark.parametrize(
    ("rows", "parameters", "message"),
    [
        (X, {"kernel": "polynomial"}, "need the Gaussian kernel, but the kernel is “polynomial”"),
        (X, {"kernel": None}, "need the Gaussian kernel, but the kernel is “none”"),
        (sparse.eye_array(150, 2000), {}, "do not suit sparse data of 2,000 features"),
        (X, {"n_prototypes": 0}, "n_prototypes.* must be a whole number"),
        (X, {"n_prototypes": "few"}, "n_prototypes.* must be a whole number"),
    ],
)
def test_refusals(estimator, rows, parameters, message):
    with pytest.raises(SettingsError, match=message):
        estimator(**{"n_prototypes": 4} | parameters).fit(rows, Y)


def test_the_embedding_asks_for_labels():
    with pytest.raises(DataError, match="Give the labels"):
        Embedding(n_prototypes=4).fit(X)


def test_learning_can_be_stopped():
    def stop(share):
        raise Cancelled

    with watched(stop), pytest.raises(Cancelled) as stopped:
        fitted(recipe="paper")
    assert any(entry.name == "minimise" for entry in stopped.traceback)


@pytest.mark.parametrize(("name", "count"), [("rings", 2), ("spirals", 16)])
def test_auto_takes_as_few_as_the_shape_needs(name, count):
    data, new = (load_builtin(name, n_samples=400, seed=seed) for seed in (0, 1))
    search = SLLCClassifierCV(0, **QUICK, n_prototypes="auto").fit(data.features, data.labels)
    assert len(search.prototypes_) == search.cv_results_["param_n_prototypes"][search.best_index_] == count
    assert search.score(new.features, new.labels) > 0.98


def test_each_fold_learns_its_own_prototypes():
    """Prototypes that had seen the held-out rows would find a pattern in noise."""
    rows = np.random.default_rng(0).normal(size=(150, 20))
    search = SLLCClassifierCV(0, **QUICK, n_prototypes=8).fit(rows, Y)
    assert search.best_score_ < 0.62 < 0.9 < search.score(rows, Y)


def test_the_counts_that_auto_tries():
    assert automatic_counts(2, 1000) == [2, 4, 8, 16, 32]
    assert automatic_counts(10, 1000) == [10, 20, 40, 80, 128]
    assert automatic_counts(3, 8) == [3, 6, 8]

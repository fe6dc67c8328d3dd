import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from sllc_core import SLLC, SLLCError, SLLCWarning
from sllc_core.estimators.sllc import draw_reasonable


def problem(seed, rows=40, features=5):
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % 3 == 0
    return (rng.normal(size=(rows, features)) + y[:, None]) / 4, np.where(y, "yes", "no")


def literal_objective(model, X, y):
    """The slides' formula, with its sum over the reasonable points written out."""
    signs, chosen = np.where(y == model.classes_[1], 1, -1), model.reasonable_indices_
    average = (X @ model.A_ @ X[chosen].T * signs[chosen]).mean(axis=1)
    goodness = np.maximum(1 - signs * average / model.gamma, 0).mean()
    return goodness, goodness + model.beta * np.sum(model.A_**2)


def test_a_case_solved_on_paper():
    # μ = 1, so the objective is [1 − a]₊ + 2a², least at a = 1/4.
    model = SLLC(beta=2, gamma=1).fit([[1.0], [-1.0]], [1, 0])
    assert model.A_ == pytest.approx(np.array([[0.25]]))
    assert (model.objective_, model.goodness_, model.inside_margin_) == pytest.approx((0.875, 0.75, 1))


@pytest.mark.parametrize("seed", range(6))
def test_matches_the_formula_and_the_full_matrix_reference(seed):
    X, y = problem(seed)
    settings = {"beta": 10.0 ** (seed - 4), "gamma": 0.3, "reasonable_fraction": 0.4, "random_state": seed}
    model, reference = SLLC(**settings).fit(X, y), SLLC(solver="cvxpy", **settings).fit(X, y)
    assert (model.goodness_, model.objective_) == pytest.approx(
        literal_objective(model, X, y), rel=1e-6, abs=1e-9
    )
    assert model.objective_ == pytest.approx(reference.objective_, rel=1e-6)
    assert model.duality_gap_ <= 1e-6
    assert np.linalg.matrix_rank(model.A_) == 1
    assert reference.similarity(X, X) == pytest.approx(model.similarity(X, X), abs=1e-3)


@pytest.mark.parametrize("regularizer", ["frobenius", "l21", "symmetric", "identity"])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_the_factors_agree_with_the_whole_matrix(regularizer, form):
    X, y = problem(0)
    model = SLLC(beta=0.05, regularizer=regularizer).fit(form(X), y)
    assert model.similarity(form(X), X[:3]) == pytest.approx(X @ model.A_ @ X[:3].T)
    assert model.matrix_.norm() == pytest.approx(np.linalg.norm(model.A_))
    assert model.matrix_.rank() == np.linalg.matrix_rank(model.A_)


def test_only_beta_gamma_squared_matters():
    X, y = problem(1)
    first, second = SLLC(beta=0.04, gamma=0.5).fit(X, y), SLLC(beta=1, gamma=0.1).fit(X, y)
    assert first.A_ / 0.5 == pytest.approx(second.A_ / 0.1, abs=1e-5)


def test_a_zero_mean_learns_nothing_and_says_so():
    X = np.array([[0.1, 0.1], [-0.1, -0.1], [0.1, -0.1], [-0.1, 0.1]])
    with pytest.warns(SLLCWarning, match="μ = 0"):
        model = SLLC().fit(X, [0, 0, 1, 1])
    assert not model.A_.any()
    assert model.objective_ == model.goodness_ == 1


@given(st.integers(1, 60), st.integers(1, 60), st.floats(0.001, 1), st.floats(0.001, 1), st.integers(0, 99))
def test_reasonable_points_are_nested_and_stratified(positives, negatives, first, second, seed):
    signs = np.repeat([1.0, -1.0], [positives, negatives])
    small, large = (draw_reasonable(signs, fraction, seed) for fraction in sorted((first, second)))
    assert set(small) <= set(large)
    assert len(large) == max(1, round(max(first, second) * len(signs)))
    assert abs(np.sum(signs[large] > 0) - len(large) * positives / len(signs)) <= 1


@pytest.mark.parametrize(
    "bad",
    [
        {"beta": 0},
        {"beta": np.nan},
        {"gamma": -1},
        {"reasonable_fraction": 1.5},
        {"solver": "x"},
        {"regularizer": 2},
    ],
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(SLLCError, match=next(iter(bad))):
        SLLC(**bad).fit(*problem(0))


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("features", [1, 5])
@pytest.mark.parametrize("regularizer", ["frobenius", "l21", "symmetric", "identity"])
def test_transform_keeps_the_distances_of_xA_in_as_many_columns_as_A_has_rank(regularizer, features, form):
    X, y = problem(0, features=features)
    model = SLLC(beta=0.01, regularizer=regularizer).fit(form(X), y)
    coordinates = model.transform(form(X))
    assert coordinates.shape[1] == np.linalg.matrix_rank(model.A_) == len(model.get_feature_names_out())
    np.testing.assert_allclose(pdist(coordinates), pdist(X @ model.A_), atol=1e-12)


def test_a_matrix_of_zeros_still_gives_a_column():
    X, y = problem(0)
    assert SLLC(beta=1e6, regularizer="l21").fit(X, y).transform(X).tolist() == [[0]] * len(X)


def test_neighbours_in_the_map_ignore_columns_of_noise():
    X = np.random.default_rng(0).normal(size=(600, 30))
    y = X[:, 0] + X[:, 1] > 0
    mapped = make_pipeline(StandardScaler(), SLLC(), KNeighborsClassifier()).set_output(transform="pandas")
    assert mapped.fit(X[:400], y[:400]).score(X[400:], y[400:]) > 0.9
    assert KNeighborsClassifier().fit(X[:400], y[:400]).score(X[400:], y[400:]) < 0.8
    assert list(mapped[:-1].transform(X)) == ["sllc0"]

"""The automatic recipe's parts, each against something independent, and what it promises as a whole."""

import numpy as np
import pytest
from scipy import optimize, sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine, make_circles, make_classification
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut as EachRow
from sklearn.model_selection import cross_val_predict

from sllc_core import SLLCClassifier
from sllc_core.estimators.one_against_rest import class_signs
from sllc_core.estimators.recipe.basis import group_means
from sllc_core.estimators.recipe.components import affordable_components, leave_one_out_losses
from sllc_core.estimators.recipe.widths import LeaveOneOut
from sllc_core.estimators.scaling import fit_scaling
from sllc_core.solvers.learn_matrix import REGULARIZERS

X, Y = make_classification(240, 6, n_informative=3, n_redundant=0, n_classes=3, shuffle=False, random_state=0)


@pytest.mark.parametrize("free", [0, 6])
def test_the_descent_has_the_true_gradient(free):
    loss = LeaveOneOut(X[::4] / 3, class_signs(Y[::4]))
    point = np.random.default_rng(0).normal(size=2 + free) / 2
    assert loss(point)[1] == pytest.approx(optimize.approx_fprime(point, loss.value, 1e-6), abs=1e-3)


def test_its_loss_is_that_of_leaving_each_row_out():
    rows, signs = X[::6], class_signs(Y[::6])
    centre = signs.mean(axis=0)
    scores = centre + cross_val_predict(
        KernelRidge(0.31, kernel="rbf", gamma=0.5), rows, signs - centre, cv=EachRow()
    )
    expected = len(rows) / 2 * np.log(np.mean(np.maximum(1 - signs * scores, 0) ** 2) + 0.03)
    assert LeaveOneOut(rows, signs).value(np.array([0, np.log(0.3)])) == pytest.approx(expected)


def test_one_factor_gives_the_leave_one_out_loss_of_every_count():
    components, signs = X[::6] / np.sqrt((X[::6] ** 2).sum(axis=1).mean()), class_signs(Y[::6])
    for count, loss in zip((2, 6), leave_one_out_losses(components, signs, [5.0], (2, 6))[0], strict=True):
        rows = np.c_[np.full(40, 0.5), components[:, :count]] / np.sqrt(1.25)
        scores = cross_val_predict(Ridge(0.1, fit_intercept=False), rows, signs, cv=EachRow())
        assert loss == pytest.approx(np.mean(np.maximum(1 - signs * scores, 0) ** 2))


def test_a_large_table_gets_at_most_twice_the_papers_components():
    assert [affordable_components(200_000, count) for count in (8, 24, 300)] == [16, 36, 300]


def test_scaling_by_hand():
    column, flag = np.r_[0:100, 1e9], np.arange(101) == 7
    rows = np.c_[column, 5 + 2 * flag]
    scaling = fit_scaling(rows, "auto")
    z = np.array([(0 - 50) / (80 / 2.563), 1])
    assert scaling(np.array([[-7.0, 7.0]]))[0] == pytest.approx(z / np.sqrt(1 + z**2 / 9))
    assert scaling.undo(scaling(rows[:100])) == pytest.approx(rows[:100], abs=1e-9)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_each_point_of_the_basis_is_a_mean_of_three_or_more_different_rows(form):
    rows, labels = np.eye(50)[np.r_[0:50, 0, 0]], np.r_[[0] * 30, [1] * 18, 2, 2, 0, 0]
    basis = sparse.csr_array(group_means(form(rows), labels, 400, 0)).toarray()
    assert (np.count_nonzero(basis, axis=1) >= 3).all()
    assert np.count_nonzero(basis, axis=0).tolist() == [1] * 50
    assert basis.sum(axis=1) == pytest.approx(1)
    assert len(basis) >= 14
    assert group_means(form(rows), labels, 5, 0).shape[0] == 5


def test_four_different_rows_are_enough_and_none_is_in_the_basis():
    rows = np.tile([[0.0, 0], [1, 1], [0, 1], [1, 0]], (20, 1))
    model = SLLCClassifier().fit(rows, labels := np.tile([0, 0, 1, 1], 20))
    steps = model.fitted_.steps
    assert model.score(rows, labels) == 1
    assert cdist(steps.kernel_map.basis, steps.scaling(rows)).min() > 0.01


@pytest.mark.parametrize(("n_rows", "noise"), [(700, 0.04), (700, 0.07), (3000, 0.04)])
def test_the_hole_in_two_rings_belongs_to_the_inner_one(n_rows, noise):
    model = SLLCClassifier().fit(*make_circles(n_rows, noise=noise, factor=0.5, random_state=0))
    assert model.predict([[0, 0]]) == 1
    assert model.sigma_ > 0.5


def test_useless_columns_are_weighted_down():
    weights = SLLCClassifier().fit(X, Y).column_weights_
    assert weights[3:].max() < weights[:3].min()


@pytest.mark.parametrize("factor", [1e-200, 1e200])
def test_the_units_do_not_matter(factor):
    scores = [SLLCClassifier().fit(X * each, Y).decision_function(X * each) for each in (1, factor)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-4)


def test_sparse_rows_give_the_dense_rows_model():
    rows, labels = load_wine(return_X_y=True)
    rows[::3, ::2] = 0
    dense, kept = (SLLCClassifier().fit(each, labels) for each in (rows, sparse.csr_array(rows)))
    assert kept.decision_function(rows) == pytest.approx(dense.decision_function(rows), abs=1e-4)


def test_a_given_value_wins_and_the_chosen_ones_give_the_same_model():
    given = SLLCClassifier(beta=0.02, sigma=1.5, n_components=150, scaling="standard").fit(X, Y)
    assert (given.beta_, given.sigma_, given.n_components_) == (0.02, 1.5, 150)
    assert (given.column_weights_ == 1).all()
    chosen = SLLCClassifier().fit(X, Y)
    again = SLLCClassifier(sigma=chosen.sigma_, n_components=chosen.n_components_).fit(X, Y)
    assert again.beta_ == chosen.beta_
    assert again.decision_function(X) == pytest.approx(chosen.decision_function(X), abs=1e-6)


def test_an_automatic_beta_cancels_gamma():
    first, second = (SLLCClassifier(gamma=gamma).fit(X, Y) for gamma in (0.1, 1.0))
    assert first.beta_ == pytest.approx(100 * second.beta_)


@pytest.mark.parametrize("regularizer", REGULARIZERS)
@pytest.mark.parametrize(
    "more", [{}, {"kernel": "none"}, {"kernel": "polynomial"}, {"class_weight": "balanced"}]
)
def test_every_penalty_gets_a_beta_that_works(regularizer, more):
    rows, labels = load_wine(return_X_y=True)
    model = SLLCClassifier(regularizer=regularizer, **more).fit(rows[::2], labels[::2])
    assert model.score(rows[1::2], labels[1::2]) > 0.9


def test_many_rows_get_a_finer_kernel_than_a_sample_would_choose():
    rows = np.random.default_rng(0).uniform(0, 6, (4000, 2))
    labels = np.floor(rows).sum(axis=1) % 2
    assert SLLCClassifier().fit(rows[:3000], labels[:3000]).score(rows[3000:], labels[3000:]) > 0.88

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_iris, make_classification, make_moons
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold, KFold
from sklearn.utils.estimator_checks import parametrize_with_checks

from sllc_core import SLLCClassifier, SLLCClassifierCV
from sllc_core.errors import DataError, SettingsError
from sllc_core.evaluation.folds import make_folds
from sllc_core.progress import Cancelled
from sllc_core.solvers.learn_matrix import REGULARIZERS
from tests.estimators.known_failures import weights_are_not_repeats

pytestmark = pytest.mark.filterwarnings("ignore::sllc_core.SLLCWarning")

QUICK = {"cv": 2, "scalings": ("standard",), "sigma_factors": (1.0,), "components": (8,)}
PROTOTYPES = {"n_prototypes": 3, "class_weight": {0: 1, 1: 1}}
each_model = pytest.mark.parametrize("more", [*({"regularizer": each} for each in REGULARIZERS), PROTOTYPES])


@pytest.fixture(scope="module")
def moons():
    return make_moons(150, noise=0.2, random_state=0)


@parametrize_with_checks([SLLCClassifierCV(**QUICK)], expected_failed_checks=weights_are_not_repeats)
def test_estimator_checks(estimator, check):
    check(estimator)


@each_model
def test_best_params_reproduce_the_model_and_keep_what_was_fixed(moons, more):
    fixed = more | {"reasonable_fraction": 0.3, "gamma": 0.5, "max_basis": 60}
    search = SLLCClassifierCV(3, **QUICK, **fixed).fit(*moons)
    again = SLLCClassifier(**search.best_params_, random_state=3).fit(*moons)
    assert fixed.items() <= search.best_params_.items()
    assert np.array_equal(again.decision_function(moons[0]), search.decision_function(moons[0]))
    assert np.array_equal(again.landmark_indices_, search.landmark_indices_)
    assert search.best_score_ > 0.85


def test_a_generator_as_seed_reproduces_too(moons):
    search = SLLCClassifierCV(np.random.RandomState(1), **QUICK, max_basis=40).fit(*moons)
    again = SLLCClassifier(**search.best_params_, random_state=np.random.RandomState(1)).fit(*moons)
    assert np.array_equal(again.decision_function(moons[0]), search.decision_function(moons[0]))


def test_beta_gives_the_chosen_cost(moons):
    search = SLLCClassifierCV(0, **QUICK).fit(*moons)
    chosen = search.cv_results_["param_C"][search.best_index_]
    assert search.best_estimator_.similarities_[0].cost_ == pytest.approx(chosen, rel=0.01)
    assert search.cv_results_["loss"][search.best_index_] == search.cv_results_["loss"].min()


@each_model
def test_best_score_is_what_the_plain_classifier_scores_on_the_folds(moons, more):
    search = SLLCClassifierCV(0, **QUICK, **more).fit(*moons)
    cost, right = search.cv_results_["param_C"][search.best_index_], []
    for fold in make_folds(*moons, 2, 0).parts:
        model = SLLCClassifier(**search.best_params_, random_state=0).fit(fold.train, fold.train_labels)
        model.set_params(beta=model.beta * model.similarities_[0].cost_ / cost)
        right += list(model.fit(fold.train, fold.train_labels).predict(fold.held) == fold.held_labels)
    assert search.best_score_ == pytest.approx(np.mean(right))


def test_finds_the_narrow_kernel_that_a_chessboard_needs():
    X = np.random.default_rng(0).uniform(0, 4, (900, 2))
    y = np.floor(X).sum(axis=1) % 2
    tuned = SLLCClassifierCV(0, recipe="paper").fit(X[:300], y[:300])
    assert SLLCClassifier(recipe="paper").fit(X[:300], y[:300]).score(X[300:], y[300:]) < 0.65
    assert tuned.score(X[300:], y[300:]) > 0.8
    assert len(tuned.landmark_indices_) == 1


def test_many_classes_one_of_them_a_single_row():
    X, y = load_iris(return_X_y=True)
    labels = np.array(["a", "b", "c", "alone"])[np.r_[3, y[1:]]]
    search = SLLCClassifierCV(0, **QUICK).fit(X, labels)
    assert search.decision_function(X).shape == (150, 4)
    assert search.score(X, labels) > 0.93


def test_wide_sparse_rows_are_tuned_without_a_kernel():
    y = np.arange(80) % 2
    noise = sparse.random_array((80, 3000), density=0.003, rng=0)
    X = sparse.hstack([noise, sparse.csr_array(np.eye(2)[y])], format="csr")
    search = SLLCClassifierCV(0, cv=2).fit(X, y)
    assert search.best_params_["sigma"] is None
    assert search.best_score_ > 0.95


def test_class_weights_help_the_rare_class():
    X, y = make_classification(1500, 5, weights=[0.92], class_sep=0.6, random_state=1)
    plain, weighted = (
        SLLCClassifierCV(0, **QUICK, class_weight=weight).fit(X[:500], y[:500])
        for weight in (None, "balanced")
    )
    scores = [balanced_accuracy_score(y[500:], model.predict(X[500:])) for model in (plain, weighted)]
    assert scores[1] > scores[0] + 0.03


def test_progress_rises_and_can_stop_the_search(moons):
    shares = []
    SLLCClassifierCV(0, **QUICK).fit(*moons, progress=lambda share, _: shares.append(share))
    assert shares == sorted(shares)
    assert 0 == shares[0] < shares[-1] <= 1

    def stop(share, message):
        raise Cancelled

    with pytest.raises(Cancelled):
        SLLCClassifierCV().fit(*moons, progress=stop)


@pytest.mark.parametrize(
    "bad",
    [
        {"cv": 1},
        {"scalings": "range"},
        {"sigma_factors": [0]},
        {"components": []},
        {"kernel": "rbf"},
        {"gamma": 0},
    ],
)
def test_a_bad_parameter_is_named(moons, bad):
    with pytest.raises(SettingsError, match=next(iter(bad))):
        SLLCClassifierCV(**bad).fit(*moons)


def test_one_row_a_class_is_refused():
    with pytest.raises(DataError, match="only one training row"):
        SLLCClassifierCV().fit([[0.0], [1.0]], [0, 1])


def test_a_value_listed_twice_is_tried_once(moons):
    twice = QUICK | {"components": (8, 8), "sigma_factors": (1, 1.0001)}
    results = [SLLCClassifierCV(0, **grid).fit(*moons).cv_results_["loss"] for grid in (QUICK, twice)]
    assert np.array_equal(*results)


def test_the_default_stays_where_nothing_is_clearly_better():
    X, y = make_classification(200, 6, flip_y=0.3, random_state=2)
    search = SLLCClassifierCV(0, cv=3).fit(X, y)
    assert (search.kept_default_, search.best_index_) == (True, 0)
    assert search.cv_results_["loss"].min() < search.cv_results_["loss"][0]
    for same in (SLLCClassifier(random_state=0), SLLCClassifier(**search.best_params_, random_state=0)):
        assert same.fit(X, y).decision_function(X) == pytest.approx(search.decision_function(X), abs=1e-6)


def test_the_default_is_left_for_a_clear_gain(moons, monkeypatch):
    monkeypatch.setattr("sllc_core.estimators.recipe.components.NEAR_BEST", 1e9)  # it keeps only 8 components
    X = np.random.default_rng(0).uniform(0, 3, (300, 2))
    search = SLLCClassifierCV(0, cv=3).fit(X, np.floor(X).sum(axis=1) % 2)
    assert not search.kept_default_
    assert search.best_score_ > search.cv_results_["mean_test_score"][0] + 0.03


def test_a_splitter_decides_the_folds_and_gets_the_groups():
    rng = np.random.default_rng(0)
    groups = np.arange(40).repeat(5)
    X, y = rng.normal(size=(40, 5))[groups] + rng.normal(size=(200, 5)) / 100, (np.arange(40) % 2)[groups]
    grid = {"sigma_factors": (0.25,), "components": (32,)}
    assert SLLCClassifierCV(0, cv=KFold(3, shuffle=True, random_state=0), **grid).fit(X, y).best_score_ > 0.9
    assert SLLCClassifierCV(0, cv=GroupKFold(3), **grid).fit(X, y, groups=groups).best_score_ < 0.7
    with pytest.raises(SettingsError, match="groups needs a splitter"):
        SLLCClassifierCV().fit(X, y, groups=groups)
    with pytest.raises(DataError, match="every class"):
        SLLCClassifierCV(cv=KFold(2)).fit(X, np.sort(y))

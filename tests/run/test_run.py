from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from sllc_core.datasets import limits
from sllc_core.datasets.catalogue import load_builtin
from sllc_core.errors import DataError
from sllc_core.progress import Cancelled, watched
from sllc_core.run.explanation import Regime, fit_regime, fit_warnings, kept_features
from sllc_core.run.fit import fit_run, fit_sllc
from sllc_core.run.reference_check import solve_both_ways
from sllc_core.run.settings import Settings
from sllc_core.run.stage_cache import StageCache
from tests.run.samples import classifier_of

pytestmark = pytest.mark.filterwarnings("ignore::sllc_core.SLLCWarning")


def run_on(name, cache=None, **settings):
    return fit_run(load_builtin(name), Settings(dataset=name, **settings), cache)


def test_probabilities_are_fitted_once_for_every_threshold_and_again_for_another_beta():
    cache = StageCache()
    first, moved, other = (
        run_on("moons", cache, **settings).calibrated()
        for settings in ({}, {"threshold": 0.5}, {"beta": 0.1})
    )
    assert first.calibration is moved.calibration
    assert first.calibration != other.calibration
    assert moved.threshold == 0.5


def test_rings_is_solved_with_one_landmark():
    run = run_on("rings")
    assert run.sllc.accuracy >= 0.99
    assert len(run.sllc.landmarks) == 1


@pytest.mark.parametrize(("name", "target"), [("breast", 0.96), ("ionosphere", 0.91), ("pima", 0.74)])
def test_accuracy_over_twenty_splits(name, target):
    paper, ours = (
        np.mean(
            [
                fit_sllc(load_builtin(name), Settings(seed=seed, recipe=recipe)).sllc.accuracy
                for seed in range(20)
            ]
        )
        for recipe in ("paper", "auto")
    )
    assert paper >= target
    assert ours >= paper - 0.015


def test_beta_matters_on_moons():
    assert run_on("moons").sllc.train_accuracy > run_on("moons", beta=10).sllc.train_accuracy + 0.02
    paper, stiff = (run_on("moons", recipe="paper", beta=beta) for beta in (None, 10))
    assert paper.sllc.accuracy > stiff.sllc.accuracy + 0.05


@pytest.mark.parametrize("name", ["breast", "iris"])
def test_the_stages_give_the_numbers_of_the_estimator(name):
    run = run_on(name, reasonable_fraction=0.3, balanced=True, max_basis=60, seed=4)
    data = run.data
    model = classifier_of(run.settings).fit(data.prepared(data.split.train), data.train_labels)
    assert np.array_equal(model.predict(data.prepared(data.split.test)), run.sllc.predictions)
    assert np.array_equal(model.landmark_indices_, run.sllc.landmarks)
    assert np.array_equal(model.similarities_[-1].A_, run.similarities[-1].A_)


def test_the_test_rows_change_nothing_that_is_learned():
    run = run_on("breast")
    features, labels = run.dataset.features.copy(), run.dataset.labels
    features.iloc[run.data.split.test] *= 100
    changed = fit_run(replace(run.dataset, features=features, labels=labels), run.settings)
    assert changed.sllc.accuracy != run.sllc.accuracy
    assert np.array_equal(changed.similarities[0].A_, run.similarities[0].A_)
    assert np.array_equal(changed.cosine.classifiers[0].alpha_, run.cosine.classifiers[0].alpha_)


@pytest.mark.parametrize("name", ["rings", "pima"])
def test_the_interval_is_clopper_pearson(name):
    outcome = run_on(name).sllc
    count = len(outcome.predictions)
    assert outcome.interval == pytest.approx(
        tuple(binomtest(count - outcome.n_errors, count).proportion_ci())
    )


@pytest.mark.parametrize(
    ("name", "beta", "expected"),
    [
        ("moons", 100, Regime.NEAREST_MEAN),
        ("moons", 1e-3, Regime.BETWEEN),
        ("rings", 1e-8, Regime.HARD_MARGIN),
        ("pima", 1e-8, Regime.HARD_LIMIT),
    ],
)
def test_regimes(name, beta, expected):
    assert fit_regime(run_on(name, beta=beta)).regime is expected


def test_a_huge_beta_gives_the_nearest_mean_direction():
    learner = run_on("moons", beta=100).similarities[0]
    direction = learner.A_ @ learner.mean_
    assert direction / np.linalg.norm(direction) == pytest.approx(
        learner.mean_ / np.linalg.norm(learner.mean_)
    )


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"l1_penalty": 1000}, "SLLC has no landmark left"),
        ({"regularizer": "l21", "beta": 100}, "A is 0; lower β"),
        ({"reasonable_fraction": 0.002}, "all come from one side"),
    ],
)
def test_an_empty_or_weak_model_is_explained(settings, words):
    assert words in " ".join(fit_warnings(run_on("moons", **settings)))


def test_l21_without_a_kernel_names_the_features_kept():
    kept = kept_features(run_on("pima", regularizer="l21", kernel="none", beta=0.2))
    assert kept[0] == "glucose"
    assert len(kept) < 8


def test_the_check_with_cvxpy_agrees():
    ours, reference = solve_both_ways(run_on("iris"), problem=1).values()
    assert ours.objective == pytest.approx(reference.objective, rel=1e-6)


def test_a_run_describes_itself_in_a_line_and_cosine_waits_until_it_is_asked_for():
    run, whole = fit_sllc(load_builtin("rings"), Settings()), run_on("rings")
    assert repr(run) == f"<Run on “rings”: SLLC {run.sllc.accuracy:.1%} with 1 landmark>"
    assert fit_warnings(run) == []
    assert run.cosine_key not in run.stages
    assert np.array_equal(run.cosine.landmarks, whole.cosine.landmarks)
    assert repr(run) == repr(whole)
    assert "Cosine" in repr(whole)


def test_a_stopped_fit_leaves_the_cache_fit_for_use():
    passed = []
    with watched(passed.append):
        expected = run_on("pima")
    for last in range(0, len(passed), len(passed) // 5):
        left = iter(range(last))

        def stop(share, left=left):
            if next(left, None) is None:
                raise Cancelled

        with pytest.raises(Cancelled), watched(stop):
            run_on("pima", cache := StageCache())
        assert np.array_equal(run_on("pima", cache).cosine.predictions, expected.cosine.predictions)


def test_too_large_an_embedding_is_refused_with_the_count_that_would_do(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EMBEDDED_CELLS", 768 * 30)
    with pytest.raises(DataError, match=r"768 rows × 31 components .* Use at most 30 components"):
        run_on("pima", n_components=31)
    assert run_on("pima", n_components=30).data.train.shape[1] == 31
    assert run_on("pima", n_components=2000, max_basis=20).data.train.shape[1] <= 21

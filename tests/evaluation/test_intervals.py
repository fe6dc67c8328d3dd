import numpy as np
import pytest
from scipy import stats

from sllc_core.evaluation.intervals import binomial, mcnemar, over_splits, within_classes


def test_the_corrected_test_on_a_case_worked_by_hand():
    # Mean 0.02 and s² = 1e-4, so the variance of the mean is 1e-4 · (1/3 + 200/300) and t = 2.
    estimate = over_splits(np.array([0.01, 0.02, 0.03]), n_train=300, n_test=200)
    assert estimate.p_value == pytest.approx(1 - 2 / np.sqrt(6))
    assert (estimate.low, estimate.high) == pytest.approx((0.02 - 0.0430265, 0.02 + 0.0430265), abs=1e-6)


def test_intervals_stay_within_what_is_possible():
    wide = over_splits(np.array([0.1, 0.5]), 70, 30)
    assert (wide.as_accuracy().low, wide.as_difference().low, wide.as_difference().high) == (0, -1, 1)


def test_splits_that_agree_exactly_prove_nothing():
    assert over_splits(np.zeros(5), 70, 30).p_value == 1
    assert over_splits(np.full(2, 1 / 30), 70, 30).p_value > 0.05


@pytest.mark.parametrize("right", [0, 7, 204, 211])
def test_the_exact_interval(right):
    estimate = binomial(right, 211)
    assert (estimate.low, estimate.high) == pytest.approx(tuple(stats.binomtest(right, 211).proportion_ci()))


def test_mcnemar_counts_only_the_rows_on_which_two_models_differ():
    first, second = (np.repeat(each, [9, 2, 80, 9]).astype(bool) for each in ([1, 0, 1, 0], [0, 1, 1, 0]))
    estimate = mcnemar(first, second)
    assert estimate.value == pytest.approx(0.07)
    assert estimate.p_value == pytest.approx(2 * (1 + 11 + 55) / 2**11)
    assert (estimate.low, estimate.high) == pytest.approx((0.0034, 0.1338), abs=1e-4)
    assert mcnemar(first, first).p_value == 1


def test_the_interval_of_balanced_accuracy_covers_the_truth():
    rng, labels = np.random.default_rng(0), np.repeat([0, 1], [200, 25])
    estimates = [within_classes(1.0 * (rng.random(225) < 0.9 - 0.2 * labels), labels) for _ in range(500)]
    assert 0.93 < np.mean([each.low <= 0.8 <= each.high for each in estimates]) < 0.99

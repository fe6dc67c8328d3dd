import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import expit

from sllc_core.evaluation.calibration import calibrated_loss, margins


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

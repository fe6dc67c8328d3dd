import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.datasets import load_iris, load_wine

from sllc_core import ITML
from sllc_core.baselines.itml_dual import ItmlProgram, solve_itml


def bregman_projections(differences, signs, bounds, slack_cost):
    """The ITML paper's method: project onto one constraint at a time, until nothing moves."""
    M, multipliers, slacks = np.eye(differences.shape[1]), np.zeros(len(signs)), bounds.copy()
    for _ in range(5000):
        before = multipliers.copy()
        for i, (v, sign) in enumerate(zip(differences, signs, strict=True)):
            distance = v @ M @ v
            step = min(multipliers[i], sign * (1 / distance - 1 / slacks[i]) * slack_cost / (slack_cost + 1))
            multipliers[i] -= step
            slacks[i] = 1 / (1 / slacks[i] + sign * step / slack_cost)
            M += np.outer(M @ v, M @ v) * sign * step / (1 - sign * step * distance)
        if np.allclose(before, multipliers, rtol=1e-9, atol=1e-13):
            break
    return M


@pytest.mark.parametrize("slack_cost", [0.01, 1, 10])
def test_it_matches_bregman_projections(slack_cost):
    X, y = load_iris(return_X_y=True)
    model = ITML(slack_cost, n_pairs=30, bounds=(0.5, 20), random_state=0).fit(X, y)
    first, second = model.pairs_.T
    signs = np.where(y[first] == y[second], 1, -1)
    expected = bregman_projections(X[first] - X[second], signs, np.where(signs > 0, 0.5, 20), slack_cost)
    np.testing.assert_allclose(model.get_mahalanobis_matrix(), expected, atol=1e-5)


def test_a_case_solved_on_paper():
    # M − log M − 1 + (4M − log 4M − 1) is least at M = 2/5.
    solution = solve_itml(ItmlProgram(np.array([[2.0]]), np.array([1.0]), 1.0), tol=1e-12)
    assert solution.linear_map[0, 0] ** 2 == pytest.approx(0.4, abs=1e-6)


def test_bounds_that_already_hold_leave_the_identity():
    X, y = load_iris(return_X_y=True)
    np.testing.assert_array_equal(ITML(bounds=(1e3, 1e-3), random_state=0).fit(X, y).components_, np.eye(4))


def test_the_gradient_and_the_newton_step_match_finite_differences():
    rng = np.random.default_rng(0)
    program = ItmlProgram(rng.normal(size=(8, 3)), np.resize([1.0, -1.0], 8), 2.0)
    multipliers = rng.uniform(0.01, 0.05, 8)
    point = program.at(multipliers)
    gradient = program.gradient(point)
    np.testing.assert_allclose(
        gradient, approx_fprime(multipliers, lambda x: program.at(x).value()), atol=1e-5
    )
    hessian = approx_fprime(multipliers, lambda x: program.gradient(program.at(x)))
    direction = program.newton_direction(point, 1.0, np.zeros(8), gradient)
    np.testing.assert_allclose(hessian @ direction, -gradient, atol=1e-4)


@pytest.mark.parametrize("slack_cost", [1e-4, 1, 1e4, 1e7])
def test_the_gap_closes_on_unscaled_data(slack_cost):
    assert ITML(slack_cost, random_state=0).fit(*load_wine(return_X_y=True)).duality_gap_ <= 1e-8


def test_half_the_pairs_are_alike_however_many_rows_there_are():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(50_000, 2)), rng.integers(0, 5, 50_000)
    first, second = ITML(0.01, random_state=0).fit(X, y).pairs_.T
    assert len(first) == 1000
    assert np.sum(y[first] == y[second]) == 500

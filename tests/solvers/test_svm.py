import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from sllc_core.errors import SettingsError, SolverError
from sllc_core.solvers.hinge_terms import ActiveSet, positive_terms
from sllc_core.solvers.svm import interior_point as hinge_interior
from sllc_core.solvers.svm.interior_point import interior_point
from sllc_core.solvers.svm.solve import solve_hinge, solve_hinge_path
from tests.solvers.problems import KINDS, hinge_by_cvxpy, hinge_objective, make, make_text, seeds

pytestmark = pytest.mark.filterwarnings("error")


def assert_certified(solution, signed, cost):
    """Recompute the certificate here, from its definition."""
    duals = cost * solution.shares
    pull = duals @ signed
    assert ((solution.shares >= 0) & (solution.shares <= 1)).all()
    assert solution.objective == pytest.approx(
        hinge_objective(signed, solution.weights, cost), rel=1e-10, abs=0
    )
    assert 1 - (duals.sum() - pull @ pull / 2) / solution.objective == pytest.approx(solution.gap, abs=1e-10)
    assert solution.gap <= 1e-8


@pytest.mark.parametrize(("cost", "expected"), [(0.1, 0.3), (0.25, 0.5), (0.7, 0.7), (50.0, 1.0)])
def test_two_rows_solved_on_paper(cost, expected):
    assert solve_hinge(np.array([[1.0], [2.0]]), cost).weights == pytest.approx([expected])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("cost", [0.05, 1.0, 300.0])
@pytest.mark.parametrize("shape", [(80, 6), (15, 40)])
def test_both_methods_match_cvxpy(kind, cost, shape):
    signed = make(kind, *shape).signed
    expected = pytest.approx(hinge_by_cvxpy(signed, cost), rel=1e-6)
    assert solve_hinge(signed, cost).objective == expected
    assert interior_point(positive_terms(signed, None, np.full(shape[0], cost)), 1e-8).objective == expected


@given(seeds)
def test_margins_and_row_weights_match_cvxpy(seed):
    generator = np.random.default_rng(seed)
    signed, margins = make(seed=seed).signed, generator.normal(size=80)
    weights = generator.choice([0.0, 0.5, 4.0], 80)
    solution = solve_hinge(signed, 2.0, margins=margins, row_weights=weights)
    assert solution.objective == pytest.approx(hinge_by_cvxpy(signed, 2.0, margins, weights), rel=1e-6)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("cost", [1e-12, 1e-4, 1e5, 1e10, 1e18])
def test_the_gap_holds_at_every_cost(kind, cost):
    signed = make(kind, 200, 10).signed
    assert_certified(solve_hinge(signed, cost), signed, cost)


@given(st.sampled_from(KINDS), st.integers(1, 60), st.integers(1, 30), st.floats(-12, 18), seeds)
def test_the_gap_holds_for_any_shape(kind, count, width, exponent, seed):
    signed = make(kind, count, width, seed).signed
    assert_certified(solve_hinge(signed, 10**exponent), signed, 10**exponent)


@given(seeds, st.floats(-3, 3))
def test_rotating_and_scaling_the_rows_does_the_same_to_the_answer(seed, exponent):
    signed, scale = make(seed=seed).signed, 10**exponent
    rotation = np.linalg.qr(np.random.default_rng(seed).normal(size=(6, 6)))[0]
    moved = solve_hinge(scale * signed @ rotation, 3.0 / scale**2)
    assert scale * rotation @ moved.weights == pytest.approx(solve_hinge(signed, 3.0).weights, abs=2e-3)


def test_a_tiny_cost_gives_the_nearest_mean_and_not_zero():
    signed = make().signed
    assert solve_hinge(signed, 1e-12).weights == pytest.approx(1e-12 * signed.sum(axis=0), rel=1e-12, abs=0)


@pytest.mark.parametrize("change", [{"margins": -np.ones(80)}, {"row_weights": np.zeros(80)}])
def test_nothing_to_lose_gives_zero(change):
    solution = solve_hinge(make().signed, 1.0, **change)
    assert (solution.objective, solution.gap, solution.weights.any()) == (0, 0, False)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("cost", [1.0, 1e6])
def test_tall_problems_are_certified_on_all_rows(kind, cost):
    signed = make(kind, 20_000, 8).signed
    assert_certified(solve_hinge(signed, cost), signed, cost)


@given(seeds)
def test_folding_never_raises_the_loss_and_keeps_it_at_the_guess(seed):
    generator = np.random.default_rng(seed)
    terms = positive_terms(make(seed=seed).signed, generator.normal(size=80), generator.random(80))
    guess, other = generator.normal(size=(2, 6))
    reduced = ActiveSet.near_margin(terms.shortfalls(guess), 10).apply(terms)
    assert len(reduced) == 12
    assert reduced.loss(reduced.shortfalls(guess)) == pytest.approx(terms.loss(terms.shortfalls(guess)))
    assert reduced.loss(reduced.shortfalls(other)) <= terms.loss(terms.shortfalls(other)) + 1e-12


@pytest.mark.parametrize("shape", [(300, 2000), (3000, 20_000), (7000, 100), (6000, 2500)])
def test_sparse_rows_are_certified(shape):
    signed = make_text(*shape).signed
    assert_certified(solve_hinge(signed, 3.0), signed, 3.0)


def test_sparse_and_dense_rows_agree():
    signed = make_text(150, 1000).signed
    assert sparse.issparse(signed)
    assert solve_hinge(signed, 1e4).objective == pytest.approx(solve_hinge(signed.toarray(), 1e4).objective)


@pytest.mark.parametrize(("kind", "count"), [*((kind, 100) for kind in KINDS), ("noisy", 3000)])
def test_a_path_is_certified_in_the_order_given(kind, count):
    signed = make(kind, count).signed
    costs = np.random.default_rng(0).permutation([*np.geomspace(1e-3, 1e6, 25), 1e-3, 1e15])
    for cost, solution in zip(costs, solve_hinge_path(signed, costs), strict=True):
        assert_certified(solution, signed, cost)


def test_a_path_uses_the_row_weights():
    signed, weights = make().signed, np.linspace(0, 3, 80)
    last = solve_hinge_path(signed, [0.5, 1.0, 2.0], row_weights=weights)[-1]
    assert last.objective == pytest.approx(hinge_by_cvxpy(signed, 2.0, row_weights=weights), rel=1e-6)


def test_an_unmet_tolerance_warns_with_both_numbers_and_a_true_gap(monkeypatch):
    signed = make("random labels").signed
    optimum = solve_hinge(signed, 1e18).objective
    monkeypatch.setattr(hinge_interior, "MAX_STEPS", 2)
    with pytest.warns(ConvergenceWarning, match=r"gap of \d\.\de.\d+, above the tolerance of 1\.0e-08"):
        solution = solve_hinge(signed, 1e18)
    assert solution.objective * (1 - solution.gap) <= optimum < solution.objective


def test_refusals():
    signed = make().signed
    for cost in (0.0, np.inf, np.nan):
        with pytest.raises(SettingsError, match="cost"):
            solve_hinge(signed, cost)
    with pytest.raises(SettingsError, match="weight"):
        solve_hinge(signed, 1.0, row_weights=-np.ones(80))
    with pytest.raises(SolverError, match="not finite"):
        solve_hinge(signed * np.nan, 1.0)

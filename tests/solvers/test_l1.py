from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from sllc_core.arrays import unit_rows
from sllc_core.errors import SettingsError, SolverError
from sllc_core.progress import Cancelled, watched
from sllc_core.solvers.hinge_terms import positive_terms
from sllc_core.solvers.l1 import search as l1_search
from sllc_core.solvers.l1 import wide as l1_wide
from sllc_core.solvers.l1.interior_point import iterates
from sllc_core.solvers.l1.problem import L1Problem
from sllc_core.solvers.l1.repeats import solve_without_repeats
from sllc_core.solvers.l1.simplex import simplex
from sllc_core.solvers.l1.solve import solve_l1_program
from sllc_core.solvers.l1.vertex import independent_columns
from tests.solvers.problems import KINDS, l1_by_highs, make, make_text, seeds

pytestmark = pytest.mark.filterwarnings("error")


def assert_optimal_vertex(solution, similarity, penalty, weights=None):
    alpha, shortfalls = solution.alpha, 1 - similarity @ solution.alpha
    losses = np.maximum(shortfalls, 0) * (1 if weights is None else weights)
    assert solution.objective == pytest.approx(losses.sum() + penalty * np.abs(alpha).sum(), abs=1e-9)
    assert solution.objective == pytest.approx(l1_by_highs(similarity, penalty, weights), rel=1e-6, abs=1e-9)
    assert solution.gap <= 1e-8
    assert solution.candidates is None
    # At a vertex, the rows on the margin determine the coefficients that are not zero.
    if alpha.any():
        active = similarity[np.abs(shortfalls) < 1e-7][:, alpha != 0]
        assert np.linalg.matrix_rank(active) == np.count_nonzero(alpha)
        assert np.abs(alpha[alpha != 0]).min() > 1e-9


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("penalty", [0.0, 1e-4, 0.1, 3.0, 1e4])
@pytest.mark.parametrize("shape", [(80, 6), (15, 40), (40, 1)])
def test_matches_highs_on_the_dense_matrix(kind, penalty, shape):
    problem = make(kind, *shape)
    solution = solve_l1_program(problem.signed, problem.rows, penalty)
    assert_optimal_vertex(solution, problem.signed @ problem.rows.T, penalty)


@given(st.sampled_from(KINDS), st.integers(1, 50), st.integers(1, 12), st.floats(-4, 1), seeds)
def test_any_factors_and_weights_match_highs(kind, count, width, exponent, seed):
    generator = np.random.default_rng(seed)
    signed, weights = make(kind, count, width, seed).signed, generator.choice([0.0, 1.0, 5.0], count)
    landmarks = generator.integers(-2, 3, (30, width)) / 3
    solution = solve_l1_program(signed, landmarks, 10**exponent, row_weights=weights)
    assert_optimal_vertex(solution, signed @ landmarks.T, 10**exponent, weights)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("penalty", [1e-3, 2.0])
def test_no_landmarks_stands_for_the_identity(kind, penalty):
    signed = make(kind).signed * np.geomspace(0.01, 100, 6)
    assert_optimal_vertex(solve_l1_program(signed, None, penalty), signed, penalty)


def test_rank_one_takes_the_first_longest_landmark():
    # In t = −2α the objective is [1 − t]₊ + [1 − 2t]₊ + [1 + t/2]₊ + 0.4|t|, least at t = 1.
    solution = solve_l1_program(np.array([[1.0], [2.0], [-0.5]]), np.array([[1.0], [-2.0], [2.0]]), 0.8)
    assert solution.alpha.tolist() == [0, pytest.approx(-0.5), 0]
    assert solution.objective == pytest.approx(1.9)


def test_a_repeated_row_is_a_landmark_only_once_and_always_the_same():
    problem = make("duplicates", 120)
    alpha = solve_l1_program(problem.signed, problem.rows, 0.1).alpha
    assert len(np.unique(problem.rows[alpha != 0], axis=0)) == np.count_nonzero(alpha) > 1
    assert np.array_equal(alpha, solve_l1_program(problem.signed, problem.rows, 0.1).alpha)


def test_rows_far_from_the_origin():
    problem = make(count=150, width=10)
    rows = (problem.rows + 10) / 33
    signed = rows * problem.signs[:, None]
    assert_optimal_vertex(solve_l1_program(signed, rows, 1e-3), signed @ rows.T, 1e-3)


@pytest.mark.parametrize("kind", KINDS)
def test_pivots_alone_reach_the_optimum(kind):
    made = make(kind)
    problem = L1Problem(positive_terms(made.signed, None, None), made.rows, 0.05)
    point = simplex(problem, next(iterates(problem)), 1e-8)
    assert problem.objective(point.alpha) == pytest.approx(l1_by_highs(made.signed @ made.rows.T, 0.05))
    assert problem.gap(point) <= 1e-8


@pytest.mark.parametrize("kind", KINDS)
def test_working_sets_match_highs(kind, monkeypatch):
    monkeypatch.setattr(l1_search, "TALL", 0)
    problem = make(kind, 400, 4)
    solution = solve_l1_program(problem.signed, problem.rows, 0.5)
    assert_optimal_vertex(solution, problem.signed @ problem.rows.T, 0.5)


@pytest.mark.parametrize("kind", KINDS)
def test_tall_problems_are_certified(kind):
    problem = make(kind, 20_000, 8)
    solution = solve_l1_program(problem.signed, problem.rows, 0.1)
    assert solution.gap <= 1e-8
    assert 0 < np.count_nonzero(solution.alpha) <= 8


@pytest.mark.parametrize("kind", ["noisy", "separable", "binary"])
@pytest.mark.parametrize("penalty", [0.0, 1e-3, 10.0])
@pytest.mark.parametrize("identity", [False, True])
def test_working_sets_take_weights_and_any_penalty(kind, penalty, identity, monkeypatch):
    monkeypatch.setattr(l1_search, "TALL", 0)
    problem, weights = make(kind, 400, 9), np.random.default_rng(0).choice([0.5, 3.0], 400)
    solution = solve_l1_program(
        problem.signed, None if identity else problem.rows, penalty, row_weights=weights
    )
    similarity = problem.signed if identity else problem.signed @ problem.rows.T
    assert_optimal_vertex(solution, similarity, penalty, weights)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_repeats_with_either_label_weigh_as_much_as_their_copies(form):
    generator, distinct = np.random.default_rng(0), make_text(40, 60).rows.toarray()
    drawn, signs = generator.integers(40, size=4000), generator.choice([-1.0, 1.0], 4000, p=[0.45, 0.55])
    solution = solve_l1_program(form(distinct[drawn] * signs[:, None]), form(distinct[drawn]), 0.1)
    counts, similarity = np.bincount(drawn + 40 * (signs < 0)), np.r_[distinct, -distinct] @ distinct.T
    landmarks = np.flatnonzero(solution.alpha)
    assert set(landmarks) <= set(np.unique(drawn, return_index=True)[1])
    alpha = np.bincount(drawn, solution.alpha)
    assert_optimal_vertex(replace(solution, alpha=alpha), similarity, 0.1, counts)


def test_rows_that_differ_only_in_a_tiny_column_are_not_merged():
    signed = np.array([[1.0, 1e-20], [1.0, -1e-20], [1.0, 1e-20]])
    problem, seen = L1Problem(positive_terms(signed, None, None), signed, 0.1), []
    solve_without_repeats(problem, lambda merged: seen.append(merged) or merged.origin())
    assert seen[0].terms.caps.tolist() == [2, 1]
    assert np.array_equal(seen[0].landmarks, signed[:2])


@pytest.mark.parametrize("count", [300, 6000])
@pytest.mark.parametrize("penalty", [1e-3, 0.5])
def test_a_rare_class_that_ties_every_other_row_and_column_needs_no_pivots(count, penalty, monkeypatch):
    # The best score is the constant −1, which any positive mix of rows that cancels elsewhere gives.
    rows = np.c_[0.8 * make(count=count).rows, np.full(count, 0.6)]
    signed, rare = -rows, np.arange(0, count, 10)
    signed[rare] *= -1
    monkeypatch.setattr(l1_search, "simplex", None)
    solution = solve_l1_program(signed, rows, penalty)
    assert solution.objective == pytest.approx(2 * len(rare) + penalty / 0.6**2)
    assert solution.gap <= 1e-8
    assert np.linalg.matrix_rank(rows[solution.alpha != 0]) == np.count_nonzero(solution.alpha)


def test_independent_columns_notice_one_row_among_thousands():
    block = np.ones((3000, 3))
    block[2999, 0] = 0.0
    assert independent_columns(block).tolist() in ([0, 1], [0, 2])


def test_wide_factors_reach_a_vertex_without_pivots(monkeypatch):
    monkeypatch.setattr(l1_search, "simplex", None)
    problem = make(count=200, width=60)
    rows = unit_rows(problem.rows * np.geomspace(1, 0.003, 60))
    signed = rows * problem.signs[:, None]
    assert_optimal_vertex(solve_l1_program(signed, rows, 0.01), signed @ rows.T, 0.01)


@pytest.mark.parametrize("problem", [make(count=300), make(count=6000), make_text(250, 3000)])
def test_the_share_done_rises_and_a_watcher_can_stop_the_solve(problem):
    shares = []
    with watched(shares.append):
        solve_l1_program(problem.signed, problem.rows, 0.1)
    assert shares == sorted(shares)
    assert shares[0] == 0 < shares[-1] < 1

    def stop(share):
        if share > 0:
            raise Cancelled

    with watched(stop), pytest.raises(Cancelled):
        solve_l1_program(problem.signed, problem.rows, 0.1)


@pytest.mark.parametrize("width", [60, 3000])
@pytest.mark.parametrize("identity", [False, True])
def test_sparse_rows_match_highs(width, identity):
    problem = make_text(250, width)
    solution = solve_l1_program(problem.signed, None if identity else problem.rows, 0.3)
    similarity = problem.signed if identity else problem.signed @ problem.rows.T
    assert sparse.issparse(similarity)
    assert_optimal_vertex(solution, similarity.toarray(), 0.3)


def test_too_many_landmarks_restricts_the_candidates_and_reports_a_true_gap(monkeypatch):
    monkeypatch.setattr(l1_wide, "LARGEST_ROUND", 1)
    problem = make_text(250, 3000)
    solution = solve_l1_program(problem.signed, problem.rows, 0.1)
    optimum = l1_by_highs(problem.signed @ problem.rows.T, 0.1)
    assert 0 < np.count_nonzero(solution.alpha) <= solution.candidates <= 100
    assert solution.objective * (1 - solution.gap) <= optimum < solution.objective < 250


def test_refusals():
    problem = make()
    with pytest.raises(SettingsError, match="penalty"):
        solve_l1_program(problem.signed, problem.rows, -1.0)
    with pytest.raises(SolverError, match="not finite"):
        solve_l1_program(problem.signed, problem.rows * np.nan, 1.0)

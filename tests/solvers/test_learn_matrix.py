import cvxpy as cp
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sllc_core.errors import SolverError
from sllc_core.solvers.learn_matrix import REGULARIZERS, effective_cost, learn_matrix
from sllc_core.solvers.reference import solve_reference
from tests.solvers.problems import KINDS, make, make_text, seeds

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
each_regularizer = pytest.mark.parametrize("regularizer", REGULARIZERS)


def paper_objective(matrix, signed, mean, beta, gamma, regularizer, weights=1.0):
    penalties = {
        "l21": np.linalg.norm(matrix, axis=1).sum(),
        "identity": np.sum((matrix - np.eye(len(mean))) ** 2),
    }
    loss = np.mean(weights * np.maximum(1 - signed @ (matrix @ mean) / gamma, 0))
    return loss + beta * penalties.get(regularizer, np.sum(matrix**2))


def learned(regularizer, beta=1e-2, gamma=0.1, problem=None):
    problem = problem or make()
    return learn_matrix(problem.signed, problem.mean, beta, gamma, regularizer).matrix


@each_regularizer
@given(st.sampled_from(KINDS), st.integers(1, 7), st.floats(-5, 2), st.floats(-2, 0), seeds)
@example("random labels", 1, 0.0, 0.0, 5801)  # μ is nearly 0
def test_matches_cvxpy_on_the_full_matrix(regularizer, kind, width, log_beta, log_gamma, seed):
    signed = make(kind, 50, width, seed).signed
    weights = np.random.default_rng(seed).choice([0.5, 2.0], 50)
    problem = (signed, signed[:20].mean(axis=0), 10**log_beta, 10**log_gamma, regularizer)
    ours, reference = (
        learn_matrix(*problem, row_weights=weights),
        solve_reference(*problem, row_weights=weights),
    )
    assert ours.objective == pytest.approx(reference.objective, rel=1e-6, abs=0)
    assert ours.objective == pytest.approx(paper_objective(ours.matrix.toarray(), *problem, weights))
    assert reference.objective == pytest.approx(
        paper_objective(reference.matrix.toarray(), *problem, weights)
    )
    assert ours.gap <= 1e-8


@each_regularizer
@pytest.mark.parametrize("kind", ["noisy", "separable"])
@pytest.mark.parametrize(("beta", "gamma"), [(1e-9, 1e-3), (1e-9, 1.0), (1e3, 1e-3), (1e3, 1.0)])
def test_the_ends_of_the_sliders_match_cvxpy(regularizer, kind, beta, gamma):
    made = make(kind)
    problem = (made.signed, made.mean, beta, gamma, regularizer)
    ours, reference = learn_matrix(*problem), solve_reference(*problem)
    assert ours.objective == pytest.approx(reference.objective, rel=1e-6, abs=0)
    assert reference.objective * (1 - reference.gap) <= ours.objective * (1 + 1e-12)


@each_regularizer
def test_sparse_rows_give_the_dense_answer(regularizer):
    problem = make_text(120, 1500)
    settings = (problem.mean, 1e-4, 0.1, regularizer)
    solution = learn_matrix(problem.signed, *settings)
    assert solution.objective == pytest.approx(learn_matrix(problem.signed.toarray(), *settings).objective)
    assert solution.objective == pytest.approx(
        paper_objective(solution.matrix.toarray(), problem.signed, *settings)
    )


@each_regularizer
def test_the_right_factor_is_orthonormal_and_starts_along_the_mean(regularizer):
    right, mean = learned(regularizer).right, make().mean
    assert right.T @ right == pytest.approx(np.eye(2 if regularizer == "symmetric" else 1))
    assert right[:, 0] == pytest.approx(mean / np.linalg.norm(mean))


def test_frobenius_has_rank_one_and_depends_on_beta_gamma_squared():
    first, second = learned("frobenius", 1e-2, 0.1), learned("frobenius", 1e-4, 1.0)
    assert first.rank() == 1
    assert first.toarray() / 0.1 == pytest.approx(second.toarray(), abs=1e-6)
    assert effective_cost(0.5, 100, 1e-2, 0.1) == pytest.approx(25)


def test_l21_drops_whole_rows_as_beta_grows():
    problem = make(count=200, width=20)
    kept = [learned("l21", beta, problem=problem).toarray().any(axis=1).sum() for beta in (1e-5, 0.05, 100)]
    assert 20 == kept[0] > kept[1] > kept[2] == 0


@pytest.mark.parametrize(("width", "beta", "rank"), [(6, 1e-2, 2), (6, 1e3, 1), (1, 1e-2, 1)])
def test_symmetric_is_symmetric(width, beta, rank):
    factors = learned("symmetric", beta, problem=make(width=width))
    matrix = factors.toarray()
    assert matrix == pytest.approx(matrix.T, abs=1e-14)
    assert (factors.left.shape, factors.rank()) == ((width, 2), rank)


def test_identity_is_approached_as_beta_grows():
    distances = [np.abs(learned("identity", beta).toarray() - np.eye(6)).max() for beta in (1e-2, 1, 1e3)]
    assert distances[0] > distances[1] > distances[2]
    assert distances[2] < 1e-3


@each_regularizer
def test_a_zero_mean_learns_nothing(regularizer):
    problem = (make().signed, np.zeros(6), 1e-2, 0.1, regularizer)
    ours, reference = learn_matrix(*problem), solve_reference(*problem)
    assert np.array_equal(ours.matrix.toarray(), np.eye(6) * (regularizer == "identity"))
    assert np.array_equal(reference.matrix.toarray(), ours.matrix.toarray())
    assert (ours.objective, ours.gap, reference.objective) == (1, 0, pytest.approx(1))


def test_the_reference_refuses_an_unfinished_solve(monkeypatch):
    solve = cp.Problem.solve
    monkeypatch.setattr(cp.Problem, "solve", lambda self, **options: solve(self, **options, max_iter=1))
    with pytest.raises(SolverError, match="Clarabel"):
        solve_reference(make().signed, make().mean, 1e-2, 0.1, "frobenius")

"""The solvers against cvxpy, LIBLINEAR and HiGHS, on training rows after the default embedding."""

import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

import cvxpy as cp
import numpy as np
from scipy import optimize, sparse
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from benchmarks.harness import Row, duration
from sllc_core.arrays import Indices, Matrix, unit_rows
from sllc_core.datasets.catalogue import load_builtin
from sllc_core.estimators.defaults import DEFAULT_L1_PENALTY
from sllc_core.estimators.embedding import Embedding
from sllc_core.estimators.sllc import SLLC
from sllc_core.solvers.l1.solve import solve_l1_program
from sllc_core.solvers.learn_matrix import effective_cost
from sllc_core.solvers.svm.solve import solve_hinge, solve_hinge_path

SETS = ("pima", "splice", "svmguide1", "cod-rna")
COSTS = (1.0, 100.0, 1e4)
PATH = np.geomspace(1e-2, 1e4, 30)


@dataclass(frozen=True)
class Problem:
    rows: Matrix
    labels: Indices

    @property
    def signed(self) -> Matrix:
        return self.rows * (2.0 * self.labels - 1)[:, None]

    def sllc_at(self, cost: float) -> SLLC:
        """The estimator whose β, with γ = 1, gives this C."""
        mean = self.signed.mean(axis=0)
        return SLLC(beta=effective_cost(mean @ mean, len(self.rows), 1.0, 1.0) / cost, gamma=1.0)

    def __str__(self) -> str:
        return f"{len(self.rows):,} × {self.rows.shape[1]}"


def measure() -> Iterator[Row]:
    yield from against_cvxpy()
    yield from against_liblinear()
    yield from along_a_path()
    yield from against_highs()


def against_cvxpy() -> Iterator[Row]:
    rows, labels = make_classification(400, 90, n_informative=10, flip_y=0.05, random_state=0)
    problem, model = Problem(unit_rows(rows), labels), SLLC()
    ours = _seconds(partial(model.fit, problem.rows, labels))
    for form, literal, target in (("written literally", True, 3000), ("with w = Aμ", False, 20)):
        theirs = _seconds(partial(_agree, model.objective_, partial(_cvxpy, problem, model, literal)))
        yield _row(f"SLLC.fit, {problem}, against cvxpy {form}", ours, theirs, target)


def against_liblinear() -> Iterator[Row]:
    ratios = []
    for name in SETS:
        problem = _embedded(name)
        for cost in COSTS:
            model = problem.sllc_at(cost)
            svc = LinearSVC(
                C=cost, loss="hinge", fit_intercept=False, tol=1e-4, max_iter=20_000, random_state=0
            )
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                theirs = _seconds(partial(svc.fit, problem.rows, problem.labels))
            ours = _seconds(partial(model.fit, problem.rows, problem.labels))
            weights = svc.coef_[0]
            reached = weights @ weights / 2 + cost * np.maximum(1 - problem.signed @ weights, 0).sum()
            excess = reached / (model.objective_ * cost * len(problem.rows)) - 1
            ratios.append(theirs / ours)
            yield Row(
                f"SLLC.fit against LinearSVC, {name} ({problem}), C = {cost:g}",
                f"{duration(ours)}, gap {model.duality_gap_:.0e}",
                f"{duration(theirs)}, {excess:.0e} above the optimum",
                _times(ratios[-1]),
                "0.7×",
                ratios[-1] >= 0.7 and model.duality_gap_ <= 1e-6,
            )
    yield _mean_row("SLLC.fit against LinearSVC", ratios, 15)


def along_a_path() -> Iterator[Row]:
    """Against the public estimator, and against the solver alone, which has no checks of input to repeat."""
    ratios = []
    for name in SETS:
        problem = _embedded(name)
        signed, models = problem.signed, [problem.sllc_at(cost) for cost in PATH]
        ours = _seconds(partial(solve_hinge_path, signed, PATH))
        fits = sum(_seconds(partial(model.fit, problem.rows, problem.labels), 0.03) for model in models)
        solves = sum(_seconds(partial(solve_hinge, signed, cost), 0.03) for cost in PATH)
        yield _row(f"Path of 30 values of C against 30 of SLLC.fit, {name}", ours, fits, 2)
        yield _row(f"Path of 30 values of C against 30 bare solves, {name}", ours, solves)
        ratios.append(fits / ours)
    yield _mean_row("Path of 30 values of C against 30 of SLLC.fit", ratios, 2)


def against_highs() -> Iterator[Row]:
    """HiGHS gets its fastest way on each set, of primal or dual by simplex or interior point."""
    for name, highs in (("splice", _highs_primal), ("cod-rna", _highs_dual)):
        problem = _embedded(name)
        solve = partial(solve_l1_program, problem.signed, problem.rows, DEFAULT_L1_PENALTY)
        ours = _seconds(solve)
        theirs = _seconds(partial(_agree, solve().objective, partial(highs, problem, DEFAULT_L1_PENALTY)))
        yield _row(f"Cosine L1 program against HiGHS on the factors, {name} ({problem})", ours, theirs, 10)


@cache
def _embedded(name: str) -> Problem:
    dataset = load_builtin(name)
    shuffled = np.random.default_rng(0).permutation(len(dataset))
    train = np.arange(dataset.n_train) if dataset.n_train else shuffled[: int(0.7 * len(dataset))]
    return Problem(
        Embedding(random_state=0, recipe="paper").fit_transform(dataset.take(train)), dataset.labels[train]
    )


def _cvxpy(problem: Problem, model: SLLC, literal: bool) -> float:
    signed, width = problem.signed, problem.rows.shape[1]
    matrix, image, mean = cp.Variable((width, width)), cp.Variable(width), signed.mean(axis=0)
    margins = signed @ matrix @ mean if literal else signed @ image
    objective = cp.sum(cp.pos(1 - margins / model.gamma)) / len(signed) + model.beta * cp.sum_squares(matrix)
    return cp.Problem(cp.Minimize(objective), [] if literal else [image == matrix @ mean]).solve(cp.CLARABEL)


def _highs_primal(problem: Problem, penalty: float) -> float:
    """In α⁺, α⁻, the losses and u = Lᵀα, by interior point."""
    count, rank = problem.rows.shape
    landmarks, queries = sparse.csr_array(problem.rows.T), sparse.csr_array(problem.signed)
    return optimize.linprog(
        np.r_[np.full(2 * count, penalty), np.ones(count), np.zeros(rank)],
        A_ub=sparse.hstack([sparse.csr_array((count, 2 * count)), -sparse.eye_array(count), -queries]),
        b_ub=-np.ones(count),
        A_eq=sparse.hstack([landmarks, -landmarks, sparse.csr_array((rank, count)), -sparse.eye_array(rank)]),
        b_eq=np.zeros(rank),
        bounds=[(0, None)] * (3 * count) + [(None, None)] * rank,
        method="highs-ipm",
    ).fun


def _highs_dual(problem: Problem, penalty: float) -> float:
    """In a and g = Fᵀa with |Lg| ≤ λ, by dual simplex."""
    count, rank = problem.rows.shape
    correlations = sparse.hstack([sparse.csr_array((count, count)), sparse.csr_array(problem.rows)])
    return -optimize.linprog(
        np.r_[-np.ones(count), np.zeros(rank)],
        A_ub=sparse.vstack([correlations, -correlations]),
        b_ub=np.full(2 * count, penalty),
        A_eq=sparse.hstack([sparse.csr_array(problem.signed.T), -sparse.eye_array(rank)]),
        b_eq=np.zeros(rank),
        bounds=[(0, 1)] * count + [(None, None)] * rank,
        method="highs-ds",
    ).fun


def _seconds(work: Callable[[], object], allowance: float = 0.5) -> float:
    """The median processor time of as many runs as fit in the allowance, and of at least one."""
    times: list[float] = []
    while sum(times) < allowance:
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return statistics.median(times)


def _agree(ours: float, rival: Callable[[], float]) -> None:
    theirs = rival()
    if abs(ours / theirs - 1) > 1e-6:
        raise AssertionError(f"The objectives differ: {ours} against {theirs}.")


def _times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"


def _row(what: str, ours: float, theirs: float, target: float | None = None) -> Row:
    verdict = ("", None) if target is None else (_times(target), theirs / ours >= target)
    return Row(what, duration(ours), duration(theirs), _times(theirs / ours), *verdict)


def _mean_row(what: str, ratios: list[float], target: float) -> Row:
    mean = statistics.geometric_mean(ratios)
    return Row(f"{what}, geometric mean", "", "", _times(mean), _times(target), mean >= target)

"""SLLC on the full d × d matrix with cvxpy: slow, but it assumes none of the reductions."""

import warnings
from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Matrix, Rows, Vector, row_norms
from sllc_core.errors import SolverError
from sllc_core.similarity import FactoredMatrix
from sllc_core.solvers.certificate import relative_gap, warn_if_unmet
from sllc_core.solvers.learn_matrix import MatrixSolution
from sllc_core.solvers.normal_equations import weighted_gram

TOLERANCE = 1e-6
MAX_SOLVES = 5


@dataclass(frozen=True)
class FullProblem:
    """min Σ weightᵢ [1 − zᵢᵀAt]₊ + β · penalty(A − centre), for t = μ/γ."""

    rows: Rows
    target: Vector
    weights: Vector
    beta: float
    regularizer: str

    @property
    def centre(self) -> Matrix:
        return np.eye(len(self.target)) * (self.regularizer == "identity")

    def shortfalls(self, matrix: Matrix) -> Vector:
        return 1 - self.rows @ (matrix @ self.target)

    def objective(self, matrix: Matrix) -> float:
        lengths = row_norms(matrix - self.centre)
        penalty = lengths.sum() if self.regularizer == "l21" else lengths @ lengths
        return float(self.weights @ np.maximum(self.shortfalls(matrix), 0) + self.beta * penalty)

    def bound(self, duals: Vector) -> float:
        """The minimum of the Lagrangian over A, for multipliers between 0 and the weights."""
        if self.regularizer == "l21":
            return self._l21_bound(duals)
        pull = np.outer(duals @ self.rows, self.target)
        if self.regularizer == "symmetric":
            pull = (pull + pull.T) / 2
        return float(duals.sum() - np.sum(pull * self.centre) - np.sum(pull**2) / (4 * self.beta))

    def _l21_bound(self, duals: Vector) -> float:
        """|Zᵀa| ≤ β/‖t‖ can be finer than Clarabel's accuracy, so move a before shrinking it."""
        pull, reach = duals @ self.rows, np.linalg.norm(self.target)
        if reach * np.abs(pull).max() <= self.beta:
            return float(duals.sum())
        limit, slack = self.beta / reach, np.minimum(duals, self.weights - duals)
        excess = pull - pull.clip(-limit + min(limit, 1e-15), limit - min(limit, 1e-15))
        shift = np.linalg.lstsq(weighted_gram(self.rows, slack), excess)[0]
        moved = np.clip(duals - slack * (self.rows @ shift), 0, self.weights)
        return max(float(a.sum() * limit / max(limit, np.abs(a @ self.rows).max())) for a in (duals, moved))


def solve_reference(
    signed_rows: Rows,
    mean: Vector,
    beta: float,
    gamma: float,
    regularizer: str,
    *,
    row_weights: Vector | None = None,
) -> MatrixSolution:
    """Minimise (1/N) Σ wᵢ [1 − zᵢᵀAμ/γ]₊ + β · penalty(A) with Clarabel.

    Clarabel's tolerances are absolute, so a small objective is solved again in units of its own size.
    """
    count = signed_rows.shape[0]
    weights = (np.ones(count) if row_weights is None else row_weights) / count
    problem = FullProblem(signed_rows, mean / gamma, weights, beta, regularizer)
    best, unit = problem.centre, float(weights.sum())
    bound = problem.bound(weights * (problem.shortfalls(best) > 0))
    objective = problem.objective(best)
    if not mean.any() or not row_norms(signed_rows).any() or objective == 0:
        return MatrixSolution(FactoredMatrix(best, np.eye(len(mean))), objective, 0.0)
    for attempt in range(MAX_SOLVES):
        try:
            matrix, duals = _clarabel(problem, unit)
        except SolverError:
            # A penalty that dwarfs the loss can defeat Clarabel, but then the centre is certified already.
            if attempt == 0 and relative_gap(objective, bound) > TOLERANCE:
                raise
            break
        best = min(best, matrix, _past_the_margin(problem, matrix), key=problem.objective)
        bound, objective = max(bound, problem.bound(duals)), problem.objective(best)
        if relative_gap(objective, bound) <= TOLERANCE / 10 or objective > unit / 2:
            break
        unit = objective
    gap = relative_gap(objective, bound)
    warn_if_unmet(gap, TOLERANCE, "cvxpy can certify no more here; scale X, or use solver='auto'.")
    return MatrixSolution(FactoredMatrix(best, np.eye(len(mean))), objective, gap)


def _past_the_margin(problem: FullProblem, matrix: Matrix) -> Matrix:
    """Stretch A until the rows that Clarabel left a hair short of the margin have no loss."""
    shortfalls = problem.shortfalls(matrix)
    return matrix * (1 + 1e-13 + 1.001 * shortfalls.max(where=shortfalls < 1e-6, initial=0.0))


def _clarabel(problem: FullProblem, unit: float) -> tuple[Matrix, Vector]:
    """A and the multipliers of the margins, with the objective in the given unit."""
    import cvxpy as cp

    count, width = problem.rows.shape
    longest, reach = row_norms(problem.rows).max(), np.linalg.norm(problem.target)
    scale = 1 / (
        longest * reach
    )  # A = centre + scale · change, so that a change of norm 1 moves a margin by 1
    change = cp.Variable((width, width), symmetric=problem.regularizer == "symmetric")
    image, losses = cp.Variable(width), cp.Variable(count, nonneg=True)
    if problem.regularizer == "l21":
        penalty = problem.beta * scale / unit * cp.sum(cp.norm(change, 2, axis=1))
    else:
        penalty = problem.beta * scale**2 / unit * cp.sum_squares(change)
    margins = losses >= problem.shortfalls(problem.centre) - (problem.rows / longest) @ image
    # A weight far above the whole objective only forbids a loss, which a smaller one does as well.
    weights = np.minimum(problem.weights / unit, 1e3)
    program = cp.Problem(
        cp.Minimize(weights @ losses + penalty), [margins, image == change @ (problem.target / reach)]
    )
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # the gap judges the accuracy
            program.solve(solver=cp.CLARABEL, tol_gap_abs=1e-9, tol_gap_rel=1e-9, tol_feas=1e-9)
    except cp.SolverError as error:
        raise SolverError("Clarabel failed on these settings. Use solver='auto'.") from error
    if program.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
        raise SolverError(f"Clarabel ended with the status {program.status}. Use solver='auto'.")
    duals = np.clip(unit * np.asarray(margins.dual_value), 0, problem.weights)
    return problem.centre + scale * np.asarray(change.value), duals

"""SLLC on the full d × d matrix with cvxpy: slow, but it assumes none of the reductions."""

from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Matrix, Rows, Vector
from sllc_core.errors import SolverError
from sllc_core.solvers.regularizers import check_regularizer


@dataclass(frozen=True)
class ReferenceSolution:
    matrix: Matrix
    objective: float
    gap: float


def solve_reference(
    signed_rows: Rows,
    mean: Vector,
    beta: float,
    gamma: float,
    regularizer: str,
    *,
    row_weights: Vector | None = None,
) -> ReferenceSolution:
    """Minimise (1/N) Σ wᵢ [1 − zᵢᵀAμ/γ]₊ + β · penalty(A) with Clarabel."""
    import cvxpy as cp

    check_regularizer(regularizer)
    count, width = signed_rows.shape
    shares = (np.ones(count) if row_weights is None else row_weights) / count
    matrix = cp.Variable((width, width), symmetric=regularizer == "symmetric")
    image = cp.Variable(width)
    centre = np.eye(width) * (regularizer == "identity")
    penalty = cp.sum(cp.norm(matrix, 2, axis=1)) if regularizer == "l21" else cp.sum_squares(matrix - centre)
    objective = shares @ cp.pos(1 - signed_rows @ image / gamma) + beta * penalty
    problem = cp.Problem(cp.Minimize(objective), [image == matrix @ mean])
    problem.solve(solver=cp.CLARABEL)
    if problem.status != cp.OPTIMAL:
        raise SolverError(f"cvxpy ended with the status {problem.status}. Use solver='auto'.")
    image.value = matrix.value @ mean
    return ReferenceSolution(np.asarray(matrix.value), float(objective.value), float("nan"))

"""SLLC under each regulariser, reduced to a problem in one vector.

The objective is (1/N) Σ wᵢ [1 − zᵢᵀAμ/γ]₊ + β · penalty(A). The loss sees A only through Aμ, so each
function below finds the best Aμ and then the A of least penalty that gives it.
"""

from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Rows, Vector, append_columns
from sllc_core.similarity import FactoredMatrix
from sllc_core.solvers.certificate import warn_if_unmet
from sllc_core.solvers.l1.solve import solve_l1_program
from sllc_core.solvers.svm.solve import solve_hinge

REGULARIZERS = ("frobenius", "l21", "symmetric", "identity")
TOLERANCE = 1e-8


@dataclass(frozen=True)
class MatrixSolution:
    matrix: FactoredMatrix
    objective: float
    gap: float  # relative; certifies how far `objective` can be from the optimum


def effective_cost(mean_squared_norm: float, n_rows: int, beta: float, gamma: float) -> float:
    """C = ‖μ‖² / (2Nβγ²), the cost of the SVM that SLLC reduces to."""
    return float(mean_squared_norm / (2 * n_rows * beta * gamma**2))


def learn_matrix(
    signed_rows: Rows,
    mean: Vector,
    beta: float,
    gamma: float,
    regularizer: str,
    *,
    row_weights: Vector | None = None,
) -> MatrixSolution:
    """The optimal A for the signed rows zᵢ = yᵢxᵢ and μ, their `mean` over the reasonable points."""
    count = signed_rows.shape[0]
    length = float(np.linalg.norm(mean))
    if length == 0:
        loss = 1.0 if row_weights is None else float(np.mean(row_weights))
        return MatrixSolution(factor_matrix(np.zeros(len(mean)), mean, regularizer), loss, 0.0)
    if regularizer == "l21":
        penalty = count * beta * gamma / length
        program = solve_l1_program(signed_rows, None, penalty, row_weights=row_weights, tol=TOLERANCE)
        if program.candidates is not None:
            warn_if_unmet(
                program.gap,
                TOLERANCE,
                f"Only {program.candidates} features were candidates; raise β to need fewer.",
            )
        matrix = factor_matrix(gamma * program.alpha, mean, regularizer)
        return MatrixSolution(matrix, program.objective / count, program.gap)
    cost = effective_cost(length**2, count, beta, gamma)
    if regularizer == "symmetric":
        # The penalty is vᵀ(2I − uuᵀ)v for u = μ/‖μ‖, whose inverse (I + uuᵀ)/2 is BBᵀ for B = [I, u]/√2.
        # Rows multiplied by B, one column wider and still sparse, therefore give a plain SVM.
        widened = append_columns(signed_rows, (signed_rows @ mean / length)[:, None]) * np.sqrt(0.5)
        svm = solve_hinge(widened, cost, row_weights=row_weights, tol=TOLERANCE)
        weights = (svm.weights[:-1] + svm.weights[-1] * mean / length) * np.sqrt(0.5)
    else:
        margins = 1 - signed_rows @ mean / gamma if regularizer == "identity" else None
        svm = solve_hinge(signed_rows, cost, margins=margins, row_weights=row_weights, tol=TOLERANCE)
        weights = svm.weights
    matrix = factor_matrix(gamma * weights, mean, regularizer)
    return MatrixSolution(matrix, svm.objective / (cost * count), svm.gap)


def factor_matrix(image: Vector, mean: Vector, regularizer: str = "frobenius") -> FactoredMatrix:
    """The A of least penalty with Aμ = `image`, or with (A − I)μ = `image` for `identity`."""
    length = np.linalg.norm(mean)
    direction = mean / length if length > 0 else np.eye(1, len(mean))[0]
    left = image / length if length > 0 else np.zeros(len(mean))
    if regularizer != "symmetric":
        return FactoredMatrix(left[:, None], direction[:, None], identity=regularizer == "identity")
    # A = l uᵀ + (l·e) u eᵀ, where e completes u to an orthonormal basis of the plane of u and l.
    across = np.linalg.qr(np.c_[direction, left])[0][:, 1] if len(mean) > 1 else np.zeros(1)
    return FactoredMatrix(np.c_[left, (left @ across) * direction], np.c_[direction, across])

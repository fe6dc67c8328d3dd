"""The linear program that picks the landmarks."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse

from sllc_core.arrays import Rows, Vector, dense
from sllc_core.errors import SolverError


@dataclass(frozen=True)
class L1Solution:
    alpha: Vector
    objective: float
    gap: float
    candidates: int | None = None


def solve_l1_program(
    signed_queries: Rows,
    landmarks: Rows | None,
    penalty: float,
    *,
    row_weights: Vector | None = None,
    tol: float = 1e-8,
) -> L1Solution:
    """Minimise Σ wᵢ [1 − (signed_queries @ landmarks.T @ α)ᵢ]₊ + penalty · ‖α‖₁."""
    count, rank = signed_queries.shape
    caps = np.ones(count) if row_weights is None else row_weights
    landmarks = sparse.eye_array(rank, format="csr") if landmarks is None else landmarks
    if rank == 1:
        column = dense(landmarks).ravel()
        chosen = np.argmax(np.abs(column))
        slopes = dense(signed_queries).ravel() * column[chosen]
        sign = np.sign(caps @ slopes)
        order = np.argsort(-sign * slopes)
        descent = sign * (caps @ slopes) - penalty
        alpha = np.zeros(len(column))
        if descent > 0:
            stop = np.argmax(np.cumsum((sign * caps * slopes)[order]) >= descent * (1 - 1e-13))
            alpha[chosen] = 1 / slopes[order[stop]]
        value = caps @ np.maximum(1 - slopes * alpha[chosen], 0) + penalty * abs(alpha[chosen])
        return L1Solution(alpha, float(value), 0.0)
    size = landmarks.shape[0]
    columns = sparse.hstack([sparse.csr_array((size, count)), sparse.csr_array(landmarks)])
    result = optimize.linprog(
        np.r_[-np.ones(count), np.zeros(rank)],
        A_ub=sparse.vstack([columns, -columns]),
        b_ub=np.full(2 * size, penalty),
        A_eq=sparse.hstack([sparse.csr_array(signed_queries).T, -sparse.eye_array(rank)]),
        b_eq=np.zeros(rank),
        bounds=np.c_[np.r_[np.zeros(count), np.full(rank, -np.inf)], np.r_[caps, np.full(rank, np.inf)]],
    )
    if not result.success:
        raise SolverError(f"The landmarks could not be chosen ({result.message}). Try another λ.")
    alpha = result.ineqlin.marginals[size:] - result.ineqlin.marginals[:size]
    value = caps @ np.maximum(1 - signed_queries @ (landmarks.T @ alpha), 0) + penalty * np.abs(alpha).sum()
    return L1Solution(alpha, float(value), float(max(value + result.fun, 0) / max(value, 1e-300)))

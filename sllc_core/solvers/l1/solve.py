"""The linear program that picks the landmarks, and the choice of a method for it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from sllc_core.arrays import Rows, Vector, dense
from sllc_core.errors import SettingsError, SolverError
from sllc_core.progress import portion
from sllc_core.solvers.certificate import warn_if_unmet
from sllc_core.solvers.hinge_terms import positive_terms
from sllc_core.solvers.l1.problem import ROUNDING, L1Point, L1Problem
from sllc_core.solvers.l1.search import solve_narrow
from sllc_core.solvers.l1.wide import solve_wide


@dataclass(frozen=True)
class L1Solution:
    alpha: Vector
    objective: float
    gap: float  # relative, and always against the whole problem
    candidates: int | None = None  # set when α is only the best over this many of the columns


def solve_l1_program(
    signed_queries: Rows,
    landmarks: Rows | None,
    penalty: float,
    *,
    row_weights: Vector | None = None,
    tol: float = 1e-8,
) -> L1Solution:
    """Minimise Σ wᵢ [1 − (signed_queries @ landmarks.T @ α)ᵢ]₊ + penalty · ‖α‖₁, on a vertex.

    `landmarks=None` stands for the identity. The product of the two factors is never formed.
    """
    if not 0 <= penalty < np.inf:
        raise SettingsError(f"The L1 penalty is {penalty:g}. Give a finite number, 0 or more.")
    if landmarks is not None:
        landmarks = (sparse.csr_array if sparse.issparse(landmarks) else np.asarray)(
            landmarks, dtype=np.float64
        )
    problem = L1Problem(positive_terms(signed_queries, None, row_weights), landmarks, penalty)
    with np.errstate(all="ignore"), portion(0.0, 1.0):  # an overflow inside a method shows in its gap
        point, candidates = _solve(problem, tol)
    gap = problem.gap(point)
    if candidates is None:
        warn_if_unmet(gap, tol, "Scale the features, or raise the penalty.")
    return L1Solution(point.alpha, problem.objective(point.alpha), gap, candidates)


def _solve(problem: L1Problem, tol: float) -> tuple[L1Point, int | None]:
    count, rank = problem.terms.rows.shape
    max_penalty = problem.max_penalty()
    if not np.isfinite(max_penalty):
        raise SolverError(
            "The similarities are too large to compute with, or not finite. Scale the features."
        )
    if max_penalty <= problem.penalty:
        return problem.origin(), None
    if rank == 1:
        return _rank_one(problem), None
    if rank <= 500 or (rank <= min(2000, count / 5) and not sparse.issparse(problem.terms.rows)):
        return solve_narrow(problem, tol), None
    return solve_wide(problem, tol)


def _rank_one(problem: L1Problem) -> L1Point:
    """Solve rank one in closed form: the longest column is the cheapest, so one coefficient is left."""
    column = np.ones(1) if problem.landmarks is None else dense(problem.landmarks).ravel()
    chosen = np.argmax(np.abs(column))
    caps, slopes = problem.terms.caps, dense(problem.terms.rows).ravel() * column[chosen]
    sign = np.sign(caps @ slopes)
    slopes = sign * slopes
    # As |α| grows, rows reach their margin steepest first. Stop at the row after which the rest cannot pay λ.
    rising = np.flatnonzero(slopes > 0)
    order = rising[np.argsort(slopes[rising])]
    needed = problem.penalty - caps @ np.minimum(slopes, 0)
    paid = np.cumsum(caps[order] * slopes[order])
    stop = min(int(np.searchsorted(paid, needed, side="right")), len(order) - 1)
    last = order[stop]
    alpha, shares = np.zeros(len(column)), np.ones(len(caps))
    alpha[chosen] = sign * (1 + ROUNDING) / slopes[last]
    shares[order[stop:]] = 0.0
    shares[last] = np.clip((problem.penalty - (caps * shares) @ slopes) / (caps[last] * slopes[last]), 0, 1)
    return L1Point(alpha, shares)

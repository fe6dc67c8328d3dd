"""ITML's convex program, solved through its dual by an interior-point method.

    min  D(M, I) + γ Σᵢ (ξᵢ − log ξᵢ − 1)    subject to    δᵢ (vᵢᵀMvᵢ − ξᵢ) ≤ 0

D is the LogDet divergence, vᵢ the difference of pair i over the root of its bound, and δᵢ is +1 for a
like pair and −1 for an unlike one. With multipliers λ ≥ 0, M⁻¹ = I + Σ λᵢδᵢvᵢvᵢᵀ and the dual is

    min  −log det M⁻¹ − γ Σᵢ log(1 − λᵢδᵢ/γ)

The Bregman projections of the ITML paper descend this function one λᵢ at a time, for hundreds of
passes. Newton steps reach the same optimum in about twenty, and the duality gap certifies it.
Beside a large γ the log-determinant is too weak a barrier, so its weight starts high and falls to 1.
"""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve, cholesky, solve_triangular
from sklearn.exceptions import ConvergenceWarning

from sllc_core.arrays import Matrix, Vector, squared_norms

MAX_STEPS = 200
MATRIX_WEIGHT = 100
"""The log-determinant weighs this many times the barrier on λ, and never less than 1."""


@dataclass(frozen=True)
class ItmlSolution:
    linear_map: Matrix
    """L, with M = LᵀL."""
    objective: float
    gap: float
    """The relative duality gap: how far `objective` can be from the optimum."""
    steps: int


@dataclass(frozen=True)
class DualPoint:
    multipliers: Vector
    matrix_term: float
    slack_term: float
    linear_map: Matrix
    mapped: Matrix
    """The differences under L."""
    slacks: Vector

    def value(self, weight: float = 1.0) -> float:
        return weight * self.matrix_term + self.slack_term


@dataclass(frozen=True)
class ItmlProgram:
    differences: Matrix
    signs: Vector
    slack_cost: float

    def at(self, multipliers: Vector) -> DualPoint | None:
        """The dual function at λ, or None outside its domain."""
        shares = multipliers * self.signs / self.slack_cost
        if shares.max() >= 1:
            return None
        identity = np.eye(self.differences.shape[1])
        inverse = identity + (self.differences.T * (multipliers * self.signs)) @ self.differences
        try:
            factor = cholesky(inverse, lower=True, check_finite=False)
        except LinAlgError:
            return None
        linear_map = solve_triangular(factor, identity, lower=True, check_finite=False)
        return DualPoint(
            multipliers,
            matrix_term=-2 * float(np.log(np.diag(factor)).sum()),
            slack_term=-self.slack_cost * float(np.log1p(-shares).sum()),
            linear_map=linear_map,
            mapped=self.differences @ linear_map.T,
            slacks=1 / (1 - shares),
        )

    def gradient(self, point: DualPoint, weight: float = 1.0) -> Vector:
        return self.signs * (point.slacks - weight * squared_norms(point.mapped))

    def primal_objective(self, point: DualPoint) -> float:
        """The objective at this point's M, with the best slacks for it."""
        distances = squared_norms(point.mapped)
        violated = distances[self.signs * (distances - 1) > 0]
        divergence = np.sum(point.linear_map**2) - point.matrix_term - len(point.linear_map)
        return float(divergence + self.slack_cost * np.sum(violated - np.log(violated) - 1))

    def newton_direction(self, point: DualPoint, weight: float, damping: Vector, slope: Vector) -> Vector:
        # The Hessian is δᵢδⱼ(vᵢᵀMvⱼ)² plus a diagonal; the signs move to the two sides of the system.
        hessian = point.mapped @ point.mapped.T
        hessian *= hessian
        diagonal = np.einsum("ii->i", hessian)
        diagonal += 1e-13 * diagonal + (point.slacks**2 / self.slack_cost + damping) / weight
        factor = cho_factor(hessian.T, lower=True, overwrite_a=True, check_finite=False)
        return -self.signs * cho_solve(factor, self.signs * slope, check_finite=False) / weight


def solve_itml(program: ItmlProgram, tol: float) -> ItmlSolution:
    """Solve the dual by Newton steps, each a system with as many unknowns as there are pairs."""
    signs, norms = program.signs, squared_norms(program.differences)
    if np.all(signs * (norms - 1) <= 1e-12):
        return ItmlSolution(np.eye(program.differences.shape[1]), 0.0, 0.0, 0)
    point = _starting_point(program)
    barrier = 0.1 * program.slack_cost
    prices, steps = barrier / point.multipliers, 0
    while True:
        objective = program.primal_objective(point)
        gap = (objective + point.value()) / max(objective, 1e-4)
        if gap <= tol or steps == MAX_STEPS:
            break
        point, prices, centred = _step(program, point, prices, barrier)
        if centred:
            barrier = max(barrier / (5 if MATRIX_WEIGHT * barrier > 1 else 20), 1e-20)
        steps += 1
    if gap > tol:
        message = f"ITML stopped after {steps} steps at a duality gap of {gap:.1e}, above {tol:.1e}."
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return ItmlSolution(point.linear_map, objective, max(gap, 0.0), steps)


def _starting_point(program: ItmlProgram) -> DualPoint:
    """Start like pairs halfway through their range, and unlike ones as high as keeps M⁻¹ definite."""
    like = np.full(len(program.signs), program.slack_cost / 2)
    share = 1.0
    while program.at(np.where(program.signs > 0, like, 2 * share * like)) is None:
        share /= 4
    point = program.at(np.where(program.signs > 0, like, share * like))
    assert point is not None  # it lies halfway to the point that was just accepted
    return point


def _step(
    program: ItmlProgram, point: DualPoint, prices: Vector, barrier: float
) -> tuple[DualPoint, Vector, bool]:
    """One damped Newton step on the barrier function. Also says whether it began near the central path."""
    weight, multipliers = max(1.0, MATRIX_WEIGHT * barrier), point.multipliers
    slope = program.gradient(point, weight) - barrier / multipliers
    direction = program.newton_direction(point, weight, prices / multipliers, slope)
    length = _longest_step(multipliers, direction)
    while (trial := program.at(multipliers + length * direction)) is None or _nears_boundary(point, trial):
        length /= 2
    allowed = point.value(weight) + 1e-11 * (1 + abs(weight * point.matrix_term) + abs(point.slack_term))
    while trial is None or (
        trial.value(weight) - barrier * np.log1p(length * direction / multipliers).sum()
        > allowed + 0.2 * length * (slope @ direction)
    ):
        length /= 2
        trial = program.at(multipliers + length * direction)
    change = (barrier - prices * direction) / multipliers - prices
    return trial, prices + _longest_step(prices, change) * change, length > 0.7


def _nears_boundary(point: DualPoint, trial: DualPoint) -> bool:
    """Whether a step ends so near the edge of the domain that the next ones could only creep along it."""
    distances = squared_norms(trial.mapped) / squared_norms(point.mapped)
    return bool(max(distances.max(), (trial.slacks / point.slacks).max()) > 3)


def _longest_step(values: Vector, change: Vector) -> float:
    """The step, at most 1, that keeps every value positive."""
    return 0.99 / max(float(np.max(-change / values)), 0.99)

"""The linear SVM without intercept that SLLC reduces to."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg
from sklearn.exceptions import ConvergenceWarning

from sllc_core.arrays import Rows, Vector, dense


@dataclass(frozen=True)
class HingeSolution:
    weights: Vector
    objective: float
    gap: float  # relative; certifies how far `objective` can be from the optimum


def solve_hinge(
    signed_rows: Rows,
    cost: float,
    *,
    margins: Vector | None = None,
    row_weights: Vector | None = None,
    tol: float = 1e-8,
    start: HingeSolution | None = None,
) -> HingeSolution:
    """Minimise ½‖v‖² + cost · Σ wᵢ [marginᵢ − zᵢ·v]₊, where zᵢ are the signed rows."""
    rows = dense(signed_rows)
    count, width = rows.shape
    margins = np.ones(count) if margins is None else margins
    caps = cost * (np.ones(count) if row_weights is None else row_weights)
    rows, margins, caps = rows[caps > 0], margins[caps > 0], caps[caps > 0]
    best = HingeSolution(np.zeros(width), float(caps @ np.maximum(margins, 0)), 0.0)
    if best.objective == 0:
        return best
    if width > count:
        basis, triangle = linalg.qr(rows.T, mode="economic")
        small = solve_hinge(triangle.T, 1.0, margins=margins, row_weights=caps, tol=tol)
        return HingeSolution(basis @ small.weights, small.objective, small.gap)
    v, bound = np.zeros(width), 0.0
    x = np.array([caps / 2, caps / 2])
    s = np.array([np.maximum(-margins, 0) + 1, np.maximum(margins, 0) + 1])
    for _ in range(100):
        scores, pull = rows @ v, np.minimum(x[0], caps) @ rows
        value = v @ v / 2 + caps @ np.maximum(margins - scores, 0)
        bound = max(bound, margins @ np.minimum(x[0], caps) - pull @ pull / 2)
        if value <= best.objective:
            best = HingeSolution(v, float(value), 0.0)
        if best.objective - bound <= tol * best.objective:
            break
        w = 1 / (s / x).sum(axis=0)
        system = (rows.T * w) @ rows + np.eye(width)
        system[np.diag_indices(width)] *= 1 + 1e-14
        factor = linalg.lu_factor(system)
        target = np.zeros_like(x)
        for last in (False, True):
            rhs = margins - scores + target[0] - target[1]
            dv = linalg.lu_solve(factor, pull - v + (w * rhs) @ rows)
            da = w * (rhs - rows @ dv)
            dx = np.array([da, -da])
            ds = target - s - s / x * dx
            step = 1 / max(1.0, (-dx / x).max() / 0.99, (-ds / s).max() / 0.99)
            if not last:
                mu = np.mean(x * s)
                target = (mu * (np.mean((x + step * dx) * (s + step * ds)) / mu) ** 3 - dx * ds) / x
        v, x, s = v + step * dv, x + step * dx, s + step * ds
    gap = float(max(1 - bound / best.objective, 0.0))
    if gap > tol:
        warnings.warn(f"The duality gap is {gap:.1e}, above {tol:.1e}.", ConvergenceWarning, stacklevel=2)
    return HingeSolution(best.weights, best.objective, gap)


def solve_hinge_path(
    signed_rows: Rows,
    costs: Sequence[float] | Vector,
    *,
    row_weights: Vector | None = None,
    tol: float = 1e-8,
) -> list[HingeSolution]:
    """One solution for each cost, in the order given."""
    return [solve_hinge(signed_rows, cost, row_weights=row_weights, tol=tol) for cost in costs]

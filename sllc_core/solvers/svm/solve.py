"""The linear SVM without intercept that SLLC reduces to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sllc_core.arrays import Rows, Vector
from sllc_core.errors import SettingsError, SolverError
from sllc_core.solvers.certificate import warn_if_unmet
from sllc_core.solvers.hinge_terms import HingeTerms, positive_terms, smallest
from sllc_core.solvers.svm.newton import Start
from sllc_core.solvers.svm.search import solve, start_from
from sllc_core.solvers.svm.solution import HingeSolution, certify


def solve_hinge(
    signed_rows: Rows,
    cost: float,
    *,
    margins: Vector | None = None,
    row_weights: Vector | None = None,
    tol: float = 1e-8,
) -> HingeSolution:
    """Minimise ½‖v‖² + cost · Σ wᵢ [marginᵢ − zᵢ·v]₊, where zᵢ are the signed rows."""
    return _solve_checked(_at_cost(positive_terms(signed_rows, margins, row_weights), cost), tol, None)


def solve_hinge_path(
    signed_rows: Rows,
    costs: Sequence[float] | Vector,
    *,
    row_weights: Vector | None = None,
    tol: float = 1e-8,
) -> list[HingeSolution]:
    """One solution for each cost, in the order given. Each starts from those of the smaller costs."""
    unit_terms, rising = positive_terms(signed_rows, None, row_weights), sorted(set(costs))
    path: list[HingeSolution] = []
    for position, cost in enumerate(rising):
        terms = _at_cost(unit_terms, cost)
        growth = cost / rising[position - 1]
        if not path or growth > 100:
            path.append(_solve_checked(terms, tol, None))
        else:
            path.append(
                _unchanged(terms, path[-1], growth, tol) or _solve_checked(terms, tol, _predict(terms, path))
            )
    solutions = dict(zip(rising, path, strict=True))
    return [solutions[cost] for cost in costs]


def _unchanged(terms: HingeTerms, last: HingeSolution, growth: float, tol: float) -> HingeSolution | None:
    """Reuse the last solution if no dual is at its cap: the margin is then hard at any larger cost."""
    if last.shares.max(initial=0.0) == 1:
        return None
    solution = certify(terms, last.weights, last.shares / growth)
    return solution if solution.gap <= tol else None


def _predict(terms: HingeTerms, path: list[HingeSolution]) -> Start:
    """Extrapolate a start from the last move, with a band sized by how far that moved the nearest rows."""
    last = path[-1]
    if len(path) == 1:
        return start_from(terms, last)
    move = last.weights - path[-2].weights
    near = np.flatnonzero(smallest(np.abs(terms.shortfalls(last.weights)), 2 * len(move)))
    spread = np.linalg.norm(terms.rows[near] @ move) / np.sqrt(len(near))
    return Start(last.weights + 0.7 * move, last.shares, min(max(3 * spread, 0.01), 0.3))


def _at_cost(terms: HingeTerms, cost: float) -> HingeTerms:
    if not 0 < cost < np.inf:
        raise SettingsError(f"The cost C is {cost:g}. Choose β and γ so that it is positive and finite.")
    return replace(terms, caps=cost * terms.caps)


def _solve_checked(terms: HingeTerms, tol: float, start: Start | None) -> HingeSolution:
    with np.errstate(all="ignore"):  # an overflow inside a method shows in its gap, and the next takes over
        solution = solve(terms, tol, start)
    if not np.isfinite(solution.objective):
        raise SolverError("The features are too large to compute with, or not finite. Scale them.")
    warn_if_unmet(solution.gap, tol, "Scale the features, or raise β.")
    return solution

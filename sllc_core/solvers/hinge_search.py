"""Chooses how to solve one SVM: in closed form, on all rows, or on the rows near the margin."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from sllc_core.solvers.hinge_interior import interior_point
from sllc_core.solvers.hinge_newton import Start, newton
from sllc_core.solvers.hinge_solution import HingeSolution, better, certify
from sllc_core.solvers.hinge_terms import Fold, HingeTerms
from sllc_core.solvers.normal_equations import LARGEST_FACTORED

# From this many rows, and 40 for each column, it is faster to fold those far from the margin.
TALL = 6000
TALL_WITH_START = 2000


def solve(terms: HingeTerms, tol: float, start: Start | None = None) -> HingeSolution:
    """Minimise ½‖v‖² + terms(v)."""
    # At a small cost no row changes side, and v is a multiple of the mean: the nearest-mean classifier.
    losing = terms.margins > 0
    weights = (terms.caps * losing) @ terms.rows
    if np.array_equal(terms.shortfalls(weights) > 0, losing):
        return certify(terms, weights, losing.astype(float))
    count, width = terms.rows.shape
    if count < max(TALL if start is None else TALL_WITH_START, 40 * width):
        return _solve_whole(terms, tol, start)
    return _solve_folded(terms, tol, start or start_from(terms, solve(terms.sample(count // 12), 1e-3)))


def start_from(terms: HingeTerms, solution: HingeSolution, width: float = 0.1) -> Start:
    """A start from the solution of a nearby problem, which may have had other rows."""
    if len(solution.shares) == len(terms):
        return Start(solution.weights, solution.shares, width)
    return Start(solution.weights, (terms.shortfalls(solution.weights) > 0).astype(float), width)


def _solve_folded(terms: HingeTerms, tol: float, start: Start) -> HingeSolution:
    """Solve on the rows near the margin, and take in more until the gap holds on all rows."""
    guess = terms.shortfalls(start.weights)
    fold = Fold.near_margin(guess, max(len(terms) // 8, 10 * len(start.weights)))
    while True:
        inner = _solve_whole(fold.apply(terms), tol, replace(start, shares=fold.fold_shares(start.shares)))
        solution = certify(terms, inner.weights, fold.unfold_shares(inner.shares))
        if solution.gap <= tol:
            return solution
        shortfalls = terms.shortfalls(solution.weights)
        if not fold.crossed(shortfalls).any():
            return solution
        if fold.nearly_holds(shortfalls):
            start = start_from(terms, solution, width=0.03)
        fold = fold.widened(shortfalls, guess)


def _solve_whole(terms: HingeTerms, tol: float, start: Start | None) -> HingeSolution:
    """Newton's method, then the interior-point method if that falls short and the size allows."""
    count, width = terms.rows.shape
    has_fallback = min(count, width) <= LARGEST_FACTORED and (width <= count or count * width <= 1e8)
    solution = newton(terms, start or _cold_start(terms), tol, max_steps=100 if has_fallback else 400)
    if solution.gap <= tol:
        return solution
    if has_fallback:
        return better(solution, interior_point(terms, tol))
    return solution if start is None else better(solution, _solve_whole(terms, tol, None))


def _cold_start(terms: HingeTerms) -> Start:
    """v = 0, with a band so wide that the first Newton systems are well conditioned at any cost."""
    count, width = terms.rows.shape
    entries = terms.rows.data if sparse.issparse(terms.rows) else terms.rows.ravel()
    stiffness = terms.caps.mean() * (entries @ entries) / count
    return Start(np.zeros(width), np.zeros(count), max(np.abs(terms.margins).max(), stiffness / 10))

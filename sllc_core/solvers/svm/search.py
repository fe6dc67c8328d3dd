"""Chooses how to solve one SVM: in closed form, on all rows, or on the rows near the margin."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from scipy import sparse

from sllc_core.solvers.hinge_terms import ActiveSet, HingeTerms
from sllc_core.solvers.normal_equations import LARGEST_FACTORED
from sllc_core.solvers.svm.interior_point import interior_point
from sllc_core.solvers.svm.newton import Start, newton
from sllc_core.solvers.svm.solution import HingeSolution, better, certify

# From this many rows, and 40 for each column, it pays to merge those that are far from the margin:
TALL_AFTER_A_ROUGH_SOLVE = 1500
TALL_WITH_A_START = 2000
TALL_AFTER_A_SAMPLE = 6000

Method: TypeAlias = Callable[[HingeTerms, float, Start], HingeSolution]


def solve(terms: HingeTerms, tol: float, start: Start | None = None) -> HingeSolution:
    """Minimise ½‖v‖² + terms(v)."""
    # At a small cost no row changes side, and v is a multiple of the mean: the nearest-mean classifier.
    losing = terms.margins > 0
    weights = (terms.caps * losing) @ terms.rows
    if np.array_equal(terms.shortfalls(weights) > 0, losing):
        return certify(terms, weights, losing.astype(float))
    if start is not None and _is_tall(terms, TALL_WITH_A_START):
        return _solve_reduced(terms, tol, start, _solve_in_stages, len(terms) // 8)
    if _is_tall(terms, max(TALL_AFTER_A_SAMPLE, 150 * len(weights))):  # a smaller sample would mislead
        sampled = start_from(terms, solve(terms.sample(len(terms) // 12), 1e-3))
        return _solve_reduced(terms, tol, sampled, _solve_in_stages, len(terms) // 5)
    return _solve_in_stages(terms, tol, start or _cold_start(terms))


def start_from(terms: HingeTerms, solution: HingeSolution, width: float = 0.1) -> Start:
    """A start from the solution of a nearby problem, which may have had other rows."""
    if len(solution.shares) == len(terms):
        return Start(solution.weights, solution.shares, width)
    return Start(solution.weights, (terms.shortfalls(solution.weights) > 0).astype(float), width)


def _is_tall(terms: HingeTerms, least: int) -> bool:
    return len(terms) >= max(least, 40 * terms.rows.shape[1])


def _solve_reduced(terms: HingeTerms, tol: float, start: Start, method: Method, size: int) -> HingeSolution:
    """Solve on the `size` rows nearest the margin, and take in more until the gap holds on all rows."""
    guess = terms.shortfalls(start.weights)
    active = ActiveSet.near_margin(guess, max(size, 10 * len(start.weights)))
    while True:
        inner = method(active.apply(terms), tol, replace(start, shares=active.reduce_shares(start.shares)))
        solution = certify(terms, inner.weights, active.expand_shares(inner.shares))
        if solution.gap <= tol:
            return solution
        shortfalls = terms.shortfalls(solution.weights)
        if not active.crossed(shortfalls).any():
            return solution
        if active.nearly_holds(shortfalls):
            start = start_from(terms, solution, width=0.03)
        active = active.widened(shortfalls, guess)


def _solve_in_stages(terms: HingeTerms, tol: float, start: Start) -> HingeSolution:
    """Solve roughly on all rows, then refine the last digits on those near the margin."""
    if tol >= 1e-3 or not _is_tall(terms, TALL_AFTER_A_ROUGH_SOLVE):
        return _solve_whole(terms, tol, start)
    rough = newton(terms, start, 3e-3, max_steps=40)
    return _solve_reduced(terms, tol, rough, _solve_whole, len(terms) // 8)


def _solve_whole(terms: HingeTerms, tol: float, start: Start) -> HingeSolution:
    """Newton's method, then the interior-point method if that falls short and the size allows."""
    count, width = terms.rows.shape
    has_fallback = min(count, width) <= LARGEST_FACTORED and (width <= count or count * width <= 1e8)
    end = newton(terms, start, tol, max_steps=100 if has_fallback else 400)
    solution = certify(terms, end.weights, end.shares)
    if solution.gap <= tol:
        return solution
    if has_fallback:
        return better(interior_point(terms, tol), solution)
    return better(solution, _solve_whole(terms, tol, _cold_start(terms))) if start.weights.any() else solution


def _cold_start(terms: HingeTerms) -> Start:
    """v = 0, with a band so wide that the first Newton systems are well conditioned at any cost."""
    count, width = terms.rows.shape
    entries = terms.rows.data if sparse.issparse(terms.rows) else terms.rows.ravel()
    stiffness = terms.caps.mean() * (entries @ entries) / count
    return Start(np.zeros(width), np.zeros(count), max(np.abs(terms.margins).max(), stiffness / 10))

"""The landmark program for narrow factors, on working sets when there are many rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from sllc_core.arrays import Vector
from sllc_core.progress import checkpoint, portion
from sllc_core.solvers.hinge_terms import ActiveSet, Mask, sample_indices, smallest
from sllc_core.solvers.l1.interior_point import Iterate, iterates
from sllc_core.solvers.l1.problem import L1Point, L1Problem
from sllc_core.solvers.l1.repeats import solve_without_repeats
from sllc_core.solvers.l1.simplex import simplex
from sllc_core.solvers.l1.vertex import basic_point, reduce_support
from sllc_core.solvers.svm import search as svm

TALL = 4000
"""From this many rows, and 40 for each column of the factors, working sets are faster."""


def solve_narrow(problem: L1Problem, tol: float) -> L1Point:
    """An optimal vertex, by methods whose systems have one row for each column of the factors."""

    def solve(distinct: L1Problem) -> L1Point:
        count, rank = distinct.terms.rows.shape
        if count < max(TALL, 40 * rank):
            return optimal_vertex(distinct.restricted(np.arange(distinct.n_columns)), tol)
        return _on_working_sets(distinct, tol)

    return solve_without_repeats(problem, solve)


def _on_working_sets(problem: L1Problem, tol: float) -> L1Point:
    """Solve on the rows near the margin and the columns that pull hardest, until the gap holds on all."""
    count, rank = problem.terms.rows.shape
    # A sample of m columns leaves about count · rank / m others wanted, so this size balances the two.
    batch = int(np.sqrt(count * rank))
    guess, pulls = _svm_guess(problem)
    active, columns = ActiveSet.near_margin(guess, batch), smallest(-pulls, batch // 2)
    columns[sample_indices(problem.n_columns, batch // 2)] = True
    exact, fewest, done = False, batch, 0.15
    while True:
        with portion(done, done := done + 0.4 * (1 - done)):
            reduced = replace(problem, terms=active.apply(problem.terms))
            inner = solve_on(reduced, columns, partial(optimal_vertex, tol=tol) if exact else rough_point)
        point = L1Point(inner.alpha, active.expand_shares(inner.shares))
        shortfalls, pulls = problem.shortfalls(point.alpha), np.abs(problem.correlations(point.shares))
        crossed, entering = (
            active.crossed(shortfalls).any(),
            entering_columns(problem, point, columns, batch),
        )
        wanted = int(entering.sum())
        if exact and (not (crossed or wanted) or problem.gap(point) <= tol):
            return point
        size = min(4 * rank + 2 * wanted, 2 * batch)
        best = smallest(-pulls, size) | entering
        # The sets start afresh only when the columns wanted have halved. Else they grow, so the loop ends.
        if exact and not crossed and wanted < fewest // 2:
            active, columns, fewest = (
                ActiveSet.near_margin(shortfalls, size),
                best | (point.alpha != 0),
                wanted,
            )
        else:
            exact = exact or active.nearly_holds(shortfalls)
            active, columns = active.widened(shortfalls, guess), columns | best


def _svm_guess(problem: L1Problem) -> tuple[Vector, Vector]:
    """The rows' shortfalls and the columns' pulls under an SVM, which is far quicker to solve.

    Its Kᵀa is Lv / C, so C is brought towards the value at which the hardest pull is λ.
    """
    terms, landmarks = problem.terms, problem.landmarks

    def pulls(weights: Vector) -> Vector:
        return np.abs(weights if landmarks is None else landmarks @ weights)

    penalty, mean = max(problem.penalty, 1e-7 * problem.max_penalty()), terms.caps @ terms.rows
    weights, start = mean / np.abs(terms.rows @ mean).mean(), None
    for share in (0.02, 0.1):
        checkpoint(share)
        costly = replace(terms, caps=terms.caps * pulls(weights).max() / penalty)
        solution = svm.solve(costly, 1e-3, start)
        weights, start = solution.weights, svm.start_from(costly, solution)
    return terms.shortfalls(weights), pulls(weights)


def optimal_vertex(problem: L1Problem, tol: float) -> L1Point:
    """Follow the central path until the face that it heads for gives a vertex; failing that, pivot."""
    if problem.max_penalty() <= problem.penalty:
        return problem.origin()
    near: list[Iterate] = []
    for point in iterates(problem):
        checkpoint(_share_done(point))
        if point.progress > 1e-4:
            continue
        # A face is worth trying when it is square, as at a unique optimum, or has stopped changing.
        if point.face[0] == point.face[1] or (near and point.face == near[-1].face):
            vertex = _vertex_of_face(problem, point, tol)
            if vertex is not None:
                return vertex
        near.append(point)
    return simplex(problem, min(near or [point], key=problem.gap), tol)


def _share_done(point: Iterate) -> float:
    """Estimate the share of the solve that is done. The gap closes ever faster, mostly to 10⁻¹⁰."""
    return float(np.sqrt(np.clip(-np.log10(point.progress) / 10, 0.0, 0.95)))


def _vertex_of_face(problem: L1Problem, point: Iterate, tol: float) -> L1Point | None:
    rows, support = np.flatnonzero(point.on_margin), np.flatnonzero(point.support)
    if len(support) != len(rows) or len(support) > problem.terms.rows.shape[1]:
        support = np.flatnonzero(reduce_support(problem, point.alpha * point.support))
    vertex = basic_point(problem, support, rows, np.where(point.on_margin, point.shares, point.losing))
    pairs = [] if vertex is None else [vertex, L1Point(vertex.alpha, point.shares)]
    return next((pair for pair in pairs if problem.gap(pair) <= tol), None)


def rough_point(problem: L1Problem) -> L1Point:
    """A point that is good enough to choose working sets by."""
    point = problem.origin()
    if problem.max_penalty() > problem.penalty:
        for point in iterates(problem):
            checkpoint(_share_done(point))
            if (point.progress < 1e-3 and problem.gap(point) < 0.1) or point.progress < 1e-5:
                break
    return point


def solve_on(problem: L1Problem, columns: Mask, solve: Callable[[L1Problem], L1Point]) -> L1Point:
    """Solve with α held at zero outside `columns`."""
    point = solve(problem.restricted(np.flatnonzero(columns)))
    alpha = np.zeros(problem.n_columns)
    alpha[columns] = point.alpha
    return L1Point(alpha, point.shares)


def entering_columns(problem: L1Problem, point: L1Point, columns: Mask, size: int) -> Mask:
    """Up to `size` columns outside `columns` that would lower the objective fastest."""
    excess = np.where(columns, 0.0, np.abs(problem.correlations(point.shares)) - problem.penalty)
    return smallest(-excess, size) & (excess > problem.rounding_error(point.shares))

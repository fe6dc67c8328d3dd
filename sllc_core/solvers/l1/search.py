"""The landmark program for narrow factors, on working sets when there are many rows."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sllc_core.arrays import Vector
from sllc_core.solvers.hinge_terms import Fold, Mask, sample_indices, smallest
from sllc_core.solvers.l1.interior_point import Iterate, iterates
from sllc_core.solvers.l1.problem import L1Point, L1Problem
from sllc_core.solvers.l1.simplex import simplex
from sllc_core.solvers.l1.vertex import basic_point

TALL = 4000
"""From this many rows, and 40 for each column of the factors, working sets are faster."""


def solve_narrow(problem: L1Problem, tol: float) -> L1Point:
    """An optimal vertex, by methods whose systems have one row for each column of the factors."""
    count, rank = problem.terms.rows.shape
    if count < max(TALL, 40 * rank):
        return optimal_vertex(problem.restricted(np.arange(problem.n_columns)), tol)
    sampled = replace(problem, terms=problem.terms.sample(max(count // 12, 10 * rank)))
    batch = 20 * rank
    columns = np.zeros(problem.n_columns, dtype=bool)
    columns[sample_indices(problem.n_columns, batch)] = True
    for _ in range(2):
        guess = solve_on(sampled, columns, rough_point)
        columns = columns | smallest(-np.abs(sampled.correlations(guess.shares)), batch)
        if problem.n_columns <= batch:
            break
    return _widen(problem, problem.shortfalls(guess.alpha), columns, batch, tol)


def _widen(problem: L1Problem, guess: Vector, columns: Mask, batch: int, tol: float) -> L1Point:
    """Solve on the rows that `guess` puts near the margin, and widen both sets until the gap holds on all."""
    fold = Fold.near_margin(guess, max(len(guess) // 8, batch // 2))
    while True:
        folded = replace(problem, terms=fold.apply(problem.terms))
        inner = solve_on(folded, columns, lambda part: optimal_vertex(part, tol))
        point = L1Point(inner.alpha, fold.unfold_shares(inner.shares))
        if problem.gap(point) <= tol:
            return point
        shortfalls, entering = problem.shortfalls(point.alpha), most_wanted(problem, point, columns, batch)
        if not fold.crossed(shortfalls).any() and not entering.any():
            return point
        fold, columns = fold.widened(shortfalls, guess), columns | entering


def optimal_vertex(problem: L1Problem, tol: float) -> L1Point:
    """Follow the central path until the face that it heads for gives a vertex; failing that, pivot."""
    if problem.steepest() <= problem.penalty:
        return problem.origin()
    near: list[Iterate] = []
    for point in iterates(problem):
        if point.progress > 1e-4:
            continue
        # A face is worth trying when it is square, as at a unique optimum, or has stopped changing.
        if point.face[0] == point.face[1] or (near and point.face == near[-1].face):
            vertex = _vertex_of_face(problem, point, tol)
            if vertex is not None:
                return vertex
        near.append(point)
    return simplex(problem, min(near or [point], key=problem.gap), tol)


def _vertex_of_face(problem: L1Problem, point: Iterate, tol: float) -> L1Point | None:
    shares = np.where(point.on_margin, point.shares, point.losing)
    vertex = basic_point(problem, np.flatnonzero(point.support), np.flatnonzero(point.on_margin), shares)
    pairs = [] if vertex is None else [vertex, L1Point(vertex.alpha, point.shares)]
    return next((pair for pair in pairs if problem.gap(pair) <= tol), None)


def rough_point(problem: L1Problem) -> L1Point:
    """A point that is good enough to choose working sets by."""
    point = problem.origin()
    if problem.steepest() > problem.penalty:
        for point in iterates(problem):
            if (point.progress < 1e-3 and problem.gap(point) < 0.1) or point.progress < 1e-5:
                break
    return point


def solve_on(problem: L1Problem, columns: Mask, solve: Callable[[L1Problem], L1Point]) -> L1Point:
    """Solve with α held at zero outside `columns`."""
    point = solve(problem.restricted(np.flatnonzero(columns)))
    alpha = np.zeros(problem.n_columns)
    alpha[columns] = point.alpha
    return L1Point(alpha, point.shares)


def most_wanted(problem: L1Problem, point: L1Point, columns: Mask, size: int) -> Mask:
    """Up to `size` columns outside `columns` that would lower the objective fastest."""
    excess = np.where(columns, 0.0, np.abs(problem.correlations(point.shares)) - problem.penalty)
    return smallest(-excess, size) & (excess > problem.rounding_error(point.shares))

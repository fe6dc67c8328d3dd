"""Simplex pivots that finish the landmark program when the optimal face is degenerate, or hidden by rounding.

A vertex is k columns and k rows on the margin. An edge frees one of those rows or adds a column, and a pivot
follows it past every kink for as long as the objective falls, as in Barrodale and Roberts's method.
"""

from dataclasses import dataclass, replace

import numpy as np

from sllc_core.arrays import Indices, Vector
from sllc_core.progress import checkpoint
from sllc_core.solvers.hinge_terms import smallest
from sllc_core.solvers.l1.interior_point import Iterate
from sllc_core.solvers.l1.problem import ROUNDING, L1Point, L1Problem
from sllc_core.solvers.l1.vertex import basic_point, independent_columns, reduce_support

PATIENCE = 50
"""How many pivots in a row may fail to lower the objective before rounding is taken to have won."""
LARGEST_EFFORT = 10**10
"""A ceiling on pivots × the size of the problem."""


@dataclass(frozen=True)
class Basis:
    rows: Indices
    columns: Indices


class Vertex:
    """The primal and dual values at a basis. The duals of its rows may lie outside their bounds."""

    def __init__(self, problem: L1Problem, basis: Basis) -> None:
        self.problem, self.basis = problem, basis
        rows, columns, terms = basis.rows, basis.columns, problem.terms
        self.block = problem.block(rows, columns)
        self.alpha = np.zeros(problem.n_columns)
        self.alpha[columns] = np.linalg.solve(self.block, terms.margins[rows])
        self.shortfalls = problem.shortfalls(self.alpha)
        self.shortfalls[rows] = 0.0
        self.objective = terms.loss(self.shortfalls) + problem.penalty * np.abs(self.alpha).sum()
        self.shares = (self.shortfalls > 0).astype(float)
        missing = problem.penalty * np.sign(self.alpha[columns]) - problem.correlations(self.shares)[columns]
        self.shares[rows] = np.linalg.solve(self.block.T, missing) / terms.caps[rows]

    def next_basis(self) -> Basis | None:
        """The better of freeing the worst row and adding the best column. None at the optimum."""
        moves = [move for move in (self._free_row(), self._add_column()) if move is not None]
        return max(moves, key=lambda move: move[0])[1] if moves else None

    def _free_row(self) -> tuple[float, Basis] | None:
        rows, columns = self.basis.rows, self.basis.columns
        shares = self.shares[rows]
        excess = np.maximum(-shares, shares - 1) * self.problem.terms.caps[rows]
        if excess.max(initial=0.0) <= 0:
            return None
        freed = int(np.argmax(excess))
        direction = np.zeros(len(self.alpha))
        direction[columns] = np.linalg.solve(
            self.block, -np.sign(shares[freed]) * np.eye(1, len(rows), freed)[0]
        )
        return self._follow(direction, excess[freed], Basis(np.delete(rows, freed), columns))

    def _add_column(self) -> tuple[float, Basis] | None:
        rows, columns, problem = self.basis.rows, self.basis.columns, self.problem
        correlations = problem.correlations(self.shares)
        correlations[columns] = 0.0
        added = np.argmax(np.abs(correlations), keepdims=True)
        excess = abs(correlations[added[0]]) - problem.penalty
        if excess <= 1e-11 * problem.penalty + problem.rounding_error(self.shares) / 16:
            return None
        direction = np.zeros(len(self.alpha))
        direction[added] = np.sign(correlations[added])
        direction[columns] = -np.linalg.solve(self.block, problem.block(rows, added) @ direction[added])
        return self._follow(direction, excess, Basis(rows, np.r_[columns, added]))

    def _follow(self, direction: Vector, descent: float, edge: Basis) -> tuple[float, Basis] | None:
        """The fall in the objective along an edge, and the basis at its lowest point."""
        problem, columns = self.problem, self.basis.columns
        rates = np.r_[problem.scores(direction), -direction[columns]]
        times = np.r_[self.shortfalls, self.alpha[columns]] / np.where(rates == 0, np.inf, rates)
        bends = np.abs(rates) * np.r_[problem.terms.caps, np.full(len(columns), 2 * problem.penalty)]
        ahead = np.flatnonzero((times > 0) & (bends > 1e-13 * bends.max()))
        if len(ahead) == 0:
            return None
        ahead = ahead[np.argsort(times[ahead])]
        passed = ahead[: np.searchsorted(np.cumsum(bends[ahead]), descent * (1 - 1e-9)) + 1]
        kink = passed[-1]
        fall = descent * times[kink] - bends[passed] @ (times[kink] - times[passed])
        if kink < len(problem.terms):
            return fall, Basis(np.r_[edge.rows, kink], edge.columns)
        return fall, Basis(edge.rows, np.delete(edge.columns, kink - len(problem.terms)))


def simplex(problem: L1Problem, start: Iterate, tol: float) -> L1Point:
    """Pivot from a vertex near `start` to the optimum, or as near to it as rounding allows."""
    basis = _nearest_basis(problem, start)
    sizes = np.abs(problem.block(basis.rows, basis.columns)) @ np.abs(start.alpha[basis.columns])
    # Margins that differ by a little more than rounding leave no ties, and so no pivots of length zero.
    spread = min(max(10 * ROUNDING * sizes.max(initial=0.0), 1e-10), 1e-6)
    margins = 1 + spread * np.random.default_rng(0).random(len(problem.terms))
    shaken = replace(problem, terms=replace(problem.terms, margins=margins))
    best = _descend(shaken, basis)
    rough = L1Point(best.alpha, best.shares.clip(0, 1))
    exact = basic_point(problem, best.basis.columns, best.basis.rows, rough.shares) or rough
    pairs = [exact, L1Point(exact.alpha, rough.shares), L1Point(exact.alpha, start.shares), rough]
    return min(pairs, key=lambda pair: max(problem.gap(pair), tol))


def _descend(problem: L1Problem, basis: Basis | None) -> Vertex:
    nothing = np.zeros(0, dtype=np.intp)
    best = Vertex(problem, Basis(nothing, nothing))
    count, rank = problem.terms.rows.shape
    pivots_left = min(200 + 50 * rank, LARGEST_EFFORT // (rank * (count + problem.n_columns + rank**2 // 50)))
    last, failures = np.inf, 0
    while basis is not None and failures < PATIENCE and pivots_left >= 0:
        checkpoint()
        try:
            vertex = Vertex(problem, basis)
        except np.linalg.LinAlgError:
            break
        if vertex.objective <= min(last, best.objective) * (1 + 1e-8):  # a near tie goes to the later
            best = vertex
        failures = 0 if vertex.objective < last else failures + 1
        basis, last, pivots_left = vertex.next_basis(), min(last, vertex.objective), pivots_left - 1
    return best


def _nearest_basis(problem: L1Problem, start: Iterate) -> Basis:
    columns = np.flatnonzero(reduce_support(problem, start.alpha * start.support))
    wanted = min(max(start.face[0], 1), 20 * problem.terms.rows.shape[1])
    rows = np.flatnonzero(smallest(np.abs(problem.shortfalls(start.alpha)), wanted))
    block = problem.block(rows, columns)
    across = independent_columns(block)
    down = independent_columns(block[:, across].T)
    size = min(len(across), len(down))
    return Basis(rows[down[:size]], columns[across[:size]])

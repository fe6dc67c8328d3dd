"""The landmark program when the factors are too wide for an r × r system: column generation."""

from functools import partial

import numpy as np

from sllc_core.progress import portion
from sllc_core.solvers.hinge_terms import smallest
from sllc_core.solvers.l1.problem import L1Point, L1Problem
from sllc_core.solvers.l1.search import entering_columns, rough_point, solve_narrow, solve_on

FIRST_COLUMNS = 100
LARGEST_ROUND = 1.2e10
"""The most rows × columns² that one round may have: the multiplications in each of its Newton steps."""
FULL_ROUNDS = 3
"""The rounds, in all, may cost as much as this many of the largest."""


def solve_wide(problem: L1Problem, tol: float) -> tuple[L1Point, int | None]:
    """A vertex, and the number of candidates it was chosen from when others would have improved it."""
    count = len(problem.terms)
    limit = max(int(np.sqrt(LARGEST_ROUND / count)), FIRST_COLUMNS)
    budget = FULL_ROUNDS * limit**2
    point = problem.origin()
    columns = entering_columns(problem, point, np.zeros(problem.n_columns, dtype=bool), FIRST_COLUMNS)
    exact, done = False, 0.0
    while True:
        size = int(columns.sum())
        budget -= size**2
        exact = exact or budget <= 0
        with portion(done, done := max(done, min(1 - budget / (FULL_ROUNDS * limit**2), 0.95))):
            point = solve_on(problem, columns, partial(solve_narrow, tol=tol) if exact else rough_point)
        entering = entering_columns(problem, point, columns, min(size, limit // 2))
        wanted = int(entering.sum())
        if exact and (wanted == 0 or problem.gap(point) <= tol):
            return point, None
        if budget <= 0:
            return point, size
        if size + wanted > limit:  # make room by dropping the columns that carry least
            columns = smallest(-np.abs(point.alpha), limit - min(wanted, limit // 3)) & columns
            entering &= entering_columns(problem, point, columns, limit - int(columns.sum()))
        columns, exact = columns | entering, wanted <= size // 20

"""The SVM by an interior-point method: slower than Newton's, but indifferent to the cost and to scaling."""

import numpy as np
from scipy import linalg

from sllc_core.arrays import Vector, dense
from sllc_core.solvers.hinge_terms import HingeTerms
from sllc_core.solvers.mehrotra import Step, mehrotra_step
from sllc_core.solvers.normal_equations import cholesky_solver, weighted_gram
from sllc_core.solvers.svm.solution import HingeSolution, better, certify, overshoot

MAX_STEPS = 200
PATIENCE = 8


def interior_point(terms: HingeTerms, tol: float) -> HingeSolution:
    """Solve, and give the best iterate. Each step factors a system whose side is the smaller of N and d."""
    count, width = terms.rows.shape
    if width > count:
        basis, triangle = linalg.qr(dense(terms.rows).T, mode="economic")
        small = interior_point(HingeTerms(triangle.T, terms.margins, terms.caps), tol)
        return certify(terms, basis @ small.weights, small.shares)
    aimed = HingeTerms(terms.rows, terms.margins + overshoot(terms, tol), terms.caps)
    weights = np.zeros(width)
    dual = np.tile(terms.caps / 2, 2)  # a, then cap − a
    primal = np.maximum(np.r_[-terms.margins, terms.margins], 0) + terms.margins.max()  # surplus, then loss
    best, stalled = certify(terms, weights, np.zeros(count)), 0
    for _ in range(MAX_STEPS):
        step = _step(aimed, weights, dual, primal)
        weights, dual, primal = weights + step.free, dual + step.dual, primal + step.primal
        if not np.isfinite(dual @ primal):
            break
        best = better(best, certify(terms, weights, np.minimum(dual[:count] / terms.caps, 1.0)))
        stalled += dual @ primal < 1e-3 * tol * best.objective
        if best.gap <= tol or stalled > PATIENCE:
            break
    return best


def _step(terms: HingeTerms, weights: Vector, dual: Vector, primal: Vector) -> Step:
    rows, count = terms.rows, len(terms)
    stiffness = 1 / (primal / dual).reshape(2, -1).sum(axis=0)
    solve_system = cholesky_solver(weighted_gram(rows, stiffness), 1.0)
    shortfalls = terms.shortfalls(weights)

    def solve(target: Vector) -> tuple[Vector, Vector]:
        change, move = stiffness * (shortfalls + target[:count] - target[count:]), np.zeros(len(weights))
        for _ in range(2):  # the second pass removes the rounding error of the first
            correction = solve_system((dual[:count] + change) @ rows - weights - move)
            change, move = change - stiffness * (rows @ correction), move + correction
        return np.concatenate([change, -change]), move

    return mehrotra_step(dual, primal, solve, same_length=True)

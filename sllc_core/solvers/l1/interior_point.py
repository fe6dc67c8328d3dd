"""An interior-point method for a dense landmark program. It finds the optimal face, not yet a vertex.

The two long vectors pair each constraint with its multiplier:

dual      a         cap − a    λ − Kᵀa    λ + Kᵀa
primal    surplus   loss       α⁺         α⁻
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack

from sllc_core.arrays import Matrix, Vector, in_chunks
from sllc_core.solvers.hinge_terms import Mask
from sllc_core.solvers.l1.problem import L1Point, L1Problem
from sllc_core.solvers.mehrotra import Step, mehrotra_step
from sllc_core.solvers.normal_equations import BLOCK_ROWS, cholesky_factor, cholesky_solver, weighted_gram

MAX_STEPS = 150
PATIENCE = 4


@dataclass(frozen=True)
class Iterate(L1Point):
    """A point, with a guess at the face that the method is heading for."""

    progress: float
    """Complementarity as a share of the objective: what the gap would be without rounding or residuals."""
    support: Mask
    on_margin: Mask
    losing: Mask

    @property
    def face(self) -> tuple[int, int]:
        """How many rows are on the margin, and how many columns in the support."""
        return int(np.count_nonzero(self.on_margin)), int(np.count_nonzero(self.support))


def iterates(problem: L1Problem) -> Iterator[Iterate]:
    """Yield the interior-point iterates, until rounding stops the progress."""
    problem = _well_posed(problem)
    count, caps = len(problem.terms), problem.terms.caps
    dual, primal = _starting_point(problem)
    least, stalled = np.inf, 0
    for _ in range(MAX_STEPS):
        step = _step(problem, dual, primal)
        # In each pair, the member that falls by the smaller proportion is the one that will stay positive.
        stays = step.primal / primal > step.dual / dual
        dual, primal = dual + step.dual, primal + step.primal
        plus, minus = primal[2 * count :].reshape(2, -1)
        progress = dual @ primal / (caps @ primal[count : 2 * count] + problem.penalty * (plus + minus).sum())
        stalled = stalled + 1 if progress > 0.9 * least and least < 1e-4 else 0
        least = min(least, progress)
        if not np.isfinite(progress):
            return
        yield Iterate(
            alpha=plus - minus,
            shares=np.minimum(dual[:count] / caps, 1.0),
            progress=progress,
            support=np.logical_or(*stays[2 * count :].reshape(2, -1)),
            on_margin=~(stays[:count] | stays[count : 2 * count]),
            losing=stays[count : 2 * count],
        )
        if progress < 1e-12 or stalled >= PATIENCE:
            return


def _well_posed(problem: L1Problem) -> L1Problem:
    """The same K with orthonormal columns in L, and a λ large enough for the dual to have an interior."""
    penalty = max(problem.penalty, 100 * problem.rounding_error(problem.origin().shares), 1e-300)
    if problem.landmarks is None:
        return replace(problem, penalty=penalty)
    gram = weighted_gram(problem.landmarks, np.ones(problem.n_columns))
    lengths = np.sqrt(gram.diagonal())
    inverses = 1 / np.where(lengths > 0, lengths, 1.0)
    values, vectors = np.linalg.eigh(inverses[:, None] * gram * inverses)
    # Largest first, so that Cholesky does not spread the rounding of the large directions over the small.
    kept = np.flatnonzero(values > 1e-14 * values[-1])[::-1]
    roots, vectors = np.sqrt(values[kept]), vectors[:, kept]
    queries = _product(problem.terms.rows, lengths[:, None] * vectors * roots)
    landmarks = _product(problem.landmarks, inverses[:, None] * vectors / roots)
    return L1Problem(replace(problem.terms, rows=queries), landmarks, penalty)


def _product(rows: Matrix, right: Matrix) -> Matrix:
    return in_chunks(lambda part: part @ right, rows, right.shape[1], BLOCK_ROWS)


def _starting_point(problem: L1Problem) -> tuple[Vector, Vector]:
    halves = problem.terms.caps / 2
    slack = problem.penalty + 0.002 * problem.max_penalty()
    slacks = np.full(2 * problem.n_columns, slack)
    primal = np.concatenate([np.ones(len(halves)), np.full(len(halves), 2.0), halves.mean() / slacks])
    return np.concatenate([halves, halves, slacks]), primal


def _step(problem: L1Problem, dual: Vector, primal: Vector) -> Step:
    terms, count = problem.terms, len(problem.terms)
    ratios = primal / dual
    stiffness = 1 / (ratios[:count] + ratios[count : 2 * count])
    ratio_plus, ratio_minus = ratios[2 * count :].reshape(2, -1)
    plus, minus = primal[2 * count :].reshape(2, -1)
    alpha, correlations = plus - minus, problem.correlations(dual[:count] / terms.caps)
    residual_plus, residual_minus = problem.penalty - dual[2 * count :].reshape(2, -1)
    residual_plus, residual_minus = residual_plus - correlations, residual_minus + correlations
    drift = ratio_minus * residual_minus - ratio_plus * residual_plus - alpha
    shortfalls = problem.shortfalls(alpha)
    solve_system = _system_solver(problem, stiffness, ratio_plus + ratio_minus)

    def solve(target: Vector) -> tuple[Vector, Vector]:
        wanted = shortfalls + target[:count] - target[count : 2 * count]
        target_plus, target_minus = target[2 * count :].reshape(2, -1)
        move, shift = solve_system((stiffness * wanted) @ terms.rows, drift + target_plus - target_minus)
        change = stiffness * (wanted - terms.rows @ move)
        return np.concatenate([change, -change, residual_plus - shift, residual_minus + shift]), move

    # The wider the factors, the less a solve costs beside forming the system.
    corrections = min(terms.rows.shape[1] // 25, 4)
    return mehrotra_step(dual, primal, solve, same_length=False, corrections=corrections)


def _system_solver(
    problem: L1Problem, stiffness: Vector, column_weights: Vector
) -> Callable[[Vector, Vector], tuple[Vector, Vector]]:
    """Solves FᵀWF·move + g = pull and move = Lᵀ(drift + D·Lg), for move and Lg, through r × r systems."""
    gram, landmarks = weighted_gram(problem.terms.rows, stiffness), problem.landmarks
    if landmarks is None:
        solve_plain = cholesky_solver(gram, 1 / column_weights)

        def plain(pull: Vector, drift: Vector) -> tuple[Vector, Vector]:
            move = solve_plain(pull + drift / column_weights)
            return move, (move - drift) / column_weights

        return plain
    # Near a vertex FᵀWF is large just where (LᵀDL)⁻¹ is small, so their sum stays well conditioned.
    root = cholesky_factor(weighted_gram(landmarks, column_weights), 0.0)
    inverse_root = lapack.dtrtri(root, lower=True)[0]
    solve_sum = cholesky_solver(gram + inverse_root.T @ inverse_root, 0.0)

    def factored(pull: Vector, drift: Vector) -> tuple[Vector, Vector]:
        move, pushed = np.zeros(len(pull)), -lapack.dpotrs(root, drift @ landmarks, lower=True)[0]
        for _ in range(2):  # the second pass removes the rounding error of the first
            correction = solve_sum(pull - pushed - gram @ move)
            move, pushed = move + correction, pushed + lapack.dpotrs(root, correction, lower=True)[0]
        return move, landmarks @ pushed

    return factored

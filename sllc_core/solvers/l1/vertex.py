"""From a face of the landmark program to a vertex, where α is zero outside a basis and exact within it."""

import numpy as np
from scipy import linalg, optimize, sparse

from sllc_core.arrays import Indices, Matrix, Vector
from sllc_core.progress import checkpoint
from sllc_core.solvers.l1.problem import ROUNDING, L1Point, L1Problem


def independent_columns(block: Matrix) -> Indices:
    """The positions of a largest set of columns that are independent, whatever their lengths."""
    if block.size == 0:
        return np.zeros(0, dtype=np.intp)
    while len(block) > (
        step := 4 * block.shape[1] + 1000
    ):  # pivoting is slow, and R has the same dependences
        checkpoint()
        block = np.vstack(
            [np.linalg.qr(block[at : at + step], mode="r") for at in range(0, len(block), step)]
        )
    checkpoint()
    lengths = np.maximum(np.linalg.norm(block, axis=0), np.finfo(float).tiny)
    triangle, order = linalg.qr(block / lengths, mode="r", pivoting=True, check_finite=False)
    return np.sort(order[: np.count_nonzero(np.abs(np.diag(triangle)) > 1e-12)]).astype(np.intp)


def reduce_support(problem: L1Problem, alpha: Vector) -> Vector:
    """An α with the same Lᵀα and signs, on independent columns. On an optimal face it costs the same.

    Each round deals the columns into 2r groups, of which non-negative least squares keeps at most r.
    """
    if problem.landmarks is None:
        return alpha
    alpha, n_groups = alpha.copy(), 2 * problem.landmarks.shape[1]
    while len(support := np.flatnonzero(alpha)):
        checkpoint()
        groups = np.arange(len(support)) % n_groups
        dealt = sparse.csr_array((alpha[support], (groups, support)), shape=(groups.max() + 1, len(alpha)))
        sums = dealt @ problem.landmarks
        try:
            alpha[support] *= optimize.nnls(sums.T, sums.sum(axis=0))[0][groups]
        except RuntimeError:  # rounding made it cycle, and pivots can do the rest
            break
        if len(support) <= n_groups:
            break
    return alpha


def basic_point(problem: L1Problem, support: Indices, on_margin: Indices, shares: Vector) -> L1Point | None:
    """The vertex, if any, that puts the given rows on the margin with independent columns of `support`.

    The shares of those rows are corrected to match. Only the gap can tell whether the vertex is optimal.
    """
    block = problem.block(on_margin, support)
    independent = independent_columns(block)
    if len(independent) == 0:
        return None
    support, block = support[independent], block[:, independent]
    checkpoint()
    basis, triangle = linalg.qr(block, mode="economic", check_finite=False)
    values = np.zeros(len(support))
    for _ in range(2):  # the second pass removes the rounding error of the first
        values += linalg.solve_triangular(triangle, (1 - block @ values) @ basis, check_finite=False)
    noise = ROUNDING * (np.abs(block) @ np.abs(values)).max()
    if np.abs(1 - block @ values).max() > 100 * noise:
        return None
    idle = np.abs(values) * np.abs(block).max(axis=0) < 1e-9
    if idle.any() and (smaller := basic_point(problem, support[~idle], on_margin, shares)):
        return smaller  # the basis was degenerate: fewer columns put the same rows on the margin
    alpha, shares = np.zeros(problem.n_columns), shares.copy()
    alpha[support] = values
    missing = problem.penalty * np.sign(values) - problem.correlations(shares)[support]
    correction = basis @ linalg.solve_triangular(triangle, missing, trans="T", check_finite=False)
    shares[on_margin] += correction / problem.terms.caps[on_margin]
    return L1Point(_clear_of_rounding(problem, alpha, noise), shares.clip(0, 1))


def _clear_of_rounding(problem: L1Problem, alpha: Vector, noise: float) -> Vector:
    """Stretch α in its last digits, so that rounding leaves no loss on the rows at the margin."""
    shortfalls = problem.shortfalls(alpha)
    return alpha * (1 + noise + shortfalls.max(where=shortfalls < 1e-9, initial=0.0))

"""The symmetric linear systems behind each Newton step."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.linalg import LinearOperator, cg

from sllc_core.arrays import Matrix, Rows, Vector, dense, scale_rows, squared_norms
from sllc_core.progress import checkpoint

LARGEST_FACTORED = 2000
"""The side of the largest system that is formed and factored."""
BLOCK_ROWS = 4096
HEAVY_COLUMNS = 200


def weighted_gram(rows: Rows, weights: Vector) -> Matrix:
    """ZᵀWZ, a block of rows at a time so that the scaled copy stays small."""
    roots = np.sqrt(weights)
    block = scale_rows(rows[:BLOCK_ROWS], roots[:BLOCK_ROWS])
    gram = dense(block.T @ block)
    for start in range(BLOCK_ROWS, len(roots), BLOCK_ROWS):
        checkpoint()
        block = scale_rows(rows[start : start + BLOCK_ROWS], roots[start : start + BLOCK_ROWS])
        gram += dense(block.T @ block)
    return gram


def cholesky_factor(system: Matrix, diagonal: Vector | float) -> Matrix:
    """The lower factor of `system` + diag(`diagonal`). Overwrites the diagonal of `system`.

    Where rounding has made the sum indefinite, the diagonal grows until it is not. That bends a step a
    little, and never the answer, which is judged by its gap.
    """
    entries = np.einsum("ii->i", system)
    entries += diagonal
    for boost in (1e-15, 1e-13, 1e-10, 1e-6, 1.0):
        factor, failed = lapack.dpotrf(system.T, lower=True)
        if not failed:
            break
        entries *= 1 + boost
    return factor


def cholesky_solver(system: Matrix, diagonal: Vector | float) -> Callable[[Vector], Vector]:
    factor = cholesky_factor(system, diagonal)
    return lambda vector: lapack.dpotrs(factor, vector, lower=True)[0]


class RidgeSolver:
    """Solves (I + ZᵀWZ) x = b on the shorter side of Z, or by conjugate gradients when both are long."""

    def __init__(self) -> None:
        self.products_left = 1e10
        """The multiplications that conjugate gradients may still spend, over all calls."""

    def solve(self, rows: Rows, weights: Vector, vector: Vector) -> Vector:
        count, width = rows.shape
        if count == 0:
            return vector
        if min(count, width) > LARGEST_FACTORED:
            return self._iterate(rows, weights, vector)
        if count >= width:
            return cholesky_solver(weighted_gram(rows, weights), 1.0)(vector)
        return vector - cholesky_solver(dense(rows @ rows.T), 1 / weights)(rows @ vector) @ rows

    def _iterate(self, rows: Rows, weights: Vector, vector: Vector) -> Vector:
        rows = scale_rows(rows, np.sqrt(weights))
        image, column_norms = rows @ vector, squared_norms(rows.T)
        # A tenth of a lower bound on the answer's length in the system's own norm.
        tolerance = 0.1 * (vector @ vector) / np.sqrt(vector @ vector + image @ image)
        if rows.shape[0] >= np.count_nonzero(column_norms):
            return self._conjugate_gradients(rows.T, vector, lambda x: x / (1 + column_norms), tolerance)
        preconditioner = _heavy_column_solver(rows, column_norms)
        return vector - self._conjugate_gradients(rows, image, preconditioner, tolerance) @ rows

    def _conjugate_gradients(
        self, factor: Rows, vector: Vector, preconditioner: Callable[[Vector], Vector], tolerance: float
    ) -> Vector:
        """Solves (I + BBᵀ) x = `vector` for B = `factor`."""
        transposed, shape = factor.T, (len(vector), len(vector))
        products = (factor.nnz if sparse.issparse(factor) else factor.size / 4) + sum(factor.shape)

        def multiply(x: Vector) -> Vector:
            checkpoint()
            self.products_left -= products
            return x + factor @ (transposed @ x)

        system, inverse = (
            LinearOperator(shape, action, dtype=np.float64) for action in (multiply, preconditioner)
        )
        return cg(system, vector, rtol=1e-13, atol=tolerance, maxiter=500, M=inverse)[0]


def _heavy_column_solver(rows: Rows, column_norms: Vector) -> Callable[[Vector], Vector]:
    """Nearly inverts I + ZZᵀ: in full for the heaviest columns, such as common words; else its diagonal."""
    heavy = rows[:, np.sort(np.argpartition(-column_norms, HEAVY_COLUMNS)[:HEAVY_COLUMNS])]
    transposed, norms = heavy.T, squared_norms(rows)
    diagonal = 1 + np.maximum(norms - squared_norms(heavy), 1e-3 * norms)
    solve_heavy = cholesky_solver(weighted_gram(heavy, 1 / diagonal), 1.0)
    return lambda x: (x - heavy @ solve_heavy(transposed @ (x / diagonal))) / diagonal

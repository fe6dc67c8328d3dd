"""What a similarity is to the rest of the project, and the matrix A kept as factors."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from sllc_core.arrays import Indices, Labels, Matrix, Rows, Vector, append_columns, dense


class Similarity:
    """A similarity of low rank: K(X, Z) = query_factor(X) @ landmark_factor(Z).T.

    The classifiers and the maps use nothing else, so no N × N matrix is ever needed.
    """

    bounded: ClassVar[bool] = False
    """True when K already lies in [−1, 1] on the training rows; otherwise the classifier rescales it."""

    def fit(self, X: Rows, y: Labels) -> Self:
        raise NotImplementedError

    def query_factor(self, X: Rows) -> Rows:
        raise NotImplementedError

    def landmark_factor(self, Z: Rows) -> Rows:
        raise NotImplementedError

    def similarity(self, X: Rows, Z: Rows) -> Matrix:
        """K(x, z) for every row x of X and every row z of Z."""
        return dense(self.query_factor(X) @ self.landmark_factor(Z).T)


@dataclass(frozen=True)
class FactoredMatrix:
    """A = left @ right.T, plus I when `identity` is set. The columns of `right` are orthonormal.

    Both factors are d × k with k = 1 or 2, so a matrix on 100,000 features takes a few megabytes.
    """

    left: Matrix
    right: Matrix
    identity: bool = False

    @property
    def size(self) -> int:
        return len(self.left)

    def block(self, rows: Indices, columns: Indices) -> Matrix:
        values = self.left[rows] @ self.right[columns].T
        return values + (rows[:, None] == columns) if self.identity else values

    def toarray(self) -> Matrix:
        every = np.arange(self.size)
        return self.block(every, every)

    def times(self, vector: Vector) -> Vector:
        """A @ vector."""
        product = self.left @ (self.right.T @ vector)
        return product + vector if self.identity else product

    def norm(self) -> float:
        """The Frobenius norm."""
        squared = np.sum(self.left**2)
        if self.identity:
            squared += self.size + 2 * np.sum(self.left * self.right)
        return float(np.sqrt(max(squared, 0.0)))

    def rank(self) -> int:
        if not self.identity:
            return int(np.linalg.matrix_rank(self.left))
        # I + UVᵀ loses exactly the rank that the small matrix I + VᵀU loses.
        small = np.eye(self.left.shape[1]) + self.right.T @ self.left
        return self.size - len(small) + int(np.linalg.matrix_rank(small, tol=1e-12))

    def query_factor(self, X: Rows, *, keep_sparse: bool = False) -> Rows:
        """F in XAZᵀ = F Lᵀ. With `keep_sparse`, I + UVᵀ is split as [X, XU][Z, ZV]ᵀ instead of (XA)Zᵀ."""
        learned = X @ self.left
        if not self.identity:
            return learned
        return append_columns(X, learned) if keep_sparse else dense(X) + learned @ self.right.T

    def through_queries(self, weights: Matrix) -> Matrix:
        """W with X @ W = `query_factor(X)` @ weights, in either of its forms."""
        if not self.identity:
            return self.left @ weights
        plain, learned = weights[: self.size], weights[self.size :]
        return plain + self.left @ (learned if len(learned) else self.right.T @ plain)

    def landmark_factor(self, Z: Rows, *, keep_sparse: bool = False) -> Rows:
        """L in XAZᵀ = F Lᵀ."""
        if not self.identity:
            return Z @ self.right
        return append_columns(Z, Z @ self.right) if keep_sparse else dense(Z)

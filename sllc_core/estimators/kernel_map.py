"""The embedding's second step: kernel PCA, held as plain arrays so that it can be saved."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import linalg

from sllc_core.arrays import CHUNK_CELLS, Matrix, Rows, Vector, dense, in_chunks, squared_norms
from sllc_core.errors import DataError

_NULL_EIGENVALUE = 1e-11
"""Components below this share of the largest eigenvalue are rounding noise."""


def default_components(n_features: int) -> int:
    """Count the paper's components: 3d, or 4d when d < 8. Capped, since time grows with their square."""
    return min((4 if n_features < 8 else 3) * n_features, 300)


def mean_distance(rows: Rows) -> float:
    """The mean distance between two different rows, which is the paper's σ. It is 1 if all rows are equal."""
    pairs = max(rows.shape[0] * (rows.shape[0] - 1), 1)
    return float(np.sqrt(squared_distances(rows, rows)).sum() / pairs) or 1.0


def squared_distances(X: Rows, Z: Rows) -> Matrix:
    values = dense(X @ (-2 * Z.T))
    values += squared_norms(X)[:, None]
    values += squared_norms(Z)
    return np.maximum(values, 0, out=values)


@dataclass(frozen=True)
class Kernel:
    """`gaussian` is exp(−‖x − z‖² / 2σ²), and `polynomial` is (1 + x·z / σ²) to the power `degree`."""

    name: str
    sigma: float
    degree: int = 3

    def __call__(self, X: Rows, Z: Rows) -> Matrix:
        if self.name == "polynomial":
            return (1 + dense(X @ Z.T) / self.sigma**2) ** self.degree
        values = squared_distances(X, Z)
        values *= -0.5 / self.sigma**2
        return np.exp(values, out=values)


@dataclass(frozen=True)
class KernelMap:
    """x ↦ k(x, basis) @ projection − shift: the leading kernel principal components of the basis rows."""

    kernel: Kernel
    basis: Rows
    projection: Matrix
    shift: Vector
    learned: bool = False
    """The basis holds prototypes instead of training rows, and each coordinate stands for one of them."""
    of_rows: bool = True
    """The basis gives training rows away, which the automatic recipe never lets it do."""

    @classmethod
    def fit(cls, basis: Rows, kernel: Kernel, n_components: int) -> Self:
        """Fit kernel PCA with up to `n_components`, less null ones. Equal rows give one of zeros."""
        with np.errstate(over="ignore", invalid="ignore"):
            gram = kernel(basis, basis)
        if not np.isfinite(gram).all():
            raise DataError("The kernel overflows on these values. Scale the features, or raise σ.")
        means = gram.mean(axis=0)
        noise = len(gram) * np.finfo(float).eps * np.abs(gram).max()
        values, vectors = _leading_eigenpairs(gram - means - means[:, None] + means.mean(), n_components)
        kept = values > max(_NULL_EIGENVALUE * values[0], 10 * noise)
        if not kept.any():
            return cls(kernel, basis, np.zeros((len(gram), 1)), np.zeros(1))
        vectors = vectors[:, kept]
        # An eigenvector's sign is arbitrary; fixing it makes A look the same on every machine.
        vectors *= np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])])
        # With columns that sum to zero, centring a new row's kernel values reduces to one shift.
        projection = np.ascontiguousarray((vectors - vectors.mean(axis=0)) / np.sqrt(values[kept]))
        return cls(kernel, basis, projection, means @ projection)

    def leading(self, count: int) -> Self:
        projection = np.ascontiguousarray(self.projection[:, :count])
        return replace(self, projection=projection, shift=self.shift[:count])

    def __call__(self, X: Rows) -> Matrix:
        def project(rows: Rows) -> Matrix:
            # NumPy is faster along the longer side, and prototypes are few.
            values = self.kernel(self.basis, rows).T if self.learned else self.kernel(rows, self.basis)
            points = values @ self.projection
            return np.subtract(points, self.shift, out=points)

        step = max(CHUNK_CELLS // self.basis.shape[0], X.shape[1] // 50)
        return in_chunks(project, X, len(self.shift), step)


def _leading_eigenpairs(symmetric: Matrix, count: int) -> tuple[Vector, Matrix]:
    size = len(symmetric)
    count = min(count, size)
    values, vectors = np.empty(0), np.empty((size, 0))
    if count < size / 5:
        values, vectors = linalg.eigh(symmetric, subset_by_index=(size - count, size - 1), check_finite=False)
    if len(values) < count:  # LAPACK's partial solver also comes back short on tightly clustered eigenvalues
        values, vectors = linalg.eigh(symmetric, driver="evd", check_finite=False)
    return values[::-1][:count], vectors[:, ::-1][:, :count]

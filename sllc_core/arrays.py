"""Array types, and the few operations that must treat dense and sparse rows alike."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sllc_core.errors import DataError
from sllc_core.progress import checkpoint

Vector: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Labels: TypeAlias = NDArray[Any]
Rows: TypeAlias = Any
"""One point a row: a dense `Matrix` or a SciPy CSR array."""
CHUNK_CELLS = 200_000
"""The cells in one chunk of rows: about as many as the processor's cache holds."""


def dense(rows: Rows) -> Matrix:
    return rows.toarray() if sparse.issparse(rows) else np.asarray(rows)


def squared_norms(rows: Rows) -> Vector:
    if sparse.issparse(rows):
        return np.asarray(rows.multiply(rows).sum(axis=1)).ravel()
    return np.einsum("ij,ij->i", rows, rows)


def row_norms(rows: Rows) -> Vector:
    return np.sqrt(squared_norms(rows))


def finite(rows: Rows) -> Rows:
    """Return the rows, or refuse them if their lengths overflow."""
    if not np.isfinite(squared_norms(rows)).all():
        raise DataError(
            "Some values are so large that they overflow. Scale the features, or remove those rows."
        )
    return rows


def scale_rows(rows: Rows, factors: Vector) -> Rows:
    """Multiply each row by its factor. Sparse rows stay sparse."""
    if sparse.issparse(rows):
        return sparse.csr_array(sparse.diags_array(factors) @ rows)
    return rows * factors[:, None]


def unit_rows(rows: Rows) -> Rows:
    """Scale each row to length 1. A zero row stays zero."""
    norms = row_norms(rows)
    return scale_rows(rows, 1.0 / np.where(norms > 0, norms, 1.0))


def append_columns(rows: Rows, columns: Matrix) -> Rows:
    if sparse.issparse(rows):
        return sparse.hstack([sparse.csr_array(rows), sparse.csr_array(columns)], format="csr")
    return np.hstack([rows, columns])


def stack_rows(parts: Sequence[Rows]) -> Rows:
    return sparse.csr_array(sparse.vstack(parts)) if sparse.issparse(parts[0]) else np.vstack(parts)


def in_chunks(transform: Callable[[Rows], Matrix], rows: Rows, width: int, step: int | None = None) -> Matrix:
    """Apply `transform`, which gives `width` columns, `step` rows at a time, with checkpoints between."""
    step = max(CHUNK_CELLS // width if step is None else step, 1)
    if 0 < rows.shape[0] <= step:  # on narrow rows, a copy costs as much as the work
        checkpoint()
        return np.ascontiguousarray(transform(rows))
    result = np.empty((rows.shape[0], width))
    for start in range(0, len(result), step):
        checkpoint()
        result[start : start + step] = transform(rows[start : start + step])
    return result


def rounded(value: float) -> float:
    """Round to three significant digits, so that a chosen setting can be read out and typed in."""
    return float(f"{value:.3g}")

"""The embedding's last step: add the constant coordinate, and bring every row into the unit ball."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from sllc_core.arrays import Rows, Vector, append_columns, dense, row_norms, scale_rows, squared_norms
from sllc_core.estimators.scaling import Scaling

NORMALIZATIONS = ("unit", "box", "global")


@dataclass(frozen=True)
class Ball:
    """x ↦ (x · factor, constant), divided by its own length or by `radius`, whichever is larger."""

    factor: Vector
    constant: float | None
    """Stands in for the intercept that the method lacks."""
    radius: float

    @classmethod
    def fit(cls, X: Rows, normalization: str, intercept: bool) -> Self:
        """`unit` gives every row length 1. `global` shrinks all rows alike, until the longest has length 1.

        `box` is `global` after giving every column the same largest magnitude.
        """
        factor = np.ones(X.shape[1])
        if normalization == "box":
            peak = dense(abs(X).max(axis=0)).ravel()
            factor = 1 / np.where(peak > 0, peak, 1.0)
            X = _scale_columns(X, factor)
        lengths = squared_norms(X)
        constant = (float(np.sqrt(lengths.mean())) / 2 or 1.0) if intercept else None
        radius = 0.0 if normalization == "unit" else float(np.sqrt(lengths.max() + (constant or 0.0) ** 2))
        return cls(factor, constant, radius)

    def __call__(self, X: Rows) -> Rows:
        X = _scale_columns(X, self.factor)
        if self.constant is not None:
            X = append_columns(X, np.full((X.shape[0], 1), self.constant))
        lengths = np.maximum(row_norms(X), self.radius)
        return scale_rows(X, 1 / np.where(lengths > 0, lengths, 1.0))


def _scale_columns(X: Rows, factor: Vector) -> Rows:
    return Scaling(np.zeros_like(factor), factor)(X) if sparse.issparse(X) else X * factor

"""The embedding's first step: put the features on one scale."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from sllc_core.arrays import Rows, Vector, dense

SCALINGS = ("standard", "range", "none")


def is_wide_and_sparse(X: Rows) -> bool:
    """Such as word counts."""
    return sparse.issparse(X) and X.shape[1] > 1000


@dataclass(frozen=True)
class Scaling:
    """x ↦ (x − offset) · factor. Sparse training rows get no offset, so that they stay sparse."""

    offset: Vector
    factor: Vector

    @classmethod
    def fit(cls, X: Rows, method: str) -> Self:
        """`standard` gives each feature mean 0 and variance 1, and `range` maps it onto [−1, 1].

        Wide sparse rows get `range` for both: unit variance would let the rarest features drown the rest.
        """
        zeros = np.zeros(X.shape[1])
        if method == "none":
            return cls(zeros, zeros + 1)
        # Dividing by the peak first keeps the variance finite for values such as 1e200.
        peak = dense(abs(X).max(axis=0)).ravel()
        peak[peak < np.finfo(float).tiny] = 1
        by_peak = cls(zeros, 1 / peak)
        if method == "standard" and not is_wide_and_sparse(X):
            scaler = StandardScaler(with_mean=not sparse.issparse(X)).fit(by_peak(X))
            return cls(zeros if sparse.issparse(X) else scaler.mean_ * peak, 1 / scaler.scale_ / peak)
        if sparse.issparse(X):
            return by_peak
        scaler = MinMaxScaler((-1, 1)).fit(by_peak(X))
        return cls((scaler.data_min_ + scaler.data_max_) / 2 * peak, scaler.scale_ / peak)

    def __call__(self, X: Rows) -> Rows:
        if sparse.issparse(X) and not self.offset.any():
            return sparse.csr_array(X @ sparse.diags_array(self.factor))
        return (dense(X) - self.offset) * self.factor

"""The embedding's first step: putting the features on one scale."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from sllc_core.arrays import Matrix, Rows, Vector, dense, in_chunks

SCALINGS = ("auto", "standard", "range", "none")
TAIL = 3.0
"""No scaled value gets further than this from its column's centre."""
_DECILES_APART = 2.563
"""A normal distribution's 10th and 90th percentiles, in standard deviations."""
_MOST_CELLS = 2_000_000


def is_wide_and_sparse(X: Rows) -> bool:
    """Whether the rows are sparse with over 1,000 features, as word counts are."""
    return sparse.issparse(X) and X.shape[1] > 1000


@dataclass(frozen=True)
class Scaling:
    """x ↦ (x − offset) · factor. Sparse training rows get no offset, so that they stay sparse."""

    offset: Vector
    factor: Vector
    limits: Matrix | None = None
    """Each feature's lowest training value, then its highest. Wide sparse data has none."""

    def __call__(self, X: Rows) -> Rows:
        if sparse.issparse(X) and not self.offset.any():
            return sparse.csr_array(X @ sparse.diags_array(self.factor))
        return (dense(X) - self.offset) * self.factor

    def undo(self, points: Rows) -> Rows:
        """Scaled points in the features' own units."""
        return Scaling(-self.offset * self.factor, 1 / np.where(self.factor, self.factor, 1))(points)

    @property
    def column_weights(self) -> Vector:
        return np.ones(len(self.factor))


@dataclass(frozen=True, kw_only=True)
class RobustScaling(Scaling):
    """Clips to the limits, scales, pulls in the tails by z / √(1 + (z/3)²), and weighs the columns.

    The tails are tamed as in RealMLP (Holzmüller, Grinsztajn and Steinwart, NeurIPS 2024).
    """

    limits: Matrix
    weights: Vector
    keeps_zeros: bool
    """What 0 would become is subtracted, so that sparse rows stay sparse. No distance changes."""

    @classmethod
    def fit(cls, X: Rows) -> Self:
        """Centre on the median and divide by the deciles' spread. A column of two values becomes 0 and 1."""
        low, high = limits = _limits(X)
        rows = dense(X[:: X.shape[0] // max(_MOST_CELLS // X.shape[1], 1000) + 1])
        first, median, last = np.percentile(rows, [10, 50, 90], axis=0)
        spread = (last - first) / _DECILES_APART
        is_binary = ((rows == low) | (rows == high)).all(axis=0)
        for column in np.flatnonzero(((first == low) | (last == high) | (spread == 0)) & ~is_binary):
            median[column], spread[column] = _ignoring_mode(rows[:, column], median[column], spread[column])
        spread = np.where(is_binary | (spread == 0), high - low, spread)
        factor = 1 / np.where(spread < np.finfo(float).tiny, 1, spread)
        offset, weights = np.where(is_binary, low, median), np.ones(len(factor))
        return cls(offset, factor, limits=limits, weights=weights, keeps_zeros=sparse.issparse(X))

    def __call__(self, X: Rows) -> Rows:
        if sparse.issparse(X) and self.keeps_zeros:
            values = self._soft_clip(X.data, X.indices) - self._shift[X.indices]
            return sparse.csr_array((values, X.indices.copy(), X.indptr.copy()), X.shape)
        return in_chunks(lambda rows: self._soft_clip(dense(rows), slice(None)) - self._shift, X, X.shape[1])

    def undo(self, points: Rows) -> Rows:
        clipped = ((dense(points) + self._shift) / self.weights / TAIL).clip(1e-9 - 1, 1 - 1e-9)
        rows = (TAIL * clipped / np.sqrt(1 - clipped**2) / self.factor + self.offset).clip(*self.limits)
        return sparse.csr_array(rows) if sparse.issparse(points) else rows

    @property
    def column_weights(self) -> Vector:
        return self.weights

    @property
    def _shift(self) -> Vector:
        return self._soft_clip(np.zeros(len(self.factor)), slice(None)) * self.keeps_zeros

    def _soft_clip(self, values: Matrix, columns: Any) -> Matrix:
        with np.errstate(over="ignore"):
            z = (values.clip(*self.limits[:, columns]) - self.offset[columns]) * self.factor[columns]
        z = z.clip(-1e9, 1e9)
        return z / np.sqrt(1 + (z / TAIL) ** 2) * self.weights[columns]


def _ignoring_mode(values: Vector, median: float, spread: float) -> tuple[float, float]:
    """The centre and spread of a column in which one value, such as 0 or −999, is very common."""
    first, middle, last = np.percentile(distinct := np.unique(values), [25, 50, 75])
    if spread == 0 and len(distinct) > 1:
        others = np.abs(values[values != median] - median)
        spread = float(np.median(others) * np.sqrt(len(others) / len(values)))
    return (middle, (last - first) / 1.35) if spread > 5 * (last - first) > 0 else (median, spread)


def fit_scaling(X: Rows, method: str) -> Scaling:
    """Fit a scaling: `auto` is robust, `standard` gives mean 0 and variance 1, and `range` [−1, 1].

    Wide sparse rows get `range` for all three: unit variance would let the rarest features drown the rest.
    """
    if is_wide_and_sparse(X):
        return _linear(X, "none" if method == "none" else "range")
    return RobustScaling.fit(X) if method == "auto" else replace(_linear(X, method), limits=_limits(X))


def _linear(X: Rows, method: str) -> Scaling:
    zeros = np.zeros(X.shape[1])
    if method == "none":
        return Scaling(zeros, zeros + 1)
    # Dividing by the peak first keeps the variance finite for values such as 1e200.
    peak = dense(abs(X).max(axis=0)).ravel()
    peak[peak < np.finfo(float).tiny] = 1
    by_peak = Scaling(zeros, 1 / peak)
    if method == "standard":
        scaler = StandardScaler(with_mean=not sparse.issparse(X)).fit(by_peak(X))
        return Scaling(zeros if sparse.issparse(X) else scaler.mean_ * peak, 1 / scaler.scale_ / peak)
    if sparse.issparse(X):
        return by_peak
    scaler = MinMaxScaler((-1, 1)).fit(by_peak(X))
    return Scaling((scaler.data_min_ + scaler.data_max_) / 2 * peak, scaler.scale_ / peak)


def _limits(X: Rows) -> Matrix:
    return np.array([dense(X.min(axis=0)).ravel(), dense(X.max(axis=0)).ravel()])

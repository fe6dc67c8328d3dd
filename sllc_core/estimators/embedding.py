"""From raw features to the points that a similarity sees: scaling → kernel PCA or prototypes → unit ball."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import TransformerMixin
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

from sllc_core.arrays import (
    Matrix,
    Rows,
    Vector,
    append_columns,
    dense,
    in_chunks,
    row_norms,
    scale_rows,
    squared_norms,
)
from sllc_core.errors import DataError, SettingsError
from sllc_core.estimators.checks import (
    ClassWeight,
    SparseInputEstimator,
    as_rows,
    check_choice,
    check_count,
    check_positive,
    query_rows,
    training_data,
)
from sllc_core.estimators.kernel_map import Kernel, KernelMap, default_components, mean_distance
from sllc_core.estimators.prototypes import learn_prototypes

KERNELS = ("auto", "gaussian", "polynomial", "none")
SCALINGS = ("standard", "range", "none")
NORMALIZATIONS = ("unit", "box", "global")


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
        if sparse.issparse(X):
            return self._place(X)
        return in_chunks(self._place, X, X.shape[1] + (self.constant is not None))

    def _place(self, X: Rows) -> Rows:
        X = _scale_columns(X, self.factor)
        if self.constant is not None:
            X = append_columns(X, np.full((X.shape[0], 1), self.constant))
        lengths = np.maximum(row_norms(X), self.radius)
        factors = 1 / np.where(lengths > 0, lengths, 1.0)
        return scale_rows(X, factors) if sparse.issparse(X) else np.multiply(X, factors[:, None], out=X)


def _scale_columns(X: Rows, factor: Vector) -> Rows:
    return Scaling(np.zeros_like(factor), factor)(X) if sparse.issparse(X) else X * factor


@dataclass(frozen=True)
class EmbeddingSteps:
    """A fitted embedding, as nothing but numbers."""

    scaling: Scaling
    kernel_map: KernelMap | None
    ball: Ball

    def __call__(self, X: Rows) -> Rows:
        with np.errstate(over="ignore", invalid="ignore"):
            X = self.scaling(X)
            return self.ball(_finite(self.kernel_map(X) if self.kernel_map else X))

    @property
    def prototypes(self) -> Matrix | None:
        """In the features' own units."""
        if not self.kernel_map or not self.kernel_map.learned:
            return None
        return dense(self.kernel_map.basis) / self.scaling.factor + self.scaling.offset


def _finite(X: Rows) -> Rows:
    if not np.isfinite(squared_norms(X)).all():
        raise DataError(
            "Some values are so large that they overflow. Scale the features, or remove those rows."
        )
    return X


def kernel_name(kernel: str | None, X: Rows) -> str:
    """The kernel that a value of the `kernel` parameter stands for on these rows."""
    if kernel == "auto":
        return "none" if is_wide_and_sparse(X) else "gaussian"
    return kernel or "none"


def check_prototypes(kernel: str | None, X: Rows) -> None:
    if is_wide_and_sparse(X):
        raise SettingsError(
            f"Prototypes are dense, so they do not suit sparse data of {X.shape[1]:,} features. "
            "Do without them, or keep at most 1,000 features."
        )
    if (name := kernel_name(kernel, X)) != "gaussian":
        raise SettingsError(
            f"Prototypes need the Gaussian kernel, but the kernel is “{name}”. Change it, or do without."
        )


def sample_basis(X: Rows, size: int, random_state: Any) -> Rows:
    """All the rows, or a seeded sample of `size` when there are more."""
    if X.shape[0] <= size:
        return X
    return X[np.sort(check_random_state(random_state).choice(X.shape[0], size, replace=False))]


class Embedding(TransformerMixin, SparseInputEstimator):
    """The transformer in front of every similarity. `SLLCClassifier` describes the parameters.

    The fitted steps are in `steps_`. Only prototypes use the labels and `class_weight`.
    """

    # For pickles from before these parameters.
    n_prototypes: int | None = None
    class_weight: ClassWeight = None

    def __init__(
        self,
        *,
        scaling: str = "standard",
        kernel: str | None = "auto",
        sigma: float | None = None,
        degree: int = 3,
        n_components: int | None = None,
        normalization: str = "unit",
        intercept: bool = True,
        max_basis: int = 1000,
        random_state: Any = None,
        n_prototypes: int | None = None,
        class_weight: ClassWeight = None,
    ) -> None:
        self.scaling = scaling
        self.kernel = kernel
        self.sigma = sigma
        self.degree = degree
        self.n_components = n_components
        self.normalization = normalization
        self.intercept = intercept
        self.max_basis = max_basis
        self.random_state = random_state
        self.n_prototypes = n_prototypes
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Rows:
        self._check_parameters()
        if self.n_prototypes is None:
            X = as_rows(validate_data(self, X, accept_sparse="csr", dtype=np.float64))
        elif y is None:
            raise DataError("Prototypes are learned from the labels, but y is None. Give the labels too.")
        else:
            X, y = training_data(self, X, y)
        scaling = Scaling.fit(X, self.scaling)
        X = _finite(scaling(X))
        kernel_map = self._fit_kernel_map(X, y)
        if kernel_map:
            X = _finite(kernel_map(X))
        self.steps_ = EmbeddingSteps(scaling, kernel_map, Ball.fit(X, self.normalization, self.intercept))
        return self.steps_.ball(X)

    def transform(self, X: Any) -> Rows:
        rows = query_rows(self, X)
        return self.steps_(rows)

    def most_components(self, X: Rows) -> int:
        """How many the kernel can give on these training rows. It is 0 with no kernel."""
        if self.n_prototypes:
            return min(self.n_prototypes, X.shape[0])
        if kernel_name(self.kernel, X) == "none":
            return 0
        return min(self.n_components or default_components(X.shape[1]), self.max_basis, X.shape[0])

    def _fit_kernel_map(self, X: Rows, y: Any) -> KernelMap | None:
        if self.n_prototypes:
            check_prototypes(self.kernel, X)
            return learn_prototypes(X, y, self.n_prototypes, self.sigma, self.class_weight, self.random_state)
        name = kernel_name(self.kernel, X)
        if name == "none":
            return None
        basis = sample_basis(X, self.max_basis, self.random_state)
        kernel = Kernel(name, float(self.sigma or mean_distance(basis)), int(self.degree))
        return KernelMap.fit(basis, kernel, self.most_components(X))

    def _check_parameters(self) -> None:
        check_choice("scaling", self.scaling, SCALINGS)
        check_choice("kernel", self.kernel or "none", KERNELS)
        check_choice("normalization", self.normalization, NORMALIZATIONS)
        check_count("degree", self.degree)
        check_count("max_basis", self.max_basis)
        if self.sigma is not None:
            check_positive("sigma", self.sigma)
        if self.n_components is not None:
            check_count("n_components", self.n_components)
        if self.n_prototypes is not None:
            check_count("n_prototypes", self.n_prototypes)

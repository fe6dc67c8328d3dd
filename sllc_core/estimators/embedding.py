"""From raw features to the points that a similarity sees: scaling → kernel PCA → unit ball."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import validate_data

from sllc_core.arrays import Rows, squared_norms
from sllc_core.errors import DataError
from sllc_core.estimators.ball import NORMALIZATIONS, Ball
from sllc_core.estimators.checks import as_rows, check_choice, check_count, check_positive, query_rows
from sllc_core.estimators.kernel_map import Kernel, KernelMap, default_components, mean_distance
from sllc_core.estimators.scaling import SCALINGS, Scaling, is_wide_and_sparse

KERNELS = ("auto", "gaussian", "polynomial", "none")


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


def sample_basis(X: Rows, size: int, random_state: Any) -> Rows:
    """All the rows, or a seeded sample of `size` when there are more."""
    if X.shape[0] <= size:
        return X
    return X[np.sort(check_random_state(random_state).choice(X.shape[0], size, replace=False))]


class Embedding(TransformerMixin, BaseEstimator):
    """The transformer in front of every similarity. `SLLCClassifier` describes the parameters.

    The fitted steps are in `steps_`.
    """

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

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Rows:
        self._check_parameters()
        X = as_rows(validate_data(self, X, accept_sparse="csr", dtype=np.float64))
        scaling = Scaling.fit(X, self.scaling)
        X = _finite(scaling(X))
        kernel_map = self._fit_kernel_map(X)
        if kernel_map:
            X = _finite(kernel_map(X))
        self.steps_ = EmbeddingSteps(scaling, kernel_map, Ball.fit(X, self.normalization, self.intercept))
        return self.steps_.ball(X)

    def transform(self, X: Any) -> Rows:
        rows = query_rows(self, X)
        return self.steps_(rows)

    def _fit_kernel_map(self, X: Rows) -> KernelMap | None:
        name = kernel_name(self.kernel, X)
        if name == "none":
            return None
        basis = sample_basis(X, self.max_basis, self.random_state)
        kernel = Kernel(name, float(self.sigma or mean_distance(basis)), int(self.degree))
        return KernelMap.fit(basis, kernel, self.n_components or default_components(X.shape[1]))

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

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

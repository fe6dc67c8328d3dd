"""From raw features to the points that a similarity sees: scaling → kernel PCA or prototypes → unit ball."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.base import TransformerMixin
from sklearn.utils.validation import validate_data

from sllc_core.arrays import (
    Labels,
    Matrix,
    Rows,
    Vector,
    append_columns,
    dense,
    finite,
    in_chunks,
    row_norms,
    scale_rows,
    squared_norms,
)
from sllc_core.datasets.limits import MAX_BASIS, check_embedding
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
from sllc_core.estimators.kernel_map import KernelMap, default_components
from sllc_core.estimators.prototypes import learn_prototypes
from sllc_core.estimators.recipe.automatic import AutomaticRecipe
from sllc_core.estimators.recipe.components import affordable_components
from sllc_core.estimators.recipe.paper import KernelOptions, PaperRecipe
from sllc_core.estimators.scaling import SCALINGS, Scaling, is_wide_and_sparse

Recipe: TypeAlias = AutomaticRecipe | PaperRecipe
KERNELS = ("auto", "gaussian", "polynomial", "none")
RECIPES = ("auto", "paper")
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
        """Fit a normalisation: `unit` gives every row length 1, and `global` the longest, by one factor.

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
        return self.ball(self.components(X))

    def components(self, X: Rows) -> Rows:
        """The rows before the unit ball."""
        with np.errstate(over="ignore", invalid="ignore"):
            X = self.scaling(X)
            return finite(self.kernel_map(X) if self.kernel_map else X)

    @property
    def sigma(self) -> float | None:
        return self.kernel_map.kernel.sigma if self.kernel_map else None

    @property
    def n_components(self) -> int | None:
        return len(self.kernel_map.shift) if self.kernel_map else None

    @property
    def prototypes(self) -> Matrix | None:
        """The prototypes in the features' own units, or None if there are none."""
        if not self.kernel_map or not self.kernel_map.learned:
            return None
        return dense(self.scaling.undo(self.kernel_map.basis))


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


class Embedding(TransformerMixin, SparseInputEstimator):
    """The transformer in front of every similarity. `SLLCClassifier` describes the parameters.

    The fitted steps are in `steps_`. `cost_` is the C that the automatic recipe found to suit its kernel, or
    None. That recipe and prototypes use the labels, and only prototypes use `class_weight`.
    """

    def __init__(
        self,
        *,
        scaling: str = "auto",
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
        recipe: str = "auto",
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
        self.recipe = recipe

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Rows:
        return self.fit_from(self.start, X, y)

    def fit_from(self, start: Callable[[Rows, Labels], Recipe], X: Any, y: Any) -> Rows:
        """Do as `fit_transform`, with another way to `start`, such as one that remembers."""
        self._check_parameters()
        if self.recipe == "paper" and self.n_prototypes is None:
            X = as_rows(validate_data(self, X, accept_sparse="csr", dtype=np.float64))
        elif y is None:
            raise DataError(
                "This embedding requires y to be passed, but the target y is None. Give the labels."
            )
        else:
            X, y = training_data(self, X, y)
        if self.n_prototypes:
            check_prototypes(self.kernel, X)
        recipe = start(X, y)
        kernel_map, self.cost_ = self.fit_kernel_map(recipe)
        X = finite(kernel_map(recipe.rows)) if kernel_map else recipe.rows
        scaling = recipe.scaling
        del recipe  # and with it the scaled rows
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
        count = default_components(X.shape[1])
        count = count if self.recipe == "paper" else affordable_components(X.shape[0], count)
        return min(self.n_components or count, self.max_basis, X.shape[0])

    def start(self, X: Rows, y: Labels) -> Recipe:
        """Scale the training rows. What it gives can serve any σ, components and prototypes."""
        has_kernel = kernel_name(self.kernel, X) != "none"
        if has_kernel and not self.n_prototypes and min(self.max_basis, X.shape[0]) > MAX_BASIS:
            raise SettingsError(
                f"max_basis must be a whole number from 2 to {MAX_BASIS:,}, not {self.max_basis}."
            )
        if self.recipe == "paper":
            return PaperRecipe.start(X, y, self.scaling, self.random_state)
        return AutomaticRecipe.start(X, y, self.scaling, self.random_state, has_kernel=has_kernel)

    def fit_kernel_map(self, recipe: Recipe) -> tuple[KernelMap | None, float | None]:
        """Kernel PCA or prototypes on the recipe's scaled rows, and the C that suits them."""
        check_embedding(recipe.rows.shape[0], count := self.most_components(recipe.rows))
        if self.n_prototypes:
            learned = learn_prototypes(
                recipe.rows,
                recipe.labels,
                self.n_prototypes,
                self.sigma,
                self.class_weight,
                recipe.seed,
                off_rows=self.recipe == "auto",
            )
            return learned, None
        if (name := kernel_name(self.kernel, recipe.rows)) == "none":
            return None, None
        is_given = self.n_components is not None
        return recipe.kernel_pca(
            KernelOptions(name, self.sigma, int(self.degree), count, is_given, self.max_basis)
        )

    def _check_parameters(self) -> None:
        check_choice("recipe", self.recipe, RECIPES)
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

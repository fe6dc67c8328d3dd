"""The paper's recipe: standardised features, the mean distance as σ, and training rows as the basis."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from sllc_core.arrays import Labels, Rows, finite
from sllc_core.estimators.kernel_map import Kernel, KernelMap, mean_distance
from sllc_core.estimators.scaling import Scaling, fit_scaling


@dataclass(frozen=True)
class KernelOptions:
    """What the user's parameters say about kernel PCA."""

    name: str
    sigma: float | None
    degree: int
    components: int
    is_count_given: bool
    """Otherwise `components` is only the most that a recipe may keep."""
    max_basis: int


@dataclass(frozen=True, eq=False)
class PaperRecipe:
    scaling: Scaling
    rows: Rows
    """The training rows, scaled."""
    labels: Labels
    seed: Any

    @classmethod
    def start(cls, X: Rows, y: Labels, method: str, seed: Any) -> Self:
        scaling = fit_scaling(X, "standard" if method == "auto" else method)
        return cls(scaling, finite(scaling(X)), y, seed)

    def on(self, X: Rows, y: Labels) -> Self:
        """Keep the scaling, for other rows."""
        return replace(self, rows=finite(self.scaling(X)), labels=y)

    def kernel_pca(self, options: KernelOptions) -> tuple[KernelMap, None]:
        basis = sample_basis(self.rows, options.max_basis, self.seed)
        kernel = Kernel(options.name, float(options.sigma or mean_distance(basis)), options.degree)
        return KernelMap.fit(basis, kernel, options.components), None


def sample_basis(X: Rows, size: int, random_state: Any) -> Rows:
    """All the rows, or a seeded sample of `size` when there are more."""
    if X.shape[0] <= size:
        return X
    return X[np.sort(check_random_state(random_state).choice(X.shape[0], size, replace=False))]

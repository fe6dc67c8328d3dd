"""The automatic recipe: robust scaling, learned column weights and σ, and group means as the basis."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from sllc_core.arrays import Indices, Labels, Rows, Vector, finite, rounded
from sllc_core.estimators.kernel_map import Kernel, KernelMap, mean_distance
from sllc_core.estimators.recipe import widths
from sllc_core.estimators.recipe.basis import FEWEST_POINTS, MOST_GROUPS, group_means
from sllc_core.estimators.recipe.components import choose_components
from sllc_core.estimators.recipe.paper import KernelOptions
from sllc_core.estimators.scaling import RobustScaling, Scaling, fit_scaling, is_wide_and_sparse
from sllc_core.evaluation.copies import distinct_rows, first_copies, row_keys
from sllc_core.evaluation.folds import MOST_ROWS, stratified_sample

MANY_ROWS = 2500
"""The rows from which σ and C are chosen again, since a few hundred choose too smooth a model."""
_WIDTHS_TO_RETRY = (4.0, 2.0, 1.0, 0.5, 0.25)
_NEAR_BEST = 1.05
"""The widest σ within this factor of the best loss wins: ridge needs a narrower kernel than the SVM does."""
_FEWEST_OF_A_CLASS = 30


@dataclass(frozen=True, eq=False)
class AutomaticRecipe:
    scaling: Scaling
    rows: Rows
    """The training rows, scaled and weighted."""
    labels: Labels
    seed: Any
    sample: Indices
    """The rows that the choices are made on: a few thousand at most, and no copies."""
    found: widths.LearnedWidths | None
    """Set if the columns were weighted."""
    _bases: dict[tuple[int, int], Rows] = field(default_factory=dict)

    @classmethod
    def start(cls, X: Rows, y: Labels, method: str, seed: Any, *, has_kernel: bool) -> Self:
        """Scale the rows. Columns are weighted only for a kernel, and only under the automatic scaling."""
        seed = 0 if seed is None else seed
        scaling, found = fit_scaling(X, method), None
        sample = stratified_sample(y, MOST_ROWS, seed, _FEWEST_OF_A_CLASS)
        sample = sample[np.unique(first_copies(X[sample], y[sample]))]
        if has_kernel and isinstance(scaling, RobustScaling):
            few = _small_sample(y, sample, seed)
            found = widths.learn_widths(finite(scaling(X[few])), y[few], weigh=True)
            scaling = replace(scaling, weights=found.weights)
        elif is_wide_and_sparse(X):
            scaling = replace(scaling, factor=scaling.factor * _is_shared(X))
        return cls(scaling, finite(scaling(X)), y, seed, sample, found)

    def on(self, X: Rows, y: Labels) -> Self:
        """Keep the scaling and the widths, for other rows, which must be few."""
        return replace(self, rows=finite(self.scaling(X)), labels=y, sample=np.arange(len(y)), _bases={})

    def kernel_pca(self, options: KernelOptions) -> tuple[KernelMap, float | None]:
        """Kernel PCA with σ and the components chosen unless given; and the C that suits it, if known."""
        basis, is_small, found = self._basis(options), len(self.sample) < MANY_ROWS, self.found
        labels = self.labels[self.sample]
        if options.sigma or options.name == "polynomial":
            sigmas = [float(options.sigma or rounded(mean_distance(basis)))]
        else:
            few = _small_sample(self.labels, self.sample, self.seed)
            found = found or widths.learn_widths(self.rows[few], self.labels[few], weigh=False)
            sigmas = [rounded(share * found.sigma) for share in ((1.0,) if is_small else _WIDTHS_TO_RETRY)]
        # A row lies in its own group's mean, so on few rows folds of the components would flatter a high C.
        cost = (
            found.cost
            if found and is_small and (options.name, sigmas) == ("gaussian", [found.sigma])
            else None
        )

        def tried(sigma: float) -> tuple[float, KernelMap]:
            kernel = Kernel(options.name, sigma, options.degree)
            kernel_map = replace(KernelMap.fit(basis, kernel, options.components), of_rows=False)
            if options.is_count_given and len(sigmas) == 1:
                return 0.0, kernel_map
            components = finite(kernel_map(self.rows[self.sample]))
            count, loss = choose_components(components, labels, cost, keep_all=options.is_count_given)
            return loss, kernel_map.leading(count)

        scored = [tried(sigma) for sigma in sigmas]
        most = max(_NEAR_BEST * min(loss for loss, _ in scored), widths.separable_loss(labels))
        return next(kernel_map for loss, kernel_map in scored if loss <= most), cost

    def _basis(self, options: KernelOptions) -> Rows:
        needed = options.components + 1 if options.is_count_given else 0
        sizes = min(options.max_basis, max(MOST_GROUPS, needed)), max(FEWEST_POINTS, needed)
        if sizes not in self._bases:
            self._bases[sizes] = group_means(self.rows[self.sample], self.labels[self.sample], *sizes)
        return self._bases[sizes]


def _is_shared(X: Rows) -> Vector:
    """1 for each feature that two different rows have. The rest would spell out a row in the weights."""
    distinct = X[distinct_rows(row_keys(X), np.arange(X.shape[0]))]
    return 1.0 * ((distinct != 0).sum(axis=0) > 1)


def _small_sample(y: Labels, sample: Indices, seed: Any) -> Indices:
    """The few hundred rows on which the widths are learned. A rare class gets more than its share."""
    fewest = min(_FEWEST_OF_A_CLASS, widths.MOST_ROWS // len(np.unique(y[sample])) + 1)
    return sample[stratified_sample(y[sample], widths.MOST_ROWS, seed, fewest)]

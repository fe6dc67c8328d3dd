"""The embeddings that the search tries, and how a fold is carried into them without repeating work."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product

from sklearn.base import clone

from sllc_core.arrays import Rows
from sllc_core.estimators.embedding import Ball, Embedding, Scaling, kernel_name, sample_basis
from sllc_core.estimators.kernel_map import Kernel, KernelMap, mean_distance
from sllc_core.evaluation.folds import Fold


@dataclass(frozen=True)
class Candidate:
    """The searched parameters of an `Embedding`. Without kernel PCA, σ and the components are None."""

    scaling: str
    sigma: float | None
    n_components: int | None
    normalization: str
    n_prototypes: int | None = None

    @property
    def kernel(self) -> tuple[str, float | None]:
        """Candidates that agree in this share one kernel PCA."""
        return self.scaling, self.sigma


@dataclass(frozen=True)
class Space:
    scalings: Sequence[str]
    sigma_factors: Sequence[float]
    """Multiples of the mean distance between the scaled rows."""
    components: Sequence[int]
    normalizations: Sequence[str]

    def candidates(self, X: Rows, embedding: Embedding) -> list[Candidate]:
        if kernel_name(embedding.kernel, X) == "none":
            plain = product(self.scalings, self.normalizations)
            return [Candidate(scaling, None, None, normalization) for scaling, normalization in plain]
        basis = sample_basis(X, embedding.max_basis, embedding.random_state)
        distance = {scaling: mean_distance(Scaling.fit(X, scaling)(basis)) for scaling in self.scalings}
        grid = product(self.scalings, self.sigma_factors, sorted(self.components), self.normalizations)
        listed = (
            Candidate(scaling, rounded(factor * distance[scaling]), int(count), normalization)
            for scaling, factor, count, normalization in grid
        )
        return list(dict.fromkeys(listed))


def rounded(value: float) -> float:
    """To three significant digits, so that a chosen setting can be read out and typed in."""
    return float(f"{value:.3g}")


def configured(embedding: Embedding, candidate: Candidate) -> Embedding:
    return clone(embedding).set_params(**vars(candidate))


def embeddings(
    fold: Fold, candidates: Sequence[Candidate], embedding: Embedding
) -> Iterator[tuple[Candidate, Fold]]:
    """The fold under each candidate, fitted on its own training rows. Neighbours share their kernel PCA."""
    for _, group in groupby(candidates, key=lambda candidate: candidate.kernel):
        sharing = list(group)
        components = _components(fold, sharing, embedding)
        for candidate in sharing:
            count = candidate.n_components
            kept = replace(components, train=components.train[:, :count], held=components.held[:, :count])
            yield candidate, kept.mapped(Ball.fit(kept.train, candidate.normalization, embedding.intercept))


def _components(fold: Fold, sharing: Sequence[Candidate], embedding: Embedding) -> Fold:
    scaling, sigma = sharing[0].kernel
    scaled = fold.mapped(Scaling.fit(fold.train, scaling))
    if sigma is None:
        return scaled
    kernel = Kernel(kernel_name(embedding.kernel, fold.train), sigma, embedding.degree)
    basis = sample_basis(scaled.train, embedding.max_basis, embedding.random_state)
    most = max(candidate.n_components or 1 for candidate in sharing)
    return scaled.mapped(KernelMap.fit(basis, kernel, most))

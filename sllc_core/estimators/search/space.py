"""The embeddings that the search tries, and how a fold is carried into them without repeating work."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, product

from sklearn.base import clone

from sllc_core.arrays import Labels, Rows, rounded
from sllc_core.estimators.embedding import Ball, Embedding, Recipe, kernel_name
from sllc_core.estimators.kernel_map import mean_distance
from sllc_core.estimators.recipe.paper import sample_basis
from sllc_core.evaluation.folds import Fold


@dataclass(frozen=True)
class Candidate:
    """The searched parameters of an `Embedding`. σ and the components are None when left to the recipe."""

    scaling: str
    sigma: float | None
    n_components: int | None
    normalization: str
    n_prototypes: int | None = None

    @property
    def kernel(self) -> tuple[str, float | None]:
        """The scaling and σ. Candidates that agree in them share one kernel PCA."""
        return self.scaling, self.sigma


@dataclass(frozen=True)
class SearchSpace:
    scalings: Sequence[str]
    sigma_factors: Sequence[float]
    """Multiples of the mean distance between the scaled rows."""
    components: Sequence[int]
    normalizations: Sequence[str]

    def candidates(self, X: Rows, y: Labels, embedding: Embedding) -> list[Candidate]:
        if kernel_name(embedding.kernel, X) == "none":
            plain = product(self.scalings, self.normalizations)
            return [Candidate(scaling, None, None, normalization) for scaling, normalization in plain]
        distance = {}
        for scaling in self.scalings:
            rows = clone(embedding).set_params(scaling=scaling).start(X, y).rows
            distance[scaling] = mean_distance(sample_basis(rows, embedding.max_basis, embedding.random_state))
        grid = product(self.scalings, self.sigma_factors, sorted(self.components), self.normalizations)
        listed = (
            Candidate(scaling, rounded(factor * distance[scaling]), int(count), normalization)
            for scaling, factor, count, normalization in grid
        )
        return list(dict.fromkeys(listed))


def configured(embedding: Embedding, candidate: Candidate) -> Embedding:
    return clone(embedding).set_params(**vars(candidate))


@dataclass(frozen=True, eq=False)
class Embedder:
    """Embeds a fold under candidates, each fitted on the fold's own training rows."""

    embedding: Embedding
    """Carries the parameters that stay fixed."""
    _recipes: dict[tuple[Fold, str], Recipe] = field(default_factory=dict)

    def each(self, fold: Fold, candidates: Sequence[Candidate]) -> Iterator[tuple[Candidate, Fold]]:
        """The fold in the unit ball under each candidate. Neighbours share their kernel PCA."""
        for _, group in groupby(candidates, key=lambda candidate: candidate.kernel):
            sharing = list(group)
            components, _ = self.components(fold, max(sharing, key=lambda each: each.n_components or 0))
            for candidate in sharing:
                count = candidate.n_components
                kept = components.with_rows(components.train[:, :count], components.held[:, :count])
                yield candidate, self.in_ball(kept, candidate)

    def components(self, fold: Fold, candidate: Candidate) -> tuple[Fold, float | None]:
        """The fold before the unit ball, and the recipe's C for it."""
        embedding, key = configured(self.embedding, candidate), (fold, candidate.scaling)
        if key not in self._recipes:
            self._recipes[key] = embedding.start(fold.train, fold.train_labels)
        recipe = self._recipes[key]
        kernel_map, cost = embedding.fit_kernel_map(recipe)
        scaled = fold.with_rows(recipe.rows, recipe.scaling(fold.held))
        return scaled.mapped(kernel_map) if kernel_map else scaled, cost

    def in_ball(self, fold: Fold, candidate: Candidate) -> Fold:
        return fold.mapped(Ball.fit(fold.train, candidate.normalization, self.embedding.intercept))

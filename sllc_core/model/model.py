"""A fitted model as nothing but names and numbers, which predicts exactly as the fit that it came from."""

import reprlib
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sllc_core.arrays import Indices, Labels, Matrix, Rows, Vector, dense
from sllc_core.datasets.preparation import Preparation
from sllc_core.errors import DataError, SLLCWarning
from sllc_core.estimators.cost import embedding_cost, scoring_cost
from sllc_core.estimators.embedding import EmbeddingSteps
from sllc_core.estimators.one_against_rest import winners
from sllc_core.messages import counted, named
from sllc_core.similarity import FactoredMatrix

_CHUNK_CELLS = 25_000_000


@dataclass(frozen=True, eq=False)
class Scorer:
    """One two-class problem. Its score is Σⱼ αⱼ xᵀAxⱼ / scale, over its landmarks xⱼ."""

    matrix: FactoredMatrix
    landmarks: Rows
    """Embedded. Sparse exactly when the embedded training rows were."""
    source_rows: Indices
    landmark_classes: Indices
    """Each landmark's position among the model's classes, or −1 where that is not known."""
    alpha: Vector
    scale: float
    weights: Vector
    """Σⱼ αⱼ Lⱼ / scale. It is kept, because summing again could change a score's last bit."""

    def scores(self, points: Rows) -> Vector:
        return self._queries(points) @ self.weights

    def similarities(self, points: Rows) -> Matrix:
        """xᵀAxⱼ / scale, with one column a landmark."""
        return dense(self._queries(points) @ self.landmark_factor().T) / self.scale

    def landmark_factor(self) -> Rows:
        return self.matrix.landmark_factor(self.landmarks, keep_sparse=self.is_sparse)

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.landmarks, np.ndarray)

    def _queries(self, points: Rows) -> Rows:
        return self.matrix.query_factor(points, keep_sparse=self.is_sparse)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Preparation → embedding → one scorer for two classes, else one a class."""

    preparation: Preparation
    steps: EmbeddingSteps
    scorers: tuple[Scorer, ...]
    classes: tuple[str | int | float | bool, ...]
    fills_missing: bool
    """False for a model made from an estimator, which never learned what a typical value is."""
    settings: Mapping[str, Any]
    """A record of how the model was fitted. Predictions do not depend on it."""
    data_name: str | None = None
    test_accuracy: float | None = None

    def predict(self, X: Any) -> Labels:
        """The class of each row of a pandas, polars or Arrow table, a path, an array or a sparse matrix.

        Tables and files are matched by column name, and arrays by the order of `feature_names`.
        What deserves notice, such as an unseen category, comes as an `SLLCWarning`.
        """
        return np.array(self.classes)[winners(self.scores(self._features(X)))]

    def decision_function(self, X: Any) -> Matrix:
        """For two classes one score a row, above 0 for `classes[1]`; for more, one column a class."""
        scores = self.scores(self._features(X))
        return scores[:, 0] if len(self.scorers) == 1 else scores

    @property
    def feature_names(self) -> tuple[str, ...]:
        return self.preparation.input_names

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.preparation.layout.spelled(self.classes)

    @property
    def scored_classes(self) -> tuple[str, ...]:
        """The class that each scorer speaks for."""
        return self.class_names[-len(self.scorers) :]

    @property
    def n_landmarks(self) -> int:
        return len(np.unique(np.concatenate([scorer.source_rows for scorer in self.scorers])))

    def scores(self, features: pd.DataFrame | Rows) -> Matrix:
        """One column a scorer, for features in the preparation's own columns and types."""
        count = features.shape[0]
        step = count if self.scorers[0].is_sparse else self._rows_at_once()
        parts = [features] if count <= step else [features[at : at + step] for at in range(0, count, step)]
        return np.vstack(
            [
                np.column_stack([scorer.scores(points) for scorer in self.scorers])
                for points in map(self.embed, parts)
            ]
        )

    def embed(self, features: pd.DataFrame | Rows) -> Rows:
        if isinstance(features, pd.DataFrame) and not self.fills_missing:
            _refuse_gaps(features)
        return self.steps(self.preparation.transform(features))

    def _rows_at_once(self) -> int:
        prepared = 0 if self.preparation.sparse_width else len(self.steps.scaling.factor)
        return max(_CHUNK_CELLS // max(prepared, self.scorers[0].matrix.size), 1)

    def _features(self, X: Any) -> pd.DataFrame | Rows:
        from sllc_core.reading.read import read_query  # Explore's first picture needs no reader

        features, notices = read_query(X, self.preparation)
        for notice in notices:
            warnings.warn(notice, SLLCWarning, stacklevel=3)
        return features

    def __repr__(self) -> str:
        width = self.preparation.sparse_width or len(self.preparation.inputs)
        return f"Model(classes={reprlib.repr(self.classes)}, features={width}, landmarks={self.n_landmarks})"


def _refuse_gaps(features: pd.DataFrame) -> None:
    if len(gaps := features.columns[features.isna().any()]):
        raise DataError(
            f"Cells are missing in {named(gaps)}, and this model was saved from an estimator, which has no "
            "values to put in their place. Fill them, or remove those rows."
        )


@dataclass(frozen=True)
class Cost:
    """What one prediction really costs. Few landmarks do not make it cheap when a kernel comes first.

    Counted in the multiplications of the matrix products, for one row in which no value is zero.
    """

    landmarks: int
    basis_rows: int
    kernel: int
    """For comparing the row with the basis, and projecting the result."""
    scoring: int
    """For the similarity to the landmarks, which are summed beforehand."""
    has_prototypes: bool = False

    @property
    def total(self) -> int:
        return self.kernel + self.scoring

    @property
    def basis(self) -> str:
        return counted(self.basis_rows, "prototype" if self.has_prototypes else "basis row")

    def sentence(self) -> str:
        landmarks = counted(self.landmarks, "landmark")
        if not self.basis_rows:
            return (
                f"A prediction takes at most {self.total:,} multiplications, for {landmarks}. "
                "There is no kernel, so the model needs no other training row."
            )
        start = (
            f"A prediction takes about {self.total:,} multiplications: {self.scoring:,} for {landmarks}, and"
        )
        if self.has_prototypes:
            return f"{start} {self.kernel:,} for {self.basis}. The model keeps no basis of training rows."
        return (
            f"{start} {self.kernel:,} for kernel PCA, which first compares the row with a basis of "
            f"{self.basis_rows:,} training rows. The model keeps those rows too."
        )


def model_cost(model: Model) -> Cost:
    scoring = sum(scoring_cost(each.weights, each.matrix) for each in model.scorers)
    if (kernel_map := model.steps.kernel_map) is None:
        return Cost(model.n_landmarks, 0, 0, scoring)
    return Cost(
        model.n_landmarks, kernel_map.basis.shape[0], embedding_cost(model.steps), scoring, kernel_map.learned
    )

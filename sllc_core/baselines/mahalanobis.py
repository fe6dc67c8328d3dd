"""What LMNN and ITML share: a learned linear map, and the similarity that its distance gives."""

from typing import ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from sllc_core.arrays import Indices, Labels, Matrix, Rows, squared_norms
from sllc_core.errors import DataError
from sllc_core.similarity import Similarity

MAX_FEATURES = 1_000
"""The most features. M is a full d × d matrix, and L-BFGS keeps twenty more of that size."""


class MahalanobisSimilarity(Similarity, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """K(x, z) = 1 − c · d²(x, z), where d(x, z) = ‖L(x − z)‖ and a subclass learns L.

    No two training rows are further apart than twice the radius about their mean, so
    c = 2 / (2 · radius)² keeps K in [−1, 1] on them.
    """

    bounded: ClassVar[bool] = True

    def _learn(self, rows: Matrix, codes: Indices) -> Matrix:
        """L, from centred rows and labels coded from 0."""
        raise NotImplementedError

    def fit(self, X: Rows, y: Labels) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        name = type(self).__name__
        if len(classes) < 2:
            raise DataError(f"{name} needs two classes or more, and these rows hold only one class.")
        if X.shape[1] > MAX_FEATURES:
            raise DataError(
                f"{name} learns a full matrix, so it takes at most {MAX_FEATURES:,} features, "
                f"not {X.shape[1]:,}. Reduce them first, for example with kernel PCA."
            )
        self.mean_ = X.mean(axis=0)
        centred = X - self.mean_
        self.components_ = self._learn(centred, codes)
        squared_radius = squared_norms(centred @ self.components_.T).max()
        self.distance_scale_ = float(0.5 / squared_radius) if squared_radius > 0 else 1.0
        self._n_features_out = len(self.components_)
        return self

    def transform(self, X: Rows) -> Matrix:
        """Points whose Euclidean distance is the learned one."""
        return self._checked(X) @ self.components_.T

    def get_mahalanobis_matrix(self) -> Matrix:
        """M = LᵀL."""
        check_is_fitted(self)
        return self.components_.T @ self.components_

    # With u = √(2c) · L(x − mean), and w likewise for z:  K = u·w + (1 − ½‖u‖²) · 1 + 1 · (−½‖w‖²).
    def query_factor(self, X: Rows) -> Matrix:
        points = self.scaled_points(X)
        return np.column_stack([points, 1 - squared_norms(points) / 2, np.ones(len(points))])

    def landmark_factor(self, Z: Rows) -> Matrix:
        points = self.scaled_points(Z)
        return np.column_stack([points, np.ones(len(points)), -squared_norms(points) / 2])

    def scaled_points(self, X: Rows) -> Matrix:
        """Points for which K is 1 minus half the squared Euclidean distance."""
        return (self._checked(X) - self.mean_) @ (np.sqrt(2 * self.distance_scale_) * self.components_.T)

    def _checked(self, X: Rows) -> Matrix:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

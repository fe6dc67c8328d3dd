"""Cosine similarity, the baseline that learns nothing."""

from typing import Any, ClassVar, Self

from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from sllc_core.arrays import Rows, unit_rows
from sllc_core.estimators.checks import query_rows
from sllc_core.similarity import FactoredSimilarity


class CosineSimilarity(FactoredSimilarity, BaseEstimator):
    """K(x, z) = x·z / (‖x‖ ‖z‖), and 0 for a zero row. On rows of unit length this is the paper's K_I."""

    bounded: ClassVar[bool] = True

    def fit(self, X: Any, y: Any = None) -> Self:
        validate_data(self, X, accept_sparse="csr")
        return self

    def query_factor(self, X: Any) -> Rows:
        return unit_rows(query_rows(self, X))

    def landmark_factor(self, Z: Any) -> Rows:
        return self.query_factor(Z)

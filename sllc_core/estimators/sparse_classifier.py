"""Balcan's learning rule: an L1-regularised linear classifier on similarities to the training rows."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from sllc_core.arrays import Labels, Rows, Vector, row_norms, scale_rows, unit_rows
from sllc_core.errors import SettingsError, SLLCWarning
from sllc_core.estimators import checks
from sllc_core.estimators.defaults import DEFAULT_L1_PENALTY
from sllc_core.progress import checkpoint
from sllc_core.similarity import Similarity
from sllc_core.solvers.l1.solve import solve_l1_program


class CosineSimilarity(Similarity, BaseEstimator):
    """K(x, z) = x·z / (‖x‖ ‖z‖), and 0 for a zero row. On rows of unit length this is the paper's K_I."""

    bounded: ClassVar[bool] = True

    def fit(self, X: Any, y: Any = None) -> Self:
        validate_data(self, X, accept_sparse="csr")
        return self

    def query_factor(self, X: Any) -> Rows:
        return unit_rows(checks.query_rows(self, X))

    def landmark_factor(self, Z: Any) -> Rows:
        return self.query_factor(Z)


def similarity_bound(queries: Rows, landmarks: Rows) -> float:
    """max‖Fᵢ‖ · max‖Lⱼ‖, which no |K| exceeds, and which rank one attains. It is 1 when K = 0."""
    return float(row_norms(queries).max() * row_norms(landmarks).max()) or 1.0


class SparseSimilarityClassifier(ClassifierMixin, BaseEstimator):
    """Classify two classes by the sign of Σⱼ αⱼ K(x, xⱼ), where α minimises

        Σᵢ [1 − yᵢ Σⱼ αⱼ K(xᵢ, xⱼ)]₊ + λ‖α‖₁

    The solution is exact and on a vertex, so the landmarks (αⱼ ≠ 0) come from no threshold. K is first
    divided by `scale_` to lie in [−1, 1]; `alpha_`, `objective_` and λ refer to that scaled K.

    Parameters
    ----------
    similarity : "cosine" or a similarity learner
        A learner, such as `SLLC()`, is cloned and fitted. Wrap a fitted one in `FrozenEstimator` to keep it.
    l1_penalty : float
        λ.

    Attributes
    ----------
    alpha_ : ndarray with one value per training row
    landmark_indices_ : ndarray of int
        The training rows with αⱼ ≠ 0. The rows themselves are in `landmarks_`.
    similarity_ : the fitted similarity
    scale_ : float
    weights_ : ndarray
        Lᵀα / `scale_` for K = F Lᵀ, so that the scores are F @ `weights_`.
    objective_ : float
    duality_gap_ : float
        Relative.
    n_candidates_ : int or None
        Set when the problem was so large that only this many rows could be tried as landmarks.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from sllc_core import SLLC, SparseSimilarityClassifier
    >>> X, y = make_blobs(centers=[(-3, 0), (3, 1)], random_state=0)
    >>> len(SparseSimilarityClassifier(SLLC()).fit(X, y).landmark_indices_)
    1
    """

    def __init__(
        self, similarity: str | Similarity = "cosine", l1_penalty: float = DEFAULT_L1_PENALTY
    ) -> None:
        self.similarity = similarity
        self.l1_penalty = l1_penalty

    def fit(self, X: Any, y: Any, *, hinge_weights: Vector | None = None) -> Self:
        """Choose the landmarks. `hinge_weights` multiply the rows' losses, but not a learner's."""
        checks.check_positive("l1_penalty", self.l1_penalty, allow_zero=True)
        X, y = checks.training_data(self, X, y)
        signs = checks.two_class_signs(y, self.classes_)
        self.similarity_ = self._new_similarity().fit(X, y)
        signed = scale_rows(self.similarity_.query_factor(X), signs)
        checkpoint()
        candidates = self.similarity_.landmark_factor(X)
        checkpoint()
        self.scale_ = 1.0 if self.similarity_.bounded else similarity_bound(signed, candidates)
        signed *= 1 / self.scale_
        solution = solve_l1_program(
            signed,
            candidates,
            self.l1_penalty,
            row_weights=None if hinge_weights is None else checks.positive_weights(hinge_weights, len(y)),
        )
        self.alpha_, self.objective_, self.duality_gap_ = solution.alpha, solution.objective, solution.gap
        self.n_candidates_ = solution.candidates
        self.landmark_indices_ = np.flatnonzero(self.alpha_)
        self.landmarks_ = X[self.landmark_indices_]
        self.weights_ = self.alpha_[self.landmark_indices_] @ candidates[self.landmark_indices_] / self.scale_
        if not len(self.landmark_indices_):
            message = f"No landmark is left at l1_penalty={self.l1_penalty:g}, so every row gets one class."
            warnings.warn(f"{message} Lower l1_penalty.", SLLCWarning, stacklevel=2)
        return self

    def decision_function(self, X: Any) -> Vector:
        """Σⱼ αⱼ K(x, xⱼ); above 0 means `classes_[1]`."""
        rows = checks.query_rows(self, X)
        return self.similarity_.query_factor(rows) @ self.weights_

    def predict(self, X: Any) -> Labels:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def _new_similarity(self) -> Similarity:
        if isinstance(self.similarity, str) and self.similarity == "cosine":
            return CosineSimilarity()
        if not hasattr(self.similarity, "query_factor"):
            raise SettingsError(
                f'similarity must be "cosine" or a learner such as SLLC(), not {self.similarity!r}.'
            )
        return clone(self.similarity)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # A FrozenEstimator deep-copies its tags, which is slow, so ask what it wraps.
        learner = getattr(self.similarity, "estimator", self.similarity)
        learner_tags = getattr(learner, "__sklearn_tags__", None)
        tags.input_tags.sparse = learner_tags().input_tags.sparse if learner_tags else True
        tags.classifier_tags.multi_class = False
        return tags

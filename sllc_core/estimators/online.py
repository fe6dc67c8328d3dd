"""SLLC learned from a stream of rows."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from sllc_core.arrays import Labels, Vector, scale_rows
from sllc_core.errors import DataError, SettingsError
from sllc_core.estimators import checks
from sllc_core.estimators.defaults import DEFAULT_GAMMA, PAPER_BETA
from sllc_core.estimators.sllc import BilinearSimilarity, draw_reasonable
from sllc_core.solvers.learn_matrix import factor_matrix
from sllc_core.solvers.online import OnlineState


class OnlineSLLC(ClassifierMixin, BilinearSimilarity):
    """Approach the matrix of `SLLC`, with the paper's regulariser, one batch of rows at a time.

    Memory does not grow with the stream. X is taken exactly as given, and should come in random order.
    A point is classified by its mean signed similarity to the reasonable points, xᵀAμ.

    Parameters
    ----------
    beta, gamma : float
        As in `SLLC`: both minimise the same objective.
    reasonable_fraction : float in (0, 1]
        The chance that a row of the stream is a reasonable point. `fit` draws them as `SLLC` does.
    random_state : int, RandomState or None
        Seeds the draw of the reasonable points, and the shuffling in `fit`.
    n_passes : int
        How many shuffled passes `fit` makes.

    Attributes
    ----------
    A_ : ndarray of shape (d, d)
        Built on request from the factors in `matrix_`.
    classes_ : ndarray of shape (2,)
        `classes_[1]` is the label +1.
    mean_ : ndarray of shape (d,)
        μ, over the reasonable points so far.
    n_samples_seen_ : int

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from sllc_core import OnlineSLLC
    >>> X, y = make_blobs(centers=[(-3, 0), (3, 1)], random_state=0)
    >>> learner = OnlineSLLC(random_state=0)
    >>> for start in range(0, 100, 20):
    ...     learner = learner.partial_fit(X[start : start + 20], y[start : start + 20], classes=[0, 1])
    >>> learner.n_samples_seen_, learner.A_.shape
    (100, (2, 2))
    """

    def __init__(
        self,
        beta: float = PAPER_BETA,
        gamma: float = DEFAULT_GAMMA,
        reasonable_fraction: float = 1.0,
        random_state: Any = None,
        *,
        n_passes: int = 5,
    ) -> None:
        self.beta = beta
        self.gamma = gamma
        self.reasonable_fraction = reasonable_fraction
        self.random_state = random_state
        self.n_passes = n_passes

    def fit(self, X: Any, y: Any) -> Self:
        """Forget what was learned, and make `n_passes` shuffled passes over the rows."""
        self._check_parameters()
        X, y = checks.training_data(self, X, y)
        signs = checks.two_class_signs(y, self.classes_)
        self._begin()
        reasonable = np.zeros(len(y), dtype=bool)
        reasonable[draw_reasonable(signs, self.reasonable_fraction, self._generator)] = True
        signed_rows = scale_rows(X, signs)
        for _ in range(self.n_passes):
            order = self._generator.permutation(len(y))
            self._state.learn(signed_rows[order], reasonable[order], self.beta, self.gamma)
        return self._set_fitted_attributes()

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Learn from one more batch. The first call needs `classes`, unless its batch holds both."""
        self._check_parameters()
        first = not self.__sklearn_is_fitted__()
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64, reset=first)
        check_classification_targets(y)
        known = self._known_classes(y, classes)
        signs = checks.two_class_signs(y, known)
        if first:
            self.classes_ = known
            self._begin()
        reasonable = self._generator.random(len(y)) < self.reasonable_fraction
        reasonable[0] |= first  # μ needs a point from the start
        self._state.learn(scale_rows(checks.as_rows(X), signs), reasonable, self.beta, self.gamma)
        return self._set_fitted_attributes()

    def decision_function(self, X: Any) -> Vector:
        """xᵀAμ/γ: positive for `classes_[1]`, and ±1 on the margin."""
        return checks.query_rows(self, X) @ self._state.average

    def predict(self, X: Any) -> Labels:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def _known_classes(self, y: Labels, classes: Any) -> Labels:
        given = None if classes is None else np.unique(classes)
        offered = np.unique(y) if given is None else given
        known = self.classes_ if self.__sklearn_is_fitted__() else offered
        if given is not None and not np.array_equal(given, known):
            raise SettingsError("`classes` differs from that of the first batch. Give the same two classes.")
        if len(known) < 2:
            raise DataError("Only one class is known. Name both in `classes` with the first batch.")
        if unknown := set(np.unique(y).tolist()) - set(known.tolist()):
            raise DataError(
                f"The label {min(unknown)!r} is not among the classes {known.tolist()}. Leave out its rows."
            )
        return known

    def _begin(self) -> None:
        self._state = OnlineState.empty(self.n_features_in_)
        self._generator = check_random_state(self.random_state)

    def _set_fitted_attributes(self) -> Self:
        self.mean_, self.n_samples_seen_ = self._state.mean, self._state.n_rows
        self.matrix_ = factor_matrix(self.gamma * self._state.average, self.mean_)
        return self

    def _check_parameters(self) -> None:
        super()._check_parameters()
        checks.check_count("n_passes", self.n_passes)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "matrix_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

"""The whole method as one classifier: raw features in, classes out."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from sllc_core.arrays import Labels, Matrix, Rows
from sllc_core.estimators import checks, one_against_rest
from sllc_core.estimators.defaults import DEFAULT_BETA, DEFAULT_GAMMA, DEFAULT_L1_PENALTY
from sllc_core.estimators.embedding import Embedding
from sllc_core.estimators.sllc import SLLC

_BATCH_ROWS = 10_000


class SLLCClassifier(ClassifierMixin, TransformerMixin, checks.SparseInputEstimator):
    """Scaling → kernel PCA → unit ball → SLLC → landmarks.

    More than two classes are fitted one against the rest, over one shared embedding.

    Parameters
    ----------
    beta, gamma, reasonable_fraction, regularizer, solver, class_weight
        As in `SLLC`. `gamma` is the paper's margin; the kernel's width is `sigma`.
    l1_penalty : float
        λ, as in `SparseSimilarityClassifier`.
    scaling : {"standard", "range", "none"}
        Mean 0 and variance 1, the interval [−1, 1], or as given. Sparse input is never shifted, and with
        over 1,000 features "standard" means "range".
    kernel : {"auto", "gaussian", "polynomial", "none"} or None
        "auto" is Gaussian, except for sparse input with over 1,000 features, which gets none.
    sigma : float or None
        The kernel's width, after scaling. None takes the mean distance between training rows.
    degree : int
        Of the polynomial kernel.
    n_components : int or None
        Kernel PCA components. None takes 3d (4d when d < 8), at most 300. Null components are dropped.
    normalization : {"unit", "box", "global"}
        How rows enter the unit ball: each to length 1; components evened out, then one factor; one factor.
    intercept : bool
        Append a constant coordinate, since the method has no intercept of its own.
    max_basis : int
        With more training rows than this, kernel PCA is fitted on a sample of this size.
    random_state : int, RandomState or None
        Seeds the basis sample, the prototypes and the reasonable points.
    n_prototypes : int or None
        Our extension of the paper: learn this many points from the labels, in place of kernel PCA and its
        basis of training rows. They need the Gaussian kernel. σ is learned too unless `sigma` is given, and
        `n_components` and `max_basis` play no part.

    Attributes
    ----------
    classes_ : ndarray
    embedding_ : the fitted transformer from raw features into the unit ball
    similarities_ : list of SLLC
        One for two classes, else one a class.
    classifiers_ : list of SparseSimilarityClassifier
        Likewise.
    landmark_indices_ : ndarray of int
        The training rows that are a landmark for any class.
    prototypes_ : ndarray of shape (n_prototypes, n_features) or None
        In the features' own units. There are never more than the different training rows.

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> from sllc_core import SLLCClassifier
    >>> X, y = make_moons(noise=0.1, random_state=0)
    >>> model = SLLCClassifier(random_state=0).fit(X, y)
    >>> model.score(X, y) > 0.95, len(model.landmark_indices_)
    (True, 1)
    >>> model.transform(X).shape, model.similarity(X[:3], X).shape
    ((100, 1), (3, 100))
    >>> SLLCClassifier(n_prototypes=6, random_state=0).fit(X, y).prototypes_.shape
    (6, 2)
    """

    n_prototypes: int | None = None  # for pickles from before this parameter

    def __init__(
        self,
        beta: float = DEFAULT_BETA,
        gamma: float = DEFAULT_GAMMA,
        reasonable_fraction: float = 1.0,
        *,
        regularizer: str = "frobenius",
        solver: str = "auto",
        l1_penalty: float = DEFAULT_L1_PENALTY,
        class_weight: checks.ClassWeight = None,
        scaling: str = "standard",
        kernel: str | None = "auto",
        sigma: float | None = None,
        degree: int = 3,
        n_components: int | None = None,
        normalization: str = "unit",
        intercept: bool = True,
        max_basis: int = 1000,
        random_state: Any = None,
        n_prototypes: int | None = None,
    ) -> None:
        self.beta = beta
        self.gamma = gamma
        self.reasonable_fraction = reasonable_fraction
        self.regularizer = regularizer
        self.solver = solver
        self.l1_penalty = l1_penalty
        self.class_weight = class_weight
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

    def fit(self, X: Any, y: Any) -> Self:
        X, y = checks.training_data(self, X, y)
        self.embedding_ = self._configured(Embedding())
        points = self.embedding_.fit_transform(X, y)
        self.similarities_ = one_against_rest.learn_similarities(self._configured(SLLC()), points, y)
        self.classifiers_ = one_against_rest.select_landmarks(
            self.similarities_, points, y, self.l1_penalty, self.class_weight
        )
        self.landmark_indices_ = one_against_rest.all_landmarks(self.classifiers_)
        return self

    def decision_function(self, X: Any) -> Matrix:
        """For two classes one score a row, above 0 for `classes_[1]`; for more, one column a class."""
        scores = self._scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict(self, X: Any) -> Labels:
        positions = one_against_rest.winners(self._scores(X))
        return self.classes_[positions]

    def similarity(self, X: Any, Z: Any) -> Matrix:
        """K_A(x, z) for each raw row x of X and z of Z. More than two classes give one matrix a class."""
        queries, others = self._embedded(X), self._embedded(Z)
        matrices = [learner.similarity(queries, others) for learner in self.similarities_]
        return matrices[0] if len(matrices) == 1 else np.array(matrices)

    def transform(self, X: Any) -> Matrix:
        """K_A between each row and each landmark. More than two classes give their landmarks in turn."""
        return self._landmark_similarities(X)

    def get_feature_names_out(self, input_features: Any = None) -> Labels:
        """`landmark7` is training row 7. With more than two classes, its model's class follows."""
        checks.check_input_features(self, input_features)
        endings = [""] if len(self.classes_) == 2 else [f"_{label}" for label in self.classes_]
        pairs = zip(self.classifiers_, endings, strict=True)
        names = [f"landmark{row}{ending}" for each, ending in pairs for row in each.landmark_indices_]
        return np.array(names, dtype=object)

    @property
    def prototypes_(self) -> Matrix | None:
        check_is_fitted(self)
        return self.embedding_.steps_.prototypes

    def _landmark_similarities(self, X: Any) -> Matrix:
        points = self._embedded(X)
        return np.hstack(
            [
                learner.similarity(points, each.landmarks_)
                if len(each.landmark_indices_)
                else np.empty((points.shape[0], 0))
                for learner, each in zip(self.similarities_, self.classifiers_, strict=True)
            ]
        )

    def _embedded(self, X: Any) -> Rows:
        rows = checks.query_rows(self, X)
        return self.embedding_.steps_(rows)

    def _scores(self, X: Any) -> Matrix:
        rows = checks.query_rows(self, X)
        # In batches, the embedded rows never take more than a few megabytes.
        starts = range(0, rows.shape[0], _BATCH_ROWS)
        batches = (self.embedding_.steps_(rows[start : start + _BATCH_ROWS]) for start in starts)
        return np.vstack([one_against_rest.class_scores(self.classifiers_, points) for points in batches])

    def _configured(self, step: BaseEstimator) -> Any:
        return step.set_params(**{name: getattr(self, name) for name in step.get_params()})

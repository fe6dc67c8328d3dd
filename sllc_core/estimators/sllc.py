"""Similarity Learning for Linear Classification (Bellet, Habrard and Sebban, ICML 2012)."""

import warnings
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.validation import check_is_fitted

from sllc_core.arrays import Indices, Matrix, Rows, Vector, scale_rows, squared_norms
from sllc_core.errors import SLLCWarning
from sllc_core.estimators import checks
from sllc_core.estimators.defaults import DEFAULT_GAMMA, PAPER_BETA
from sllc_core.evaluation.folds import shuffled_classes
from sllc_core.goodness import hinge_goodness, margin_goodness
from sllc_core.similarity import FactoredMatrix, Similarity
from sllc_core.solvers.learn_matrix import REGULARIZERS, effective_cost, learn_matrix
from sllc_core.solvers.reference import solve_reference

ZERO_MEAN = (
    "The two classes' reasonable points cancel out (μ = 0), so no matrix A can change the loss and nothing "
    "is learned. Use a kernel, or another reasonable fraction."
)


class BilinearSimilarity(Similarity, checks.SparseInputEstimator):
    """What `SLLC` and `OnlineSLLC` share: K_A(x, x′) = xᵀAx′, for the A that they leave in `matrix_`."""

    beta: float
    gamma: float
    reasonable_fraction: float
    matrix_: FactoredMatrix
    _keep_sparse = False

    @property
    def A_(self) -> Matrix:
        check_is_fitted(self)
        return self.matrix_.toarray()

    def query_factor(self, X: Any) -> Rows:
        rows = checks.query_rows(self, X)
        return self.matrix_.query_factor(rows, keep_sparse=self._keep_sparse)

    def landmark_factor(self, Z: Any) -> Rows:
        rows = checks.query_rows(self, Z)
        return self.matrix_.landmark_factor(rows, keep_sparse=self._keep_sparse)

    def _check_parameters(self) -> None:
        checks.check_positive("beta", self.beta)
        checks.check_positive("gamma", self.gamma)
        checks.check_positive("reasonable_fraction", self.reasonable_fraction, at_most=1)


class SLLC(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BilinearSimilarity):
    """Learn the bilinear similarity K_A(x, x′) = xᵀAx′ for two classes, on X exactly as given.

    With labels y = ±1 and μ the mean of yₖxₖ over the reasonable points, A minimises

        (1/N) Σᵢ [1 − yᵢ xᵢᵀAμ / γ]₊ + β · penalty(A)

    Parameters
    ----------
    beta : float
        The weight β of the penalty.
    gamma : float
        The margin γ.
    reasonable_fraction : float in (0, 1]
        The share of the rows that are reasonable points.
    regularizer : {"frobenius", "l21", "symmetric", "identity"}
        ‖A‖²_F, as in the paper; the sum of the rows' norms; ‖A‖²_F with A = Aᵀ; or ‖A − I‖²_F.
    solver : {"auto", "cvxpy"}
        "auto" solves an equivalent problem in d variables. "cvxpy" solves for all d² entries, as a reference.
    random_state : int, RandomState or None
        Seeds the draw of the reasonable points.
    class_weight : dict, "balanced" or None
        Weights on the hinge losses.

    Attributes
    ----------
    A_ : ndarray of shape (d, d)
        Built on request from the factors in `matrix_`.
    classes_ : ndarray of shape (2,)
        `classes_[1]` is the label +1.
    reasonable_indices_ : ndarray of int
    mean_ : ndarray of shape (d,)
        μ.
    cost_ : float
        C = ‖μ‖² / (2Nβγ²), the cost of the SVM that the Frobenius problem equals.
    objective_ : float
    duality_gap_ : float
        Relative: it certifies how far `objective_` can be from the optimum.
    goodness_ : float
        ε_T, the mean hinge loss on the training rows, without class weights.
    inside_margin_ : float
        The share of the training rows whose hinge loss is not 0.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from sllc_core import SLLC
    >>> X, y = make_blobs(centers=[(-3, 0), (3, 1)], random_state=0)
    >>> learner = SLLC(beta=0.01, gamma=0.5).fit(X, y)
    >>> learner.A_.shape, learner.similarity(X[:3], X).shape
    ((2, 2), (3, 100))
    >>> learner.transform(X).shape
    (100, 1)
    """

    def __init__(
        self,
        beta: float = PAPER_BETA,
        gamma: float = DEFAULT_GAMMA,
        reasonable_fraction: float = 1.0,
        regularizer: str = "frobenius",
        solver: str = "auto",
        random_state: Any = None,
        *,
        class_weight: checks.ClassWeight = None,
    ) -> None:
        self.beta = beta
        self.gamma = gamma
        self.reasonable_fraction = reasonable_fraction
        self.regularizer = regularizer
        self.solver = solver
        self.random_state = random_state
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, *, hinge_weights: Vector | None = None) -> Self:
        """Learn A. `hinge_weights` multiply the rows' hinge losses, beside `class_weight`."""
        self._check_parameters()
        X, y = checks.training_data(self, X, y)
        signs = checks.two_class_signs(y, self.classes_)
        signed_rows = scale_rows(X, signs)
        self._keep_sparse = sparse.issparse(X)
        self.reasonable_indices_ = draw_reasonable(signs, self.reasonable_fraction, self.random_state)
        self.mean_ = signed_mean(signed_rows, self.reasonable_indices_)
        if not self.mean_.any():
            warnings.warn(ZERO_MEAN, SLLCWarning, stacklevel=2)
        self.cost_ = effective_cost(float(self.mean_ @ self.mean_), len(y), self.beta, self.gamma)
        own = None if hinge_weights is None else checks.positive_weights(hinge_weights, len(y))
        weights = checks.hinge_weights(self.class_weight, y, own)
        solve = solve_reference if self.solver == "cvxpy" else learn_matrix
        solution = solve(
            signed_rows, self.mean_, self.beta, self.gamma, self.regularizer, row_weights=weights
        )
        self.matrix_, self.objective_, self.duality_gap_ = solution.matrix, solution.objective, solution.gap
        margins = signed_rows @ self.matrix_.times(self.mean_)
        self.goodness_ = hinge_goodness(margins, self.gamma)
        self.inside_margin_ = margin_goodness(margins, self.gamma)
        return self

    def transform(self, X: Any) -> Matrix:
        """The similarity map's coordinates: xᵀA in an orthonormal basis, so that distances are ‖Aᵀ(x − x′)‖.

        There are as many as A's rank: one, or two for "symmetric". "identity" keeps all d, and is dense.
        A = 0 gives one column of zeros.
        """
        rows = checks.query_rows(self, X)
        coordinates = self.matrix_.query_factor(rows)
        if self._n_features_out == coordinates.shape[1]:
            return coordinates
        axes = np.linalg.svd(self.matrix_.left, full_matrices=False).Vh
        return coordinates @ axes[: self._n_features_out].T

    @property
    def _n_features_out(self) -> int:
        return self.matrix_.size if self.matrix_.identity else max(self.matrix_.rank(), 1)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        checks.check_choice("regularizer", self.regularizer, REGULARIZERS)
        checks.check_choice("solver", self.solver, ("auto", "cvxpy"))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


def draw_reasonable(signs: Vector, fraction: float, random_state: Any) -> Indices:
    """Draw R, a stratified sample of at least one row. With one seed, a larger R holds every smaller one."""
    count = reasonable_count(fraction, len(signs))
    return np.arange(count) if count == len(signs) else np.sort(reasonable_order(signs, random_state)[:count])


def reasonable_count(fraction: float, n_rows: int) -> int:
    return max(1, round(fraction * n_rows))


def reasonable_order(signs: Vector, random_state: Any) -> Indices:
    """The rows in the order in which they join R."""
    # Each class is shuffled and spread evenly over [0, 1], so every prefix of the merged order is stratified.
    position = np.empty(len(signs))
    for members in shuffled_classes(signs, random_state):
        position[members] = (np.arange(len(members)) + 0.5) / len(members)
    return np.argsort(position, kind="stable")


def signed_mean(signed_rows: Rows, reasonable: Indices) -> Vector:
    """μ, the mean of yₖxₖ over R. A sum that cancels to rounding noise becomes exactly 0."""
    rows = signed_rows if len(reasonable) == signed_rows.shape[0] else signed_rows[reasonable]
    mean = np.full(len(reasonable), 1 / len(reasonable)) @ rows
    return mean if mean @ mean > 1e-26 * squared_norms(rows).max() else np.zeros_like(mean)

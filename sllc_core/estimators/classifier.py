"""The whole method as one classifier: raw features in, classes out."""

from dataclasses import replace
from typing import Any, Self

from scipy import sparse

from sllc_core.estimators import checks, one_against_rest
from sllc_core.estimators.base_classifier import BaseSLLCClassifier
from sllc_core.estimators.defaults import DEFAULT_GAMMA, DEFAULT_L1_PENALTY
from sllc_core.estimators.embedding import Embedding
from sllc_core.estimators.fitted import Fitted
from sllc_core.estimators.held_out import held_out_scores
from sllc_core.estimators.parameters import from_attributes
from sllc_core.estimators.recipe.beta import choose_beta
from sllc_core.estimators.sllc import SLLC
from sllc_core.evaluation.probabilities import Calibration


class SLLCClassifier(BaseSLLCClassifier):
    """Scaling → kernel PCA → unit ball → SLLC → landmarks.

    More than two classes are fitted one against the rest, over one shared embedding.

    Parameters
    ----------
    recipe : {"auto", "paper"}
        What fills the parameters that are left automatic. "auto" learns them from the training rows and
        their labels, weighs the columns, and keeps no row. "paper" has fixed rules, given below.
    beta : float or None
        As in `SLLC`. The paper's recipe takes None as 0.001.
    gamma, reasonable_fraction, regularizer, solver, class_weight
        As in `SLLC`. `gamma` is the paper's margin; the kernel's width is `sigma`.
    l1_penalty : float
        λ, as in `SparseSimilarityClassifier`.
    scaling : {"auto", "standard", "range", "none"}
        Robust, with learned column weights; mean 0 and variance 1, which is the paper's "auto"; the interval
        [−1, 1]; or as given. Sparse input stays sparse, and with over 1,000 features gets "range".
    kernel : {"auto", "gaussian", "polynomial", "none"} or None
        "auto" is Gaussian, except for sparse input with over 1,000 features, which gets none.
    sigma : float or None
        The kernel's width, after scaling. The paper's recipe takes the mean distance between rows.
    degree : int
        Of the polynomial kernel.
    n_components : int or None
        Kernel PCA components. The paper's recipe takes 3d (4d if d < 8), at most 300. Null ones are dropped.
    normalization : {"unit", "box", "global"}
        How rows enter the unit ball: each to length 1; components evened out, then one factor; one factor.
    intercept : bool
        Append a constant coordinate, since the method has no intercept of its own.
    max_basis : int
        The most points in kernel PCA's basis: group means, seldom over 400, or the paper's sampled rows.
    random_state : int, RandomState or None
        Seeds the recipe's samples, the prototypes and the reasonable points.
    n_prototypes : int or None
        Our extension of the paper: learn this many points from the labels, in place of kernel PCA and its
        basis of training rows. They need the Gaussian kernel. σ is learned too unless `sigma` is given, and
        `n_components` and `max_basis` play no part.
    threshold : float
        Of two classes, `predict` gives the second where the score is above this.

    Attributes
    ----------
    classes_ : ndarray
    beta_, sigma_, n_components_
        As given or as chosen. The last two are None with no kernel.
    column_weights_ : ndarray of shape (n_features,)
        How much each scaled feature counts in the kernel's distance. All are 1 unless they were learned.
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

    def __init__(
        self,
        beta: float | None = None,
        gamma: float = DEFAULT_GAMMA,
        reasonable_fraction: float = 1.0,
        *,
        regularizer: str = "frobenius",
        solver: str = "auto",
        l1_penalty: float = DEFAULT_L1_PENALTY,
        class_weight: checks.ClassWeight = None,
        scaling: str = "auto",
        kernel: str | None = "auto",
        sigma: float | None = None,
        degree: int = 3,
        n_components: int | None = None,
        normalization: str = "unit",
        intercept: bool = True,
        max_basis: int = 1000,
        random_state: Any = None,
        n_prototypes: int | None = None,
        recipe: str = "auto",
        threshold: float = 0.0,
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
        self.recipe = recipe
        self.threshold = threshold

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit every step. `sample_weight` weighs the rows' losses, and a row of weight 0 is left out."""
        X, y, weights, kept = checks.weighted_rows(*checks.training_data(self, X, y), sample_weight)
        learner = from_attributes(SLLC, self, beta=1.0 if self.beta is None else self.beta)
        learner._check_parameters()
        self.embedding_ = from_attributes(Embedding, self)
        points, steps = self.embedding_.fit_transform(X, y), self.embedding_.steps_
        if self.beta is None:
            learner.beta = choose_beta(points, y, learner, self.recipe, self.embedding_.cost_, weights)
        self.similarities_ = one_against_rest.learn_similarities(learner, points, y, weights)
        self.classifiers_ = one_against_rest.select_landmarks(
            self.similarities_, points, y, self.l1_penalty, self.class_weight, weights
        )
        del points  # the folds need room for their own
        held = held_out_scores(X, y, self.embedding_, steps, self.similarities_, self.l1_penalty, weights)
        fitted = Fitted.of(
            steps, self.similarities_, self.classifiers_, kept + 1, y, is_sparse=sparse.issparse(X)
        )
        self.fitted_ = replace(fitted, threshold=self.threshold, calibration=Calibration.fit(held))
        self.landmark_indices_ = kept[one_against_rest.all_landmarks(self.classifiers_)]
        self.beta_, self.sigma_, self.n_components_ = learner.beta, steps.sigma, steps.n_components
        self.column_weights_, self._is_weighted = steps.scaling.column_weights, weights is not None
        return self

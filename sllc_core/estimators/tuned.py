"""`SLLCClassifier`, tuned by cross-validation on its training rows."""

from collections.abc import Sequence
from copy import deepcopy
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from sllc_core.arrays import Labels, Matrix, Rows
from sllc_core.errors import SettingsError
from sllc_core.estimators import checks
from sllc_core.estimators.classifier import SLLCClassifier
from sllc_core.estimators.defaults import DEFAULT_GAMMA, DEFAULT_L1_PENALTY
from sllc_core.estimators.embedding import NORMALIZATIONS, SCALINGS, Embedding, check_prototypes
from sllc_core.estimators.search.path import beta_at_unit_cost
from sllc_core.estimators.search.prototypes import automatic_counts, search_prototypes
from sllc_core.estimators.search.search import Search, Trial
from sllc_core.estimators.search.space import Space, configured, rounded
from sllc_core.estimators.sllc import SLLC
from sllc_core.evaluation.folds import Fold, make_folds
from sllc_core.progress import Progress, silent

_EMBEDDING_FIXED = ("kernel", "degree", "intercept", "max_basis")
_LEARNER_FIXED = ("gamma", "reasonable_fraction", "regularizer", "class_weight")
FIXED = (*_EMBEDDING_FIXED, *_LEARNER_FIXED, "l1_penalty")
"""The parameters of `SLLCClassifier` that are passed through, not searched."""
_SEARCH_SHARE = 0.9


class SLLCClassifierCV(ClassifierMixin, TransformerMixin, checks.SparseInputEstimator):
    """Choose C, σ, the number of components, the normalisation and the scaling, then refit on all rows.

    Every embedding is screened by cross-validated least squares. On the best few, SLLC is cross-validated
    along C, and the lowest calibrated Brier score wins. C is reported as the β that gives it at `gamma`.

    Parameters
    ----------
    random_state : int, RandomState or None
        Seeds the folds, the basis sample and the reasonable points.
    cv : int
        The number of stratified folds. Large tables use only as many as hold out 3,000 rows.
    scalings, normalizations : sequence of str
        The values of `scaling` and `normalization` to try.
    sigma_factors : sequence of float
        The values of σ to try, as multiples of the mean distance between the scaled rows.
    components : sequence of int or None
        The numbers of components to try. None doubles from 4 to 256, or to 512 on small tables.
    gamma, reasonable_fraction, regularizer, l1_penalty, class_weight, kernel, degree, intercept, max_basis
        Held fixed, as in `SLLCClassifier`. Class weights also weigh the held-out rows.
    n_prototypes : int, "auto" or None
        As in `SLLCClassifier`; they are learned again in each fold, with σ, so `sigma_factors` and
        `components` play no part. "auto" tries 1, 2, 4, 8 and 16 a class, up to 128 in all, and takes the
        fewest whose loss is within a standard error of the lowest.

    Attributes
    ----------
    best_params_ : dict
        `SLLCClassifier(**best_params_, random_state=random_state)` fits the same model.
    best_estimator_ : SLLCClassifier
    best_score_ : float
        The winner's cross-validated accuracy. It flatters a little, since the same rows chose the winner.
    best_index_ : int
        The winner's position in `cv_results_`.
    cv_results_ : dict of arrays
        For each setting on which SLLC was validated: `param_C`, `param_scaling`, `param_sigma`,
        `param_n_components`, `param_normalization`, `param_n_prototypes`, `mean_test_score` (accuracy),
        `loss` and `rank_loss`.
    classes_, landmark_indices_, prototypes_
        As in `SLLCClassifier`.

    Examples
    --------
    >>> from sklearn.datasets import make_circles, make_moons
    >>> from sllc_core import SLLCClassifierCV
    >>> X, y = make_moons(noise=0.1, random_state=0)
    >>> search = SLLCClassifierCV(cv=3, components=[4, 16], random_state=0).fit(X, y)
    >>> search.best_params_["n_components"]
    16
    >>> X, y = make_circles(noise=0.05, factor=0.5, random_state=0)
    >>> len(SLLCClassifierCV(cv=3, n_prototypes="auto", random_state=0).fit(X, y).prototypes_)
    2
    """

    n_prototypes: int | str | None = None  # for pickles from before this parameter

    def __init__(
        self,
        random_state: Any = None,
        *,
        cv: int = 5,
        scalings: Sequence[str] = ("standard", "range"),
        sigma_factors: Sequence[float] = (2.0, 1.0, 0.5, 0.25, 0.125),
        components: Sequence[int] | None = None,
        normalizations: Sequence[str] = NORMALIZATIONS,
        gamma: float = DEFAULT_GAMMA,
        reasonable_fraction: float = 1.0,
        regularizer: str = "frobenius",
        l1_penalty: float = DEFAULT_L1_PENALTY,
        class_weight: checks.ClassWeight = None,
        kernel: str | None = "auto",
        degree: int = 3,
        intercept: bool = True,
        max_basis: int = 1000,
        n_prototypes: int | str | None = None,
    ) -> None:
        self.random_state = random_state
        self.cv = cv
        self.scalings = scalings
        self.sigma_factors = sigma_factors
        self.components = components
        self.normalizations = normalizations
        self.gamma = gamma
        self.reasonable_fraction = reasonable_fraction
        self.regularizer = regularizer
        self.l1_penalty = l1_penalty
        self.class_weight = class_weight
        self.kernel = kernel
        self.degree = degree
        self.intercept = intercept
        self.max_basis = max_basis
        self.n_prototypes = n_prototypes

    def fit(self, X: Any, y: Any, *, progress: Progress = silent) -> Self:
        """`progress(share, message)` is called often, and may raise to stop the search."""
        self._check_parameters()
        X, y = checks.training_data(self, X, y)
        search = self._search(X, y, lambda share, message: progress(_SEARCH_SHARE * share, message))
        trials, best = self._trials(search, X)
        self.cv_results_, self.best_index_ = _results(trials), trials.index(best)
        progress(_SEARCH_SHARE, "Fitting the chosen settings on all training rows")
        points = configured(search.embedding, best.candidate).fit_transform(X, y)
        beta = rounded(beta_at_unit_cost(points, y, search.learner) / best.cost)
        self.best_params_ = {"beta": beta, **vars(best.candidate), **self._values(FIXED)}
        self.best_score_ = best.accuracy
        self.best_estimator_ = SLLCClassifier(**self.best_params_, random_state=self.random_state).fit(X, y)
        self.landmark_indices_ = self.best_estimator_.landmark_indices_
        return self

    def decision_function(self, X: Any) -> Matrix:
        rows = checks.query_rows(self, X)
        return self.best_estimator_.decision_function(rows)

    def predict(self, X: Any) -> Labels:
        rows = checks.query_rows(self, X)
        return self.best_estimator_.predict(rows)

    def similarity(self, X: Any, Z: Any) -> Matrix:
        """As in `SLLCClassifier`."""
        queries, others = checks.query_rows(self, X), checks.query_rows(self, Z)
        return self.best_estimator_.similarity(queries, others)

    def transform(self, X: Any) -> Matrix:
        """As in `SLLCClassifier`."""
        rows = checks.query_rows(self, X)
        return self.best_estimator_._landmark_similarities(rows)

    def get_feature_names_out(self, input_features: Any = None) -> Labels:
        checks.check_input_features(self, input_features)
        return self.best_estimator_.get_feature_names_out()

    @property
    def prototypes_(self) -> Matrix | None:
        check_is_fitted(self)
        return self.best_estimator_.prototypes_

    def _search(self, X: Rows, y: Labels, progress: Progress) -> Search:
        seed = self.random_state
        if not isinstance(seed, Integral):  # one number, so that every candidate meets the same draws
            seed = check_random_state(deepcopy(seed)).randint(2**31 - 1)
        embedding = Embedding(
            **self._values(_EMBEDDING_FIXED), random_state=seed, class_weight=self.class_weight
        )
        learner = SLLC(**self._values(_LEARNER_FIXED), random_state=seed)
        return Search(make_folds(X, y, self.cv, seed), embedding, learner, self.l1_penalty, progress)

    def _trials(self, search: Search, X: Rows) -> tuple[list[Trial], Trial]:
        """All of them, and the winner."""
        fold = search.folds[0]
        if self.n_prototypes is None:
            components = self._components(fold) if self.components is None else self.components
            space = Space(self.scalings, self.sigma_factors, components, self.normalizations)
            trials = search.run(space.candidates(X, search.embedding))
            return trials, min(trials, key=lambda trial: trial.loss)
        check_prototypes(self.kernel, X)
        if self.n_prototypes == "auto":
            counts = automatic_counts(len(self.classes_), len(fold.train_labels))
        else:
            counts = [int(self.n_prototypes)]
        return search_prototypes(search, counts, self.scalings, self.normalizations)

    def _components(self, fold: Fold) -> list[int]:
        """Time grows with the square of the components, so 512 are tried only where rows are few."""
        rows = len(fold.train_labels)
        problems = 1 if len(self.classes_) == 2 else len(self.classes_)
        most = min(512 if rows * problems <= 1500 else 256, rows, self.max_basis)
        return [2**power for power in range(2, 10) if 2**power <= max(most, 4)]

    def _values(self, names: Sequence[str]) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}

    def _check_parameters(self) -> None:
        checks.check_count("cv", self.cv, lowest=2)
        for scaling in _listed("scalings", self.scalings):
            checks.check_choice("Each of scalings", scaling, SCALINGS)
        for normalization in _listed("normalizations", self.normalizations):
            checks.check_choice("Each of normalizations", normalization, NORMALIZATIONS)
        for factor in _listed("sigma_factors", self.sigma_factors):
            checks.check_positive("Each of sigma_factors", factor)
        for count in () if self.components is None else _listed("components", self.components):
            checks.check_count("Each of components", count)
        if self.n_prototypes not in (None, "auto"):
            checks.check_count('n_prototypes, unless it is "auto" or None,', self.n_prototypes)
        checks.check_positive("l1_penalty", self.l1_penalty, allow_zero=True)
        SLLC(**self._values(_LEARNER_FIXED))._check_parameters()
        Embedding(**self._values(_EMBEDDING_FIXED))._check_parameters()


def _listed(name: str, values: Any) -> Sequence[Any]:
    if np.ndim(values) != 1 or not len(values):
        raise SettingsError(f"{name} must be a list of one or more values to try, not {values!r}.")
    return values


def _results(trials: Sequence[Trial]) -> dict[str, Any]:
    losses = np.array([trial.loss for trial in trials])
    searched = vars(trials[0].candidate)
    return {
        "param_C": np.array([trial.cost for trial in trials]),
        **{f"param_{name}": np.array([vars(trial.candidate)[name] for trial in trials]) for name in searched},
        "mean_test_score": np.array([trial.accuracy for trial in trials]),
        "loss": losses,
        "rank_loss": losses.argsort(kind="stable").argsort() + 1,
    }

"""`SLLCClassifier`, tuned by cross-validation on its training rows."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.model_selection import check_cv
from sklearn.utils import check_random_state

from sllc_core.arrays import Indices, Labels, Rows, Vector, rounded
from sllc_core.datasets.limits import check_embedding
from sllc_core.errors import DataError, SettingsError
from sllc_core.estimators import checks
from sllc_core.estimators.base_classifier import BaseSLLCClassifier
from sllc_core.estimators.classifier import SLLCClassifier
from sllc_core.estimators.defaults import DEFAULT_GAMMA, DEFAULT_L1_PENALTY
from sllc_core.estimators.embedding import NORMALIZATIONS, Embedding, check_prototypes
from sllc_core.estimators.parameters import from_attributes
from sllc_core.estimators.recipe.basis import SMALLEST_GROUP
from sllc_core.estimators.scaling import SCALINGS
from sllc_core.estimators.search.path import beta_at_unit_cost
from sllc_core.estimators.search.prototypes import automatic_counts, search_prototypes
from sllc_core.estimators.search.search import CVResult, Search, best_result
from sllc_core.estimators.search.space import Candidate, Embedder, SearchSpace, configured
from sllc_core.estimators.sllc import SLLC
from sllc_core.evaluation.folds import Fold, Folds, make_folds
from sllc_core.progress import Progress, silent

_EMBEDDING_FIXED = ("kernel", "degree", "intercept", "max_basis", "recipe")
_LEARNER_FIXED = ("gamma", "reasonable_fraction", "regularizer", "class_weight")
FIXED = (*_EMBEDDING_FIXED, *_LEARNER_FIXED, "l1_penalty")
"""The parameters of `SLLCClassifier` that are passed through, not searched."""
_SEARCH_SHARE = 0.9
_SCALINGS = {"auto": ("auto",), "paper": ("standard", "range")}
_FINALISTS = {"auto": 3, "paper": 4}
_SIGMA_FACTORS = (2.0, 1.0, 0.5, 0.25, 0.125)
_CLEAR_GAIN = 2.0
"""The gain that beats the default, in standard errors. The best of many is ahead by one through luck."""


class SLLCClassifierCV(BaseSLLCClassifier):
    """Choose C, σ, the number of components, the normalisation and the scaling, then refit on all rows.

    Every embedding is screened by cross-validated least squares. On the best few, SLLC is cross-validated
    along C, and judged by the calibrated Brier score. C is reported as the β that gives it at `gamma`.
    The automatic recipe's own choice is validated too, and stays unless another is clearly better.

    Parameters
    ----------
    random_state : int, RandomState or None
        Seeds the folds, the basis sample and the reasonable points.
    cv : int, a scikit-learn splitter, or an iterable of (train, test) positions
        A number gives stratified folds that keep copied rows together. Large tables then use only as many
        as hold out 3,000 rows. A splitter such as `GroupKFold` gets the `groups` given to `fit`.
    scalings, normalizations : sequence of str
        The values of `scaling` and `normalization` to try. None is the recipe's own scaling, and under the
        paper's recipe "range" too.
    sigma_factors : sequence of float or None
        The values of σ to try, as multiples of the mean distance between the scaled rows. None tries 2, 1,
        ½, ¼ and ⅛.
    components : sequence of int or None
        The numbers of components to try. None doubles from 4 to 256, or to 512 on small tables. Giving
        these or `sigma_factors` keeps the recipe's own choice out of the search.
    recipe, gamma, reasonable_fraction, regularizer, l1_penalty, class_weight
        Held fixed, as in `SLLCClassifier`. Class weights also weigh the held-out rows.
    kernel, degree, intercept, max_basis
        Likewise.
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
    kept_default_ : bool
        Whether the winner is the automatic recipe's own choice.
    best_index_ : int
        The winner's position in `cv_results_`.
    cv_results_ : dict of arrays
        For each setting on which SLLC was validated: `param_C`, `param_scaling`, `param_sigma`,
        `param_n_components`, `param_normalization`, `param_n_prototypes`, `mean_test_score` (accuracy),
        `loss` and `rank_loss`.
    classes_, landmark_indices_, prototypes_, beta_, sigma_, n_components_, column_weights_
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

    def __init__(
        self,
        random_state: Any = None,
        *,
        cv: Any = 5,
        scalings: Sequence[str] | None = None,
        sigma_factors: Sequence[float] | None = None,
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
        recipe: str = "auto",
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
        self.recipe = recipe

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None, progress: Progress = silent
    ) -> Self:
        """Search, then refit. `progress(share, message)` is called often, and may raise to stop it."""
        self._check_parameters()
        given = checks.training_data(self, X, y)
        X, y, weights, kept = checks.weighted_rows(*given, sample_weight)
        seed = self._seed()
        embedding = from_attributes(Embedding, self, random_state=seed, n_prototypes=None)
        learner = from_attributes(SLLC, self, random_state=seed)
        learner._check_parameters()
        embedding._check_parameters()
        if self.components is not None and self.n_prototypes is None:  # before the search, which may be long
            fewest = from_attributes(Embedding, self, n_components=min(self.components))
            check_embedding(X.shape[0], fewest.most_components(X))
        search = Search(
            self._folds(*given, groups, kept, weights, seed),
            Embedder(embedding),
            learner,
            self.l1_penalty,
            lambda share, message: progress(_SEARCH_SHARE * share, message),
        )
        results, best, self.kept_default_ = self._run_search(search, X, y)
        self.cv_results_ = _results_table(results)
        self.best_index_, self.best_score_ = results.index(best), best.accuracy
        progress(_SEARCH_SHARE, "Fitting the chosen settings on all training rows")
        fixed = {name: getattr(self, name) for name in FIXED}
        self.best_params_: dict[str, Any] = {"beta": None, **vars(best.candidate), **fixed}
        if not self.kept_default_:
            points = configured(embedding, best.candidate).fit_transform(X, y)
            self.best_params_["beta"] = rounded(beta_at_unit_cost(points, y, learner) / best.cost)
        self.best_estimator_ = SLLCClassifier(**self.best_params_, random_state=self.random_state).fit(
            *given, sample_weight
        )
        for name in ("fitted_", "landmark_indices_", "beta_", "sigma_", "n_components_", "column_weights_"):
            setattr(self, name, getattr(self.best_estimator_, name))
        if self.kept_default_:
            self.best_params_ |= {
                name: getattr(self, f"{name}_") for name in ("beta", "sigma", "n_components")
            }
        return self

    def _seed(self) -> Any:
        """Turn `random_state` into one number, so that every candidate meets the same draws."""
        seed = 0 if self.random_state is None and self.recipe == "auto" else self.random_state
        return seed if isinstance(seed, Integral) else check_random_state(deepcopy(seed)).randint(2**31 - 1)

    def _folds(
        self, X: Rows, y: Labels, groups: Any, kept: Indices, weights: Vector | None, seed: Any
    ) -> Folds:
        """Make folds of the `kept` rows. A splitter's positions count all the rows."""
        if isinstance(self.cv, Integral):
            if groups is not None:
                raise SettingsError("groups needs a splitter that uses them. Give cv=GroupKFold(), for one.")
            return make_folds(
                X[kept], y[kept], int(self.cv), seed, keep_copies=self.recipe == "auto", weights=weights
            )
        splits = check_cv(self.cv, y, classifier=True).split(X, y, groups)
        places = (tuple(np.flatnonzero(np.isin(kept, side)) for side in split) for split in splits)
        folds = Folds.of(X[kept], y[kept], places, weights)
        if not folds.parts or any(
            len(np.unique(each.train_labels)) < len(self.classes_) for each in folds.parts
        ):
            raise DataError(
                "Every fold of cv needs every class among its training rows. Use a stratified cv."
            )
        return folds

    def _run_search(self, search: Search, X: Rows, y: Labels) -> tuple[list[CVResult], CVResult, bool]:
        """Search, and give every result, the winner, and whether that is the recipe's own choice."""
        fold = search.folds.parts[0]
        scalings = _listed("scalings", self.scalings) or _SCALINGS[self.recipe]
        if self.n_prototypes is not None:
            check_prototypes(self.kernel, X)
            automatic = automatic_counts(len(self.classes_), len(fold.train_labels))
            counts = automatic if self.n_prototypes == "auto" else [int(self.n_prototypes)]
            return *search_prototypes(search, counts, scalings, self.normalizations), False
        is_open = self.recipe == "auto" and self.sigma_factors is None and self.components is None
        default = (
            search.default(Candidate(scalings[0], None, None, self.normalizations[0])) if is_open else None
        )
        space = SearchSpace(
            scalings,
            _listed("sigma_factors", self.sigma_factors) or _SIGMA_FACTORS,
            _listed("components", self.components) or self._components(fold),
            self.normalizations,
        )
        results = search.run(space.candidates(X, y, search.embedder.embedding), _FINALISTS[self.recipe])
        best = best_result(results)
        if default and (default.accuracy >= best.accuracy or default.is_as_good_as(best, _CLEAR_GAIN)):
            best = default
        return [default, *results] if default else results, best, best is default

    def _components(self, fold: Fold) -> list[int]:
        """List the component counts to try. Time grows with their square, so 512 needs few rows."""
        rows = len(fold.train_labels)
        problems = 1 if len(self.classes_) == 2 else len(self.classes_)
        basis = rows if self.recipe == "paper" else min(max(rows // SMALLEST_GROUP, min(rows, 16)), 256)
        most = min(512 if rows * problems <= 1500 else 256, basis, self.max_basis)
        return [2**power for power in range(2, 10) if 2**power <= max(most, 4)]

    def _check_parameters(self) -> None:
        if isinstance(self.cv, str) or not (hasattr(self.cv, "split") or isinstance(self.cv, Iterable)):
            checks.check_count("cv, unless it is a splitter,", self.cv, lowest=2)
        for scaling in _listed("scalings", self.scalings):
            checks.check_choice("Each of scalings", scaling, SCALINGS)
        for normalization in _listed("normalizations", self.normalizations):
            checks.check_choice("Each of normalizations", normalization, NORMALIZATIONS)
        for factor in _listed("sigma_factors", self.sigma_factors):
            checks.check_positive("Each of sigma_factors", factor)
        for count in _listed("components", self.components):
            checks.check_count("Each of components", count)
        if self.n_prototypes not in (None, "auto"):
            checks.check_count('n_prototypes, unless it is "auto" or None,', self.n_prototypes)
        checks.check_positive("l1_penalty", self.l1_penalty, allow_zero=True)


def _listed(name: str, values: Any) -> Sequence[Any]:
    if values is None and name != "normalizations":
        return ()
    if np.ndim(values) != 1 or not len(values):
        raise SettingsError(f"{name} must be a list of one or more values to try, not {values!r}.")
    return list(values)


def _results_table(results: Sequence[CVResult]) -> dict[str, Any]:
    losses = np.array([result.loss for result in results])
    searched = vars(results[0].candidate)
    return {
        "param_C": np.array([result.cost for result in results]),
        **{f"param_{name}": np.array([vars(each.candidate)[name] for each in results]) for name in searched},
        "mean_test_score": np.array([result.accuracy for result in results]),
        "loss": losses,
        "rank_loss": losses.argsort(kind="stable").argsort() + 1,
    }

"""Checks of parameters, rows and labels that the estimators share."""

import math
from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from sllc_core.arrays import Indices, Labels, Rows, Vector
from sllc_core.errors import DataError, SettingsError

ClassWeight: TypeAlias = str | Mapping[Any, float] | None


class SparseInputEstimator(BaseEstimator):
    """Tells scikit-learn that sparse rows are accepted."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def check_positive(
    name: str, value: Any, *, at_most: float = math.inf, below: float = math.inf, allow_zero: bool = False
) -> None:
    is_number = isinstance(value, Real) and -math.inf < float(value) < below
    if not is_number or not (0 < value <= at_most or (allow_zero and value == 0)):
        lowest = "0 or more" if allow_zero else "above 0"
        highest = f" and at most {at_most:g}" if math.isfinite(at_most) else ""
        highest += f" and below {below:g}" if math.isfinite(below) else ""
        raise SettingsError(f"{name} must be a number {lowest}{highest}, not {value!r}.")


def check_count(name: str, value: Any, lowest: int = 1, highest: float = math.inf) -> None:
    if not isinstance(value, Integral) or not lowest <= int(value) <= highest:
        limits = f"of {lowest} or more" if highest == math.inf else f"from {lowest} to {highest}"
        raise SettingsError(f"{name} must be a whole number {limits}, not {value!r}.")


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise SettingsError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def as_rows(X: Any) -> Rows:
    if not sparse.issparse(X):
        return X
    rows = sparse.csr_array(X)
    # SciPy sorts indices in place, which a read-only matrix does not allow.
    is_writable = rows.data.flags.writeable and rows.indices.flags.writeable
    return rows if is_writable or rows.has_canonical_format else rows.copy()


def training_data(estimator: BaseEstimator, X: Any, y: Any) -> tuple[Rows, Labels]:
    """Validate X and class labels y, and record the features and `classes_` on the estimator."""
    ready = _is_finite_matrix(X) and type(y) is np.ndarray and y.dtype.kind in "biu" and y.shape == (len(X),)
    X, y = validate_data(estimator, X, y, skip_check_array=ready, accept_sparse="csr", dtype=np.float64)
    # Whole numbers are always classes, and the check costs as much as a small fit.
    if y.dtype.kind not in "biu":
        check_classification_targets(y)
    estimator.classes_ = np.unique(y)
    if len(estimator.classes_) < 2:
        raise DataError("The labels hold only one class. Give rows of at least two classes.")
    return as_rows(X), y


def query_rows(estimator: BaseEstimator, X: Any) -> Rows:
    """Validate X against the features that a fitted estimator has seen."""
    width = None if hasattr(estimator, "feature_names_in_") else getattr(estimator, "n_features_in_", None)
    if _is_finite_matrix(X) and X.shape[1] == width:
        return X
    check_is_fitted(estimator)
    return as_rows(validate_data(estimator, X, accept_sparse="csr", dtype=np.float64, reset=False))


def _is_finite_matrix(X: Any) -> bool:
    """Whether X can skip scikit-learn's conversion, which costs more than a small fit or prediction."""
    return (
        type(X) is np.ndarray
        and X.dtype == np.float64
        and X.ndim == 2
        and X.size > 0
        and bool(np.isfinite(X).all())
    )


def two_class_signs(y: Labels, classes: Labels) -> Vector:
    """+1 for `classes[1]` and −1 for `classes[0]`."""
    if len(classes) != 2:
        raise DataError(
            f"Only binary classification is supported. The labels hold {len(classes)} classes: "
            "use SLLCClassifier, which fits one class against the rest."
        )
    return np.where(y == classes[1], 1.0, -1.0)


def hinge_weights(class_weight: ClassWeight, y: Labels, own: Vector | None = None) -> Vector | None:
    """The weight of each row's hinge loss: its class's times its `own`. None when all count alike."""
    if class_weight is None:
        return own
    return positive_weights(compute_sample_weight(class_weight, y) * (1 if own is None else own), len(y))


def weighted_rows(X: Rows, y: Labels, sample_weight: Any) -> tuple[Rows, Labels, Vector | None, Indices]:
    """The rows that count, their labels, their weights scaled to a mean of 1, and their positions."""
    if sample_weight is None:
        return X, y, None, np.arange(len(y))
    weights = np.asarray(sample_weight, dtype=np.float64)
    weights = weights if weights.ndim else np.full(len(y), weights)
    if weights.shape != y.shape or not (np.isfinite(weights) & (weights >= 0)).all():
        raise SettingsError(f"sample_weight needs one number of 0 or more for each of the {len(y):,} rows.")
    kept = np.flatnonzero(weights)
    if len(np.unique(y[kept])) < len(np.unique(y)):
        raise DataError("Every sample weight of a class is zero. Leave that class out, or give it weight.")
    return X[kept], y[kept], weights[kept] / weights[kept].mean(), kept


def positive_weights(weights: Any, n_rows: int) -> Vector:
    values = np.asarray(weights, dtype=np.float64)
    if values.shape != (n_rows,) or not (np.isfinite(values) & (values > 0)).all():
        raise SettingsError(
            f"Each of the {n_rows:,} rows needs one weight above 0. Leave out rows that should not count."
        )
    return values

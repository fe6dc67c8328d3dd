"""Read the rows given to `SLLCDisplay.from_estimator`, and check that the estimator was fitted on them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import Pipeline

from sllc_core.arrays import Indices, Rows, dense, scale_rows
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.entries import UPLOAD
from sllc_core.datasets.preparation import Preparation
from sllc_core.datasets.split import split_rows
from sllc_core.errors import DataError, SettingsError
from sllc_core.estimators.checks import ClassWeight, query_rows
from sllc_core.estimators.classifier import SLLCClassifier
from sllc_core.estimators.sllc import signed_mean
from sllc_core.estimators.tuned import SLLCClassifierCV
from sllc_core.goodness import hinge_goodness
from sllc_core.messages import listed, named
from sllc_core.run.embedded import Embedded
from sllc_core.run.fit import Run, Stages, evaluate
from sllc_core.run.settings import PATH_SLIDERS, Settings
from sllc_core.run.stage_cache import StageCache

_REMEDY = "Give its training rows as X and y, in the same order, and held-out rows as X_test and y_test."


@dataclass(frozen=True)
class _Settings(Settings):
    """Settings with any class weights, as an estimator may have."""

    weights: Any = None

    @property
    def class_weight(self) -> Any:
        return self.weights


@dataclass(frozen=True)
class _NamedSparse(Preparation):
    """Sparse columns with the names that a pipeline gave them, such as words."""

    output_names: tuple[str, ...] = ()


def run_from_estimator(model: Any, X: Any, y: Any, X_test: Any, y_test: Any) -> Run:
    """Make a run of a fitted model, on the rows as its classifier gets them after any earlier steps."""
    if (X_test is None) != (y_test is None):
        raise SettingsError("Give both X_test and y_test, or neither.")
    earlier, last = _steps(model)
    fitted = last.best_estimator_ if isinstance(last, SLLCClassifierCV) else last
    rows, labels = _read(earlier, last, X, y, "")
    test_rows, test_labels = (
        (rows, labels) if X_test is None else _read(earlier, last, X_test, y_test, "_test")
    )
    names = _column_names(earlier, last)
    if sparse.issparse(rows):
        test_rows = sparse.csr_array(test_rows)
        features = sparse.vstack([rows, test_rows], format="csr")
        preparation: Preparation = _NamedSparse((), len(names), output_names=names)
    else:
        test_rows = dense(test_rows)
        features = pd.DataFrame(np.vstack([rows, test_rows]), columns=names)
        preparation = Preparation.fit(features[: len(labels)])
    dataset = Dataset(
        type(last).__name__,
        features,
        names,
        "",
        tuple(map(str, fitted.classes_)),
        np.r_[labels, test_labels],
        np.r_[1 : len(labels) + 1, 1 : len(test_labels) + 1],
        n_train=len(labels),
    )
    settings, steps = _settings(fitted), fitted.embedding_.steps_
    train = steps(rows)
    test = train if X_test is None else steps(test_rows)
    notices = (
        *_model_notices(earlier, fitted),
        *(() if X_test is None else _overlap_notice(rows, test_rows)),
    )
    split = split_rows(dataset, settings.test_share, settings.seed)
    data = Embedded(dataset, split, preparation, steps, train, test, notices, is_held_out=X_test is not None)
    outcome = evaluate("SLLC", fitted.classifiers_, data, fitted.fitted_.threshold)
    run = Run(
        settings, data, tuple(fitted.similarities_), outcome, fitted.fitted_, Stages(StageCache(), None)
    )
    _check_training_rows(run, after_steps=bool(earlier))
    return run


def _steps(model: Any) -> tuple[list[Any], SLLCClassifier | SLLCClassifierCV]:
    """The transformers in front of the classifier, and the classifier, through pipelines and searches."""
    if isinstance(model, SLLCClassifier | SLLCClassifierCV):
        if not hasattr(model, "landmark_indices_"):
            raise SettingsError(f"This {type(model).__name__} is not fitted yet. Call fit(X, y) first.")
        return [], model
    if isinstance(model, Pipeline):
        *front, final = (step for _, step in model.steps)
        earlier, last = _steps(final)
        return [step for step in front if step not in (None, "passthrough")] + earlier, last
    if hasattr(model, "best_estimator_"):
        return _steps(model.best_estimator_)
    raise SettingsError(
        f"This {type(model).__name__} cannot be shown. Give a fitted SLLCClassifier or SLLCClassifierCV, "
        "alone or at the end of a Pipeline."
    )


def _read(earlier: list[Any], last: Any, X: Any, y: Any, suffix: str) -> tuple[Rows, Indices]:
    try:
        for step in earlier:
            X = step.transform(X)
        rows = query_rows(last, X)
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        cause = " ".join(str(error).split())[:200].rstrip(".")
        raise DataError(
            f"The model cannot read X{suffix}: {cause}. Give rows like those that it was fitted on."
        ) from error
    values = np.ravel(y)
    if len(values) != rows.shape[0]:
        raise DataError(
            f"X{suffix} has {rows.shape[0]:,} rows, but y{suffix} has {len(values):,} labels. Give one a row."
        )
    labels = pd.Index(last.classes_, dtype=object).get_indexer(pd.Index(values, dtype=object))
    if len(unknown := pd.unique(values[labels < 0])):
        raise DataError(
            f"y{suffix} holds {named(unknown)}, but the model's classes are {named(last.classes_)}. "
            "Give the labels as they were given to fit."
        )
    return rows, labels


def _column_names(earlier: list[Any], last: Any) -> tuple[str, ...]:
    names = getattr(last, "feature_names_in_", None)
    if names is None:
        with suppress(AttributeError):  # a step need not name its output
            names = reduce(lambda given, step: step.get_feature_names_out(given), earlier, None)
    if names is None or len(set(names)) != last.n_features_in_:
        names = [f"column {at + 1}" for at in range(last.n_features_in_)]
    return tuple(map(str, names))


def _settings(fitted: SLLCClassifier) -> Settings:
    """Read from the estimator the settings that the baseline and the sliders need."""
    learner, weights = fitted.similarities_[0], fitted.class_weight
    by_position: ClassWeight = {} if fitted._is_weighted else weights
    if isinstance(weights, Mapping):
        by_position = {at: weights.get(label, 1.0) for at, label in enumerate(fitted.classes_)}
    return _Settings(
        UPLOAD,
        seed=int(learner.random_state) if isinstance(learner.random_state, Integral) else 0,
        regularizer=learner.regularizer,
        l1_penalty=float(fitted.classifiers_[0].l1_penalty),
        balanced=weights is not None,
        weights=by_position,
        recipe=fitted.recipe,
        threshold=float(fitted.threshold),
        **{name: float(getattr(learner, name)) for name in PATH_SLIDERS},  # type: ignore[arg-type]
    )


def _check_training_rows(run: Run, *, after_steps: bool) -> None:
    """Refuse rows that are not the training rows, going by their number, μ, ε_T and the landmarks."""
    given, count = len(run.data.train_labels), len(run.sllc.classifiers[0].alpha_)
    if given != count:
        raise DataError(f"The model was fitted on {count:,} rows, but X has {given:,}. {_REMEDY}")
    # Steps such as a randomised PCA give slightly other rows while they are being fitted.
    tolerance = 0.1 if after_steps else 1e-6
    for found, kept in _traces(run):
        if np.linalg.norm(found - kept) > tolerance * np.linalg.norm(kept) + 1e-9:
            cause = ", or a step such as TargetEncoder now encodes them differently" if after_steps else ""
            raise DataError(f"X and y are not the rows that the model was fitted on{cause}. {_REMEDY}")


def _traces(run: Run) -> Iterator[tuple[Any, Any]]:
    """What the training rows left in the fit: as found from the given rows, and as kept."""
    for problem, (learner, classifier) in enumerate(zip(run.similarities, run.sllc.classifiers, strict=True)):
        signed = scale_rows(run.data.train, run.signs(problem))
        yield dense(run.data.train[classifier.landmark_indices_]), dense(classifier.landmarks_)
        yield signed_mean(signed, learner.reasonable_indices_), learner.mean_
        # Beside 1, since ε_T may be 0.
        margins = signed @ learner.matrix_.times(learner.mean_)
        yield 1 + hinge_goodness(margins, learner.gamma), 1 + learner.goodness_


def _model_notices(earlier: list[Any], fitted: SLLCClassifier) -> Iterator[str]:
    if earlier:
        yield f"Columns and values are those after {listed([type(step).__name__ for step in earlier])}."
    if fitted.prototypes_ is not None:
        yield "Cosine gets the same learned prototypes, and the sliders do not move them."


def _overlap_notice(rows: Rows, test_rows: Rows) -> Iterator[str]:
    direction = np.random.default_rng(0).normal(size=rows.shape[1])
    seen, tested = (sparse.csr_array(each) @ direction for each in (rows, test_rows))
    if count := np.count_nonzero(np.isin(tested, seen)):
        yield f"The figures are flattered: {count:,} of {len(tested):,} test rows equal a training row."

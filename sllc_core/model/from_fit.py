"""From a run or a fitted estimator to a `Model`."""

from typing import Any

import numpy as np
from scipy import sparse

from sllc_core.arrays import Indices
from sllc_core.datasets.dataset import Layout
from sllc_core.datasets.preparation import NumberInput, Preparation
from sllc_core.errors import SettingsError
from sllc_core.estimators.classifier import SLLCClassifier
from sllc_core.estimators.sllc import SLLC
from sllc_core.estimators.sparse_classifier import SparseSimilarityClassifier
from sllc_core.model.model import Model, Scorer
from sllc_core.run.fit import Run


def as_model(fitted: Any) -> Model:
    """`fitted` is a run, a fitted `SLLCClassifier` or `SLLCClassifierCV`, or already a model."""
    if isinstance(fitted, Model):
        return fitted
    if isinstance(fitted, Run):
        return _from_run(fitted)
    classifier = getattr(fitted, "best_estimator_", fitted)
    if not isinstance(classifier, SLLCClassifier) or not hasattr(classifier, "classifiers_"):
        raise SettingsError(
            f"This {type(fitted).__name__} cannot be saved. Give the result of fit_run, or an "
            "SLLCClassifier or SLLCClassifierCV that has been fitted."
        )
    return _from_estimator(classifier, getattr(fitted, "feature_names_in_", None))


def _from_run(run: Run) -> Model:
    data = run.data
    source_rows = run.dataset.source_rows[data.split.train]
    scorers = tuple(
        _scorer(learner, classifier, source_rows, data.train_labels)
        for learner, classifier in zip(run.similarities, run.sllc.classifiers, strict=True)
    )
    return Model(
        data.preparation,
        data.steps,
        scorers,
        run.dataset.class_values,
        fills_missing=True,
        settings=_recorded(run.record()),
        data_name=run.dataset.name,
        test_accuracy=run.sllc.accuracy,
    )


def _from_estimator(fitted: SLLCClassifier, names: Any) -> Model:
    steps, first = fitted.embedding_.steps_, fitted.classifiers_[0]
    width, n_rows = fitted.n_features_in_, len(first.alpha_)
    if sparse.issparse(steps.kernel_map.basis if steps.kernel_map else first.landmarks_):
        preparation = Preparation((), width)
    else:
        columns = tuple(f"column {at + 1}" if names is None else str(names[at]) for at in range(width))
        preparation = Preparation(tuple(NumberInput(name, 0.0) for name in columns), None, Layout(columns))
    scorers = tuple(
        _scorer(learner, classifier, np.arange(1, n_rows + 1), np.full(n_rows, -1))
        for learner, classifier in zip(fitted.similarities_, fitted.classifiers_, strict=True)
    )
    classes = tuple(_recorded(label) for label in fitted.classes_)
    return Model(
        preparation, steps, scorers, classes, fills_missing=False, settings=_recorded(fitted.get_params())
    )


def _scorer(
    learner: SLLC, classifier: SparseSimilarityClassifier, source_rows: Indices, labels: Indices
) -> Scorer:
    chosen = classifier.landmark_indices_
    return Scorer(
        learner.matrix_,
        classifier.landmarks_,
        source_rows[chosen],
        labels[chosen],
        classifier.alpha_[chosen],
        float(classifier.scale_),
        classifier.weights_,
    )


def _recorded(value: Any) -> Any:
    """The value in JSON's own types, or else as text."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, dict):
        return {str(key): _recorded(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [_recorded(each) for each in value]
    return value if value is None or isinstance(value, str | int | float) else str(value)

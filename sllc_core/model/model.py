"""A fitted model as nothing but names and numbers, which predicts exactly as the fit that it came from."""

import reprlib
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from sllc_core.arrays import Labels, Matrix, Rows
from sllc_core.datasets.dataset import Layout
from sllc_core.datasets.names import Label
from sllc_core.datasets.preparation import NumberInput, Preparation
from sllc_core.errors import DataError, SettingsError, SLLCWarning
from sllc_core.estimators.cost import embedding_cost
from sllc_core.estimators.embedding import EmbeddingSteps
from sllc_core.estimators.fitted import Fitted
from sllc_core.messages import counted, named
from sllc_core.model.ranges import far_values
from sllc_core.run.fit import Run

_CHUNK_CELLS = 25_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted record, with what it takes to read a table for it and to name its answers."""

    preparation: Preparation
    fitted: Fitted
    classes: tuple[Label, ...]
    fills_missing: bool
    """False for a model made from an estimator, which never learned what a typical value is."""
    settings: Mapping[str, Any]
    """A record of how the model was fitted. Predictions do not depend on it."""
    data_name: str | None = None
    test_accuracy: float | None = None

    def predict(self, X: Any) -> Labels:
        """The class of each row of a pandas, polars or Arrow table, a path, an array or a sparse matrix.

        Tables and files are matched by column name, and arrays by the order of `feature_names`.
        What deserves notice, such as an unseen category, comes as an `SLLCWarning`.
        """
        return np.array(self.classes)[self.fitted.answers(self.scores(self._features(X)))]

    def predict_proba(self, X: Any) -> Matrix:
        """Each row's probabilities, in the order of `classes`. The threshold plays no part."""
        return self.fitted.probabilities(self.scores(self._features(X)))

    def decision_function(self, X: Any) -> Matrix:
        """Score each row: once for two classes, above `threshold` for `classes[1]`; else once a class."""
        scores = self.scores(self._features(X))
        return scores[:, 0] if self.n_scores == 1 else scores

    @property
    def threshold(self) -> float:
        return self.fitted.threshold

    @property
    def steps(self) -> EmbeddingSteps:
        return self.fitted.steps

    @property
    def n_scores(self) -> int:
        return self.fitted.sums.shape[1]

    @property
    def feature_names(self) -> tuple[str, ...]:
        return self.preparation.input_names

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.preparation.layout.spelled(self.classes)

    @property
    def scored_classes(self) -> tuple[str, ...]:
        """The class that each score speaks for."""
        return self.class_names[-self.n_scores :]

    def scores(self, features: pd.DataFrame | Rows) -> Matrix:
        """Score features in the preparation's own columns and types, with one column a score."""
        count = features.shape[0]
        step = count if self.preparation.sparse_width else _CHUNK_CELLS // len(self.steps.scaling.factor) + 1
        parts = (features[at : at + step] for at in range(0, count, step))
        return np.vstack([self.fitted.scores(self.prepared(part)) for part in parts])

    def prepared(self, features: pd.DataFrame | Rows) -> Rows:
        if isinstance(features, pd.DataFrame) and not self.fills_missing:
            _refuse_gaps(features)
        return self.preparation.transform(features)

    def far_values(self, features: pd.DataFrame | Rows) -> list[str]:
        """A notice for each column whose values lie far from the training rows'."""
        return far_values(features, self.preparation, self.steps.scaling)

    def _features(self, X: Any) -> pd.DataFrame | Rows:
        from sllc_core.reading.read import read_query  # Explore's first picture needs no reader

        features, notices = read_query(X, self.preparation)
        for notice in (*notices, *self.far_values(features)):
            warnings.warn(notice, SLLCWarning, stacklevel=3)
        return features

    def __repr__(self) -> str:
        width = self.preparation.sparse_width or len(self.preparation.inputs)
        classes = reprlib.repr(self.classes)
        return f"Model(classes={classes}, features={width}, landmarks={self.fitted.n_landmarks})"


def as_model(source: Any, *, probabilities: bool = True) -> Model:
    """The model of a run, or of a fitted `SLLCClassifier` or `SLLCClassifierCV`. A model stays as it is.

    A run's probabilities take about as long as its fit, so whoever needs none says so.
    """
    if isinstance(source, Model):
        return source
    if isinstance(source, Run):
        fitted, dataset = source.calibrated() if probabilities else source.fitted, source.dataset
        about = _as_json(source.record() | {"edits": ""}), dataset.name, source.sllc.accuracy
        layout = replace(dataset.layout, classes=dataset.classes)  # a class that was left out goes unnamed
        preparation = replace(source.data.preparation, layout=layout)
        return Model(preparation, fitted, dataset.class_values, True, *about)
    estimator = getattr(source, "best_estimator_", source)
    if not isinstance(getattr(estimator, "fitted_", None), Fitted):
        raise SettingsError(
            f"This {type(source).__name__} cannot be saved. Give the result of fit_run, or an "
            "SLLCClassifier or SLLCClassifierCV that has been fitted."
        )
    width = estimator.n_features_in_
    preparation = Preparation((), width)
    if not estimator.fitted_.is_sparse:
        names = tuple(
            map(str, getattr(source, "feature_names_in_", [f"column {at + 1}" for at in range(width)]))
        )
        preparation = Preparation(tuple(NumberInput(name, 0.0) for name in names), None, Layout(names))
    classes = tuple(map(_as_json, estimator.classes_))
    return Model(preparation, estimator.fitted_, classes, False, _as_json(estimator.get_params()))


def _as_json(value: Any) -> Any:
    """The value in JSON's own types, or else as text."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, dict):
        return {str(key): _as_json(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [_as_json(each) for each in value]
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _refuse_gaps(features: pd.DataFrame) -> None:
    if len(gaps := features.columns[features.isna().any()]):
        raise DataError(
            f"Cells are missing in {named(gaps)}, and this model was saved from an estimator, which has no "
            "values to put in their place. Fill them, or remove those rows."
        )


@dataclass(frozen=True)
class Cost:
    """What one prediction really costs. Few landmarks do not make it cheap when a kernel comes first.

    Counted in the multiplications of the matrix products, for one row in which no value is zero.
    """

    landmarks: int
    basis_rows: int
    kernel: int
    """For comparing the row with the basis, and projecting the result."""
    scoring: int
    """For the similarity to the landmarks, which are summed beforehand."""
    noun: str = "basis point"

    @property
    def total(self) -> int:
        return self.kernel + self.scoring

    @property
    def basis(self) -> str:
        return counted(self.basis_rows, self.noun)

    def sentence(self) -> str:
        landmarks = counted(self.landmarks, "landmark")
        if not self.basis_rows:
            return (
                f"A prediction takes at most {self.total:,} multiplications, for {landmarks} and no kernel."
            )
        return (
            f"A prediction takes about {self.total:,} multiplications: {self.scoring:,} for {landmarks}, and "
            f"{self.kernel:,} to compare the row with {self.basis} first."
        )


def model_cost(model: Model) -> Cost:
    fitted, kernel_map = model.fitted, model.steps.kernel_map
    scoring = fitted.sums.size + model.n_scores
    if kernel_map is None:
        return Cost(fitted.n_landmarks, 0, 0, scoring)
    noun = "prototype" if kernel_map.learned else "training row" if kernel_map.of_rows else "group mean"
    return Cost(fitted.n_landmarks, kernel_map.basis.shape[0], embedding_cost(model.steps), scoring, noun)

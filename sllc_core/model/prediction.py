"""A model's answers for some rows: how many are right, and why each was given."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from sllc_core.arrays import Indices, Matrix, Rows
from sllc_core.datasets.names import by_value_key, value_key
from sllc_core.errors import SettingsError
from sllc_core.messages import counted, listed, named, percent, quoted
from sllc_core.model.model import Model, as_model
from sllc_core.reading.cells import as_text
from sllc_core.reading.matching import unused_columns
from sllc_core.reading.read import NewRows, ReadOptions, Source, Table, read_features
from sllc_core.run.fit import Run


@dataclass(frozen=True)
class Term:
    """One landmark's part in one class's score."""

    speaks_for: str
    source_row: int | None
    """None stands for all the landmarks, of which a model file keeps only the sum."""
    label: str | None
    similarity: float
    """xᵀAxⱼ, scaled to lie in [−1, 1] on the training rows; or the sum's score, with an α of 1."""
    alpha: float

    @property
    def value(self) -> float:
        return self.alpha * self.similarity


@dataclass(frozen=True, eq=False)
class Predictions:
    model: Model
    features: pd.DataFrame | Rows
    source_rows: Indices
    scores: Matrix
    labels: pd.Categorical | None = None
    """The rows' own labels. The model's classes come first among the categories."""
    identifiers: pd.DataFrame | None = None
    """Every column that the model does not use, since any may say whose row it is."""
    notices: tuple[str, ...] = ()

    @property
    def threshold(self) -> float:
        return self.model.threshold

    def at_threshold(self, threshold: float) -> Self:
        return replace(self, model=at_threshold(self.model, threshold))

    @cached_property
    def predicted(self) -> Indices:
        return self.model.fitted.answers(self.scores)

    @cached_property
    def probabilities(self) -> Matrix | None:
        """Each row's probability of each class. None for a model that was saved without them."""
        calibration = self.model.fitted.calibration
        return calibration(self.scores) if calibration else None

    @property
    def n_labelled(self) -> int:
        return 0 if self.labels is None else int((self.labels.codes >= 0).sum())

    @property
    def wrong(self) -> Indices:
        """The positions of the errors. A label that the model has never seen counts as one."""
        if self.labels is None:
            return np.empty(0, np.intp)
        return np.flatnonzero((self.labels.codes >= 0) & (self.labels.codes != self.predicted))

    @property
    def accuracy(self) -> float | None:
        """The share of labelled rows that are right. None when no label is one of the model's classes."""
        if self.labels is None or not np.isin(self.labels.codes, range(len(self.model.classes))).any():
            return None
        return (self.n_labelled - len(self.wrong)) / self.n_labelled

    def accuracy_sentence(self) -> str:
        if self.accuracy is None:
            return ""
        rows = counted(self.n_labelled, "labelled row")
        return f"The accuracy is {self.accuracy:.1%}, with {len(self.wrong):,} wrong of {rows}."

    def position(self, source_row: int) -> int:
        if not len(found := np.flatnonzero(self.source_rows == source_row)):
            first, last = self.source_rows[[0, -1]]
            if first < source_row < last:
                raise SettingsError(f"Row {source_row} holds no data. Choose another.")
            raise SettingsError(f"There is no row {source_row}. Choose one from {first:,} to {last:,}.")
        return int(found[0])

    def verdict(self, position: int) -> str:
        """One row's prediction, and the rule that gave it."""
        names, scores, answer = self.model.class_names, self.scores[position], self.predicted[position]
        if len(scores) == 1:
            side = "above" if answer else "below" if scores[0] < self.threshold else "not above"
            reason = f"its score, {scores[0]:.4g}, is {side} {'the threshold, ' * bool(self.threshold)}"
            reason += f"{self.threshold:g}"
        else:
            second = np.argsort(-scores, kind="stable")[1]
            reason = (
                f"that class has the highest score, {scores[answer]:.4g}, and the next is "
                f"{quoted(names[second], among=names)} with {scores[second]:.4g}"
            )
        if self.probabilities is not None:
            reason += f". The probability of that class is {percent(self.probabilities[position, answer])}"
        label = None if self.labels is None else self.labels[position]
        truth = f" Its label is {quoted(label, among=names)}." if isinstance(label, str) else ""
        name = quoted(names[answer], among=names)
        return f"Row {self.source_rows[position]} is predicted {name}: {reason}.{truth}"

    def explain(self, position: int) -> list[Term]:
        """The terms of one row's scores: for each class, they sum to its score. The largest come first."""
        model = self.model
        scores = dict(zip(model.scored_classes, self.scores[position], strict=True))
        point = model.steps(model.prepared(self.features[position : position + 1]))
        names = (*model.class_names, None)
        terms = [
            Term(name, int(row), names[label], float(similarity / each.scale), float(alpha))
            for name, each in zip(scores, model.fitted.landmarks, strict=False)
            for row, label, similarity, alpha in zip(
                each.numbers, each.classes, each.similarity(point, each.points)[0], each.alpha, strict=True
            )
        ]
        if not model.fitted.landmarks:
            terms = [Term(name, None, None, float(score), 1.0) for name, score in scores.items()]
        return sorted(terms, key=lambda term: (-scores[term.speaks_for], term.speaks_for, -abs(term.value)))


def at_threshold(model: Model, threshold: float) -> Model:
    """The same model, with the second of two classes winning above another score."""
    return replace(model, fitted=replace(model.fitted, threshold=threshold))


def predict_test_rows(run: Run, table: Table | None = None, test_table: Table | None = None) -> Predictions:
    """Predict a run's test rows. The tables are its files, whose unused columns say whose rows they are."""
    model, test = as_model(run), run.data.split.test
    scores = run.data.test @ model.fitted.sums
    labels = pd.Categorical.from_codes(run.data.test_labels, pd.Index(model.class_names))
    dataset, numbers = run.dataset, run.dataset.source_rows[test]
    holder = table if dataset.n_train is None else test_table
    columns = unused_columns(holder, model.preparation) if holder else []
    places = np.searchsorted(holder.source_rows, numbers) if holder else None
    unused = {column.name: as_text(column.cells.take(places)).to_pandas() for column in columns}
    return Predictions(model, dataset.take(test), numbers, scores, labels, pd.DataFrame(unused))


def read_rows(model: Model, source: Source, options: ReadOptions) -> NewRows:
    """Read rows for a model. `options.label` names the true classes, if not called as in training."""
    return read_features(source, model.preparation, options, model.class_names)


def predict_rows(model: Model, rows: NewRows) -> Predictions:
    labels = None if rows.labels is None else _in_model_terms(rows.labels, model.class_names)
    identifiers = {column.name: as_text(column.cells).to_pandas() for column in rows.unused}
    notices = (
        *rows.notices,
        *model.far_values(rows.features),
        *_blank_rows(rows),
        *_unknown_label_notices(labels, model.class_names),
    )
    scores = model.scores(rows.features)
    return Predictions(
        model, rows.features, rows.source_rows, scores, labels, pd.DataFrame(identifiers), notices
    )


def _blank_rows(rows: NewRows) -> list[str]:
    if not isinstance(rows.features, pd.DataFrame):
        return []
    blank = rows.source_rows[rows.features.isna().all(axis=1).to_numpy()]
    where = f"{'row' if len(blank) == 1 else 'rows'} {listed(blank[:6].tolist(), total=len(blank))}"
    notice = f"Every value that the model uses is missing in {where}, so the prediction there means nothing."
    return [notice] * bool(len(blank))


def _in_model_terms(labels: pd.Categorical, classes: tuple[str, ...]) -> pd.Categorical:
    known = by_value_key(classes)
    spelt = [name if name in classes else known.get(value_key(name), name) for name in labels.categories]
    position = {name: at for at, name in enumerate(dict.fromkeys([*classes, *spelt]))}
    codes = np.array([*(position[name] for name in spelt), -1])[labels.codes]
    return pd.Categorical.from_codes(codes, pd.Index(list(position)))


def _unknown_label_notices(labels: pd.Categorical | None, classes: tuple[str, ...]) -> list[str]:
    if labels is None or not len(strange := labels.categories[len(classes) :]):
        return []
    count = int((labels.codes >= len(classes)).sum())
    effect = "They count as errors." if count < (labels.codes >= 0).sum() else "No accuracy can be given."
    return [
        f"The model knows only the classes {named(classes)}, and the label is another in "
        f"{counted(count, 'row')}: {named(strange)}. {effect}"
    ]

"""The rules that every dataset obeys, whatever it came from, and the warnings that it deserves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from sllc_core.arrays import Indices, Matrix, Rows
from sllc_core.datasets.blocks import blocks
from sllc_core.datasets.dataset import Dataset, Layout, Provenance
from sllc_core.datasets.entries import DRAWN
from sllc_core.datasets.names import sort_naturally
from sllc_core.errors import DataError
from sllc_core.messages import Advice, counted, named, quoted

IMBALANCE_RATIO = 4
FEWEST_ROWS_TO_JUDGE = 20
ROWS_EXAMINED = 5_000
REPEATS = 5
"""Values that occur this often, on average, are judged one by one."""
ERRORS_LEFT = 0.02
"""A column gives the label away if, alone, it leaves at most this share of the majority rule's errors."""


def screen_dataset(dataset: Dataset) -> Dataset:
    """Drop the dataset's constant columns, and add the warnings that it deserves."""
    dataset = without_constant_columns(dataset)
    return replace(dataset, notices=(*dataset.notices, *cautions(dataset)))


def select_classes(dataset: Dataset, classes: Sequence[str]) -> Dataset:
    """Keep only the rows of some classes.

    >>> from sllc_core import load_builtin, select_classes
    >>> len(select_classes(load_builtin("iris"), ["setosa", "virginica"]))
    100
    """
    if unknown := [name for name in classes if name not in dataset.classes]:
        raise DataError(f"There is no class {named(unknown)}. Choose among {named(dataset.classes)}.")
    kept = [position for position, name in enumerate(dataset.classes) if name in classes]
    if len(kept) < 2:
        raise DataError(f"Choose at least two classes among {named(dataset.classes)}.")
    if len(kept) == len(dataset.classes):
        return dataset
    rows = np.flatnonzero(np.isin(dataset.labels, kept))
    names, stale = tuple(dataset.classes[position] for position in kept), cautions(dataset)
    chosen = replace(
        keep_rows(dataset, rows),
        classes=names,
        provenance=replace(dataset.provenance, classes=names),
        labels=np.searchsorted(kept, dataset.labels[rows]),
        notices=tuple(notice for notice in dataset.notices if notice not in stale),
    )
    if chosen.n_train == len(chosen):
        raise DataError(f"The test file has no row of {named(chosen.classes)}. Choose other classes.")
    return screen_dataset(chosen)


def keep_rows(dataset: Dataset, rows: Indices) -> Dataset:
    features = dataset.take(rows)
    return replace(
        dataset,
        features=features.reset_index(drop=True) if isinstance(features, pd.DataFrame) else features,
        labels=dataset.labels[rows],
        source_rows=dataset.source_rows[rows],
        n_train=None if dataset.n_train is None else int(np.searchsorted(rows, dataset.n_train)),
    )


def dataset_from_points(
    points: ArrayLike, labels: ArrayLike, classes: Sequence[str], *, name: str = "Your drawing"
) -> Dataset:
    """Points in the plane, each with its class's position in `classes`. Both coordinates are always kept.

    >>> from sllc_core import dataset_from_points
    >>> points = [(x, y) for y in (0, 1) for x in range(5)]
    >>> dataset_from_points(points, [0] * 5 + [1] * 5, ["bottom", "top"]).class_counts()
    {'bottom': 5, 'top': 5}
    """
    coordinates = np.asarray(points, dtype=np.float64).reshape(-1, 2)
    positions = np.asarray(labels, dtype=np.intp)
    if len(positions) != len(coordinates) or not np.isin(positions, range(len(classes))).all():
        raise DataError(f"Each point needs one label, from 0 to {len(classes) - 1}.")
    if not np.isfinite(coordinates).all():
        raise DataError("Each point needs two finite coordinates.")
    if empty := [label for position, label in enumerate(classes) if position not in positions]:
        raise DataError(f"Class {quoted(empty[0])} has no points. Add at least two of each class.")
    ordered = sort_naturally(classes)
    codes = np.array([ordered.index(label) for label in classes], dtype=np.intp)[positions]
    dataset = labelled_frame(name, pd.DataFrame(coordinates, columns=["x1", "x2"]), "class", ordered, codes)
    return replace(dataset, provenance=Provenance(DRAWN))


def labelled_frame(
    name: str, features: pd.DataFrame, label_name: str, classes: Sequence[str], labels: Indices
) -> Dataset:
    """Make a dataset, as if read from a file whose last column is the label."""
    return Dataset(
        name=name,
        features=features,
        feature_names=tuple(features.columns),
        label_name=label_name,
        classes=tuple(classes),
        labels=labels,
        source_rows=np.arange(1, len(labels) + 1),
        layout=Layout((*features.columns, label_name), label_name, classes=tuple(classes)),
    )


def without_constant_columns(dataset: Dataset) -> Dataset:
    if not isinstance(dataset.features, pd.DataFrame):
        return dataset
    training = dataset.features.iloc[: dataset.n_train]
    constant = _constant(training[_constant(training[:50])])
    if not constant:
        return dataset
    if len(constant) == len(dataset.feature_names):
        raise DataError(
            f"No column is left to learn from: every row has the same value in {named(constant)}."
        )
    # `drop` would break a wide frame into one array a column.
    features = dataset.features.loc[:, ~dataset.features.columns.isin(constant)]
    notice = f"Left out as constant: {named(constant)}."
    counts = training[constant].count()
    if gappy := list(counts.index[counts.between(1, len(training) - 1)]):
        notice += f" If the missing cells of {named(gappy)} mean “no” or 0, write that in them."
    return replace(
        dataset,
        features=features,
        feature_names=tuple(features.columns.tolist()),
        notices=(*dataset.notices, notice),
    )


def _constant(frame: pd.DataFrame) -> list[str]:
    """The columns that hold one value at most."""
    return [
        name
        for part, values in blocks(frame)
        for name in frame.columns[part][~(np.fmin.reduce(values) < np.fmax.reduce(values))]
    ]


def is_imbalanced(dataset: Dataset) -> bool:
    """Whether the largest class has at least four times the training rows of the smallest."""
    counts = _training_counts(dataset)
    return bool(counts.max() >= IMBALANCE_RATIO * counts.min())


def cautions(dataset: Dataset) -> list[str]:
    notices: list[str] = [
        Advice(
            f"Column {quoted(name)} gives the label away: alone, it predicts the class almost perfectly. "
            "Leave it out if it would not be known when predicting."
        )
        for name in _give_away_columns(dataset)
    ]
    notices += gap_notices(dataset.features)
    if is_imbalanced(dataset):
        counts = _training_counts(dataset)
        largest, smallest = (dataset.quoted_class(at) for at in (counts.argmax(), counts.argmin()))
        notices.append(
            Advice(
                f"The classes are strongly imbalanced: {largest} has {counts.max():,} rows and {smallest} "
                f"{counts.min():,}. Judge by balanced accuracy, and consider class weights."
            )
        )
    return notices


def gap_notices(features: pd.DataFrame | Rows) -> list[str]:
    """A notice of the missing cells, if there are any."""
    if not isinstance(features, pd.DataFrame):
        return []
    counts = np.zeros(features.shape[1], dtype=np.intp)
    for part, values in blocks(features):
        counts[part] = np.count_nonzero(is_gap, axis=0) if (is_gap := np.isnan(values)).any() else 0
    if not counts.any():
        return []
    return [
        f"Filled {counted(int(counts.sum()), 'missing cell')} with the median or commonest value of the "
        f"training rows, in {named(features.columns[counts > 0])}."
    ]


def _training_counts(dataset: Dataset) -> Indices:
    return np.bincount(dataset.labels[: dataset.n_train], minlength=len(dataset.classes))


def _give_away_columns(dataset: Dataset) -> list[str]:
    n_rows = dataset.n_train or len(dataset)
    if not isinstance(dataset.features, pd.DataFrame):
        return []
    rows = np.random.default_rng(0).choice(n_rows, min(n_rows, ROWS_EXAMINED), replace=False)
    rows = rows[np.unique(keep_rows(dataset, rows).copies)]
    if len(rows) < FEWEST_ROWS_TO_JUDGE:
        return []
    labels = dataset.labels[rows]
    allowed = ERRORS_LEFT * _errors(np.zeros_like(labels), labels)
    sample = dataset.features.iloc[rows]
    return [
        str(name)
        for part, values in blocks(sample)
        for name in sample.columns[part][_fewest_errors(values.T, labels) < allowed]
        if _errors(_groups(sample[name], labels), labels) < allowed
    ]


def _fewest_errors(columns: Matrix, labels: Indices) -> NDArray[np.floating]:
    """A floor under the errors of each column's `_groups`, which clears nearly all columns at once.

    Once sorted, each group is a run of rows, in which an error explains two changes of label at most.
    """
    values = np.sort(columns)
    rises, changes = values[:, 1:] > values[:, :-1], np.diff(labels[np.argsort(columns)]) != 0
    by_value = rises.sum(axis=1) + 1 <= len(labels) / REPEATS
    within = np.where(by_value, (changes & ~rises).sum(axis=1), changes.sum(axis=1) - labels.max())
    return (within - 1) / 2  # Less the change at which the missing cells start.


def _groups(cells: pd.Series, labels: Indices) -> Indices:
    """Rows grouped by their value if values repeat; otherwise one interval of values for each class."""
    codes, distinct = pd.factorize(cells)
    if len(distinct) <= len(cells) / REPEATS:
        return codes + 1
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return np.zeros_like(labels)
    present = cells.notna().to_numpy()
    values, known = cells.to_numpy()[present], labels[present]
    classes, counts = np.unique(known, return_counts=True)
    order = np.argsort([np.median(values[known == label]) for label in classes])
    cuts = np.sort(values)[np.cumsum(counts[order])[:-1]]
    return np.where(present, np.searchsorted(cuts, cells.to_numpy(), side="right") + 1, 0)


def _errors(groups: Indices, labels: Indices) -> int:
    """The errors made by giving each group its commonest label."""
    counts = np.zeros((groups.max() + 1, labels.max() + 1), dtype=np.intp)
    np.add.at(counts, (groups, labels), 1)
    return len(labels) - int(counts.max(axis=1).sum())

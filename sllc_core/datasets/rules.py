"""The rules that every dataset obeys, whatever it came from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sllc_core.arrays import Indices
from sllc_core.datasets.cautions import cautions
from sllc_core.datasets.dataset import Dataset, Layout, Provenance
from sllc_core.datasets.entries import DRAWN
from sllc_core.datasets.names import in_order
from sllc_core.errors import DataError
from sllc_core.messages import named, quoted


def screened(dataset: Dataset) -> Dataset:
    """The dataset without its constant columns, and with the warnings that it deserves."""
    dataset = without_constant_columns(dataset)
    return replace(dataset, notices=(*dataset.notices, *cautions(dataset)))


def select_classes(dataset: Dataset, classes: Sequence[str]) -> Dataset:
    """Only the rows of some classes.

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
    return screened(chosen)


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
    ordered = in_order(classes)
    return Dataset(
        name=name,
        features=pd.DataFrame(coordinates, columns=["x1", "x2"]),
        feature_names=("x1", "x2"),
        label_name="class",
        classes=tuple(ordered),
        labels=np.array([ordered.index(label) for label in classes], dtype=np.intp)[positions],
        source_rows=np.arange(1, len(positions) + 1),
        layout=Layout(("x1", "x2", "class"), "class"),
        provenance=Provenance(DRAWN),
    )


def without_constant_columns(dataset: Dataset) -> Dataset:
    if not isinstance(dataset.features, pd.DataFrame):
        return dataset
    training = dataset.features.iloc[: dataset.n_train]
    constant = [name for name, cells in training.items() if _is_constant(cells)]
    if not constant:
        return dataset
    if len(constant) == len(dataset.feature_names):
        raise DataError(
            f"No column is left to learn from: every row has the same value in {named(constant)}."
        )
    features = dataset.features.drop(columns=constant)
    notice = f"Left out as constant: {named(constant)}."
    if gappy := [name for name in constant if 0 < training[name].count() < len(training)]:
        notice += f" If the missing cells of {named(gappy)} mean “no” or 0, write that in them."
    return replace(
        dataset, features=features, feature_names=tuple(features.columns), notices=(*dataset.notices, notice)
    )


def _is_constant(cells: pd.Series) -> bool:
    return cells.iloc[:50].nunique() <= 1 and cells.nunique() <= 1

"""Warnings about data that can be learned from, but not quite at face value."""

import numpy as np
import pandas as pd

from sllc_core.arrays import Indices, Rows
from sllc_core.datasets.dataset import Dataset
from sllc_core.messages import counted, named, quoted

IMBALANCE_RATIO = 4
FEWEST_ROWS_TO_JUDGE = 20
ROWS_EXAMINED = 5_000
ERRORS_LEFT = 0.02
"""A column gives the label away if, alone, it leaves at most this share of the majority rule's errors."""


def is_imbalanced(dataset: Dataset) -> bool:
    """Whether the largest class has at least four times the training rows of the smallest."""
    counts = _training_counts(dataset)
    return bool(counts.max() >= IMBALANCE_RATIO * counts.min())


def cautions(dataset: Dataset) -> list[str]:
    notices = [
        f"Column {quoted(name)} gives the label away: alone, it predicts the class almost perfectly. "
        "Leave it out if it would not be known when predicting."
        for name in _give_away_columns(dataset)
    ]
    notices += gaps(dataset.features)
    if is_imbalanced(dataset):
        counts = _training_counts(dataset)
        largest, smallest = (quoted(dataset.classes[at]) for at in (counts.argmax(), counts.argmin()))
        notices.append(
            f"The classes are strongly imbalanced: {largest} has {counts.max():,} rows and {smallest} "
            f"{counts.min():,}. Judge by balanced accuracy, and consider class weights."
        )
    return notices


def gaps(features: pd.DataFrame | Rows) -> list[str]:
    """A notice of the missing cells, if there are any."""
    if not isinstance(features, pd.DataFrame):
        return []
    counts = pd.Series({name: np.count_nonzero(pd.isna(cells.array)) for name, cells in features.items()})
    if not counts.any():
        return []
    return [
        f"Filled {counted(int(counts.sum()), 'missing cell')} with the median or commonest value of the "
        f"training rows, in {named(counts.index[counts > 0])}."
    ]


def _training_counts(dataset: Dataset) -> Indices:
    return np.bincount(dataset.labels[: dataset.n_train], minlength=len(dataset.classes))


def _give_away_columns(dataset: Dataset) -> list[str]:
    n_rows = dataset.n_train or len(dataset)
    if not isinstance(dataset.features, pd.DataFrame) or n_rows < FEWEST_ROWS_TO_JUDGE:
        return []
    rows = np.random.default_rng(0).choice(n_rows, min(n_rows, ROWS_EXAMINED), replace=False)
    labels = dataset.labels[rows]
    majority_errors = _errors(np.zeros_like(labels), labels)
    return [
        str(name)
        for name, cells in dataset.take(rows).items()
        if _errors(_groups(cells, labels), labels) < ERRORS_LEFT * majority_errors
    ]


def _groups(cells: pd.Series, labels: Indices) -> Indices:
    """Rows grouped by their value if values repeat; otherwise one interval of values for each class."""
    codes, distinct = pd.factorize(cells)
    if len(distinct) <= len(cells) / 5:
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

"""Logistic regression and gradient boosting with scikit-learn's defaults: what anyone would try first."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MaxAbsScaler, StandardScaler
from threadpoolctl import ThreadpoolController

from sllc_core.arrays import Indices, Matrix, Rows, dense, in_chunks
from sllc_core.evaluation.folds import stratified_sample
from sllc_core.evaluation.methods import UNTUNED
from sllc_core.progress import checkpoint

FEWEST_ROWS, MOST_ROWS = 5_000, 100_000
MOST_CELLS = 30_000_000
"""Rows × columns × scores. It decides the size of a sample, within the limits above."""
MOST_COLUMNS = 1_000
"""For boosting, and fewer with over five classes, since each has its own trees."""
_PREDICTED_AT_ONCE = 5_000


@dataclass(frozen=True, eq=False)
class Untuned:
    model: Any
    inputs: Callable[[Rows], Rows]
    """From prepared rows to those that the model takes."""
    size: int
    """Weight vectors, or trees."""
    multiplications: int
    """For one prediction. Trees make none, so each comparison on the way to a leaf counts as one."""
    notes: tuple[str, ...]
    """Any rows or columns that were left out, in plain text."""

    def predict(self, rows: Rows) -> Indices:
        with _one_thread():
            found = in_chunks(
                lambda part: self.model.predict(self.inputs(part))[:, None], rows, 1, _PREDICTED_AT_ONCE
            )
        return found[:, 0].astype(np.intp)


def fit_untuned(method: str, rows: Rows, labels: Indices, class_weight: str | None, seed: int) -> Untuned:
    """Fit `logistic` or `boosting` on prepared rows, or on a sample if they are many."""
    checkpoint()
    with _one_thread():
        return (_logistic if method == "logistic" else _boosting)(rows, labels, class_weight, seed)


def _logistic(rows: Rows, labels: Indices, class_weight: str | None, seed: int) -> Untuned:
    width = rows.nnz / len(labels) if sparse.issparse(rows) else rows.shape[1]
    rows, labels, notes = _sample("logistic", rows, labels, width, seed)
    scale = _standardiser(rows)
    model = LogisticRegression(max_iter=2000, class_weight=class_weight, random_state=seed)
    model.fit(scale(rows), labels)
    return Untuned(model, scale, len(model.coef_), model.coef_.size, notes)


def _standardiser(rows: Rows) -> Callable[[Rows], Rows]:
    """Fit a map that standardises numbers and leaves 0/1 columns alone.

    Sparse columns are divided by their largest value instead, since standardising inflates the rare ones.
    """
    shrink = MaxAbsScaler().fit(rows).transform  # first, so that no square overflows
    if sparse.issparse(rows):
        return shrink
    is_flag, standard = ((rows == 0) | (rows == 1)).all(axis=0), StandardScaler().fit(shrink(rows))
    centre, spread = np.where(is_flag, 0, standard.mean_), np.where(is_flag, 1, standard.scale_)
    return lambda new: (shrink(new) - centre) / spread


class _StoppableBoosting(HistGradientBoostingClassifier):
    """scikit-learn's fit takes no callback, but it reads the learning rate for every tree."""

    def __getattribute__(self, name: str) -> Any:
        if name == "learning_rate":
            checkpoint()
        return super().__getattribute__(name)


def _boosting(rows: Rows, labels: Indices, class_weight: str | None, seed: int) -> Untuned:
    width = rows.shape[1]
    kept = min(width, MOST_COLUMNS, 5 * MOST_COLUMNS // _n_scores(labels))
    columns = _most_telling(rows, labels, kept) if kept < width else slice(None)
    rows, labels, notes = _sample("boosting", rows, labels, kept, seed)
    if kept < width:
        notes += (
            f"Gradient boosting got the {kept:,} of {width:,} columns that differ most between the classes.",
        )

    def inputs(new: Rows) -> Matrix:
        return dense(new[:, columns])

    can_hold_out = np.unique(labels, return_counts=True)[1].min() > 1
    model = _StoppableBoosting(
        early_stopping="auto" if can_hold_out else False, class_weight=class_weight, random_state=seed
    )
    model.fit(inputs(rows), labels)
    trees = [tree.nodes[tree.nodes["is_leaf"] == 1] for step in model._predictors for tree in step]
    comparisons = sum(np.average(leaves["depth"], weights=leaves["count"]) for leaves in trees)
    return Untuned(model, inputs, len(trees), round(comparisons), notes)


def _most_telling(rows: Rows, labels: Indices, count: int) -> Indices:
    """Choose the columns with the largest share of their variance between the classes, as an F-test does."""
    rows = MaxAbsScaler().fit_transform(rows)
    mean = rows.mean(axis=0)
    between = sum(
        np.mean(labels == label) * (rows[labels == label].mean(axis=0) - mean) ** 2
        for label in np.unique(labels)
    )
    shares = between / ((rows * rows).mean(axis=0) - mean**2 + 1e-12)
    return np.sort(np.argsort(-shares, kind="stable")[:count])


def _sample(
    method: str, rows: Rows, labels: Indices, width: float, seed: int
) -> tuple[Rows, Indices, tuple[str, ...]]:
    most = int(np.clip(MOST_CELLS / max(width * _n_scores(labels), 1), FEWEST_ROWS, MOST_ROWS))
    if len(labels) <= most:
        return rows, labels, ()
    used = stratified_sample(labels, most, seed, fewest=20)
    note = f"{UNTUNED[method].capitalize()} was fitted on {len(used):,} of the {len(labels):,} training rows."
    return rows[used], labels[used], (note,)


def _n_scores(labels: Indices) -> int:
    classes = len(np.unique(labels))
    return classes if classes > 2 else 1


def _one_thread() -> Any:
    """Limit OpenMP, which counts for each calling thread, and crawls on a busy machine."""
    return _OPENMP.limit(limits=1)


_OPENMP = ThreadpoolController().select(user_api="openmp")

"""Logistic regression and gradient boosting with scikit-learn's defaults: what anyone would try first."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MaxAbsScaler, StandardScaler
from threadpoolctl import ThreadpoolController

from sllc_core.arrays import Indices, Matrix, Rows, dense
from sllc_core.baselines.rival import Rival
from sllc_core.evaluation.folds import stratified_sample
from sllc_core.evaluation.methods import UNTUNED
from sllc_core.progress import checkpoint

FEWEST_ROWS, MOST_ROWS = 5_000, 100_000
MOST_CELLS = 30_000_000
"""Rows × columns × scores. It decides the size of a sample, within the limits above."""
MOST_COLUMNS = 1_000
"""The most columns for boosting. Over five classes get fewer, since each has its own trees."""
_OPENMP = ThreadpoolController().select(user_api="openmp")
"""OpenMP is held to one thread, since its limit counts for each calling thread, and it crawls under load."""


def fit_untuned(method: str, rows: Rows, labels: Indices, class_weight: str | None, seed: int) -> Rival:
    """Fit `logistic` or `boosting` on prepared rows, or on a sample if they are many."""
    checkpoint()
    with _OPENMP.limit(limits=1):
        return (_logistic if method == "logistic" else _boosting)(rows, labels, class_weight, seed)


def _logistic(rows: Rows, labels: Indices, class_weight: str | None, seed: int) -> Rival:
    width = rows.nnz / len(labels) if sparse.issparse(rows) else rows.shape[1]
    rows, labels, notes = _sample("logistic", rows, labels, width, seed)
    scale = _standardiser(rows)
    model = LogisticRegression(max_iter=2000, class_weight=class_weight, random_state=seed)
    model.fit(scale(rows), labels)
    return Rival(model, scale, len(model.coef_), model.coef_.size, notes)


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
    """Boosting with a checkpoint at each tree. Its fit takes no callback, but reads the learning rate."""

    def __getattribute__(self, name: str) -> Any:
        if name == "learning_rate":
            checkpoint()
        return super().__getattribute__(name)

    def predict(self, X: Matrix) -> Indices:
        with _OPENMP.limit(limits=1):
            return super().predict(X)


def _boosting(rows: Rows, labels: Indices, class_weight: str | None, seed: int) -> Rival:
    width = rows.shape[1]
    kept = min(width, MOST_COLUMNS, 5 * MOST_COLUMNS // _n_scores(labels))
    columns = _most_discriminative(rows, labels, kept) if kept < width else slice(None)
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
    return Rival(model, inputs, len(trees), round(comparisons), notes)


def _most_discriminative(rows: Rows, labels: Indices, count: int) -> Indices:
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

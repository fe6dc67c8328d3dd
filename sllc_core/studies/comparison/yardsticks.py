"""The linear and the RBF SVM, tuned as a practitioner would: on scaled features, with no kernel PCA."""

import time
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.svm import SVC, LinearSVC

from sllc_core.arrays import Indices, Rows
from sllc_core.baselines.lmnn import stratified_sample
from sllc_core.estimators.embedding import sample_basis
from sllc_core.estimators.kernel_map import mean_distance
from sllc_core.estimators.scaling import Scaling
from sllc_core.studies.comparison.folds import Fold, Trial
from sllc_core.studies.comparison.methods import Entrant
from sllc_core.studies.comparison.scores import Score, best_of
from sllc_core.studies.comparison.search import measured

PREDICTED_AT_ONCE = 5_000


@dataclass(frozen=True)
class SvmSetting:
    scaling: str
    C: float
    width: float | None
    """σ over the mean distance between rows, or None for the linear SVM."""


@dataclass(frozen=True, eq=False)
class Scaled:
    train: Rows
    held_out: Rows
    used: Indices
    """The training rows to fit on."""
    mean_distance: float


def score_yardstick(method: str, trial: Trial) -> tuple[Score, ...]:
    protocol, kernel = trial.protocol, method == "rbf-svm"
    grid = (
        (protocol.rbf_svm_widths, protocol.rbf_svm_costs) if kernel else ((None,), protocol.linear_svm_costs)
    )
    tried = []
    for scaling in protocol.svm_scalings:
        tuning = _scaled(trial.validation, scaling, protocol.rbf_svm_tuning_rows if kernel else None)
        for width, cost in product(*grid):
            setting = SvmSetting(scaling, cost, width)
            predicted = _predict(_fit(trial.validation, tuning, setting), tuning.held_out, trial)
            tried.append((trial.validation.accuracy(predicted), setting))
    validation_accuracy, setting = best_of(tried)

    rows = _scaled(trial.final, setting.scaling, protocol.rbf_svm_rows if kernel else None)
    started = time.thread_time()
    model = _fit(trial.final, rows, setting)
    seconds = time.thread_time() - started
    note = (
        f"The RBF SVM was tuned on {len(tuning.used):,} and fitted on {len(rows.used):,} "
        f"of the {rows.train.shape[0]:,} training rows."
    )
    sampled = len(tuning.used) < tuning.train.shape[0] or len(rows.used) < rows.train.shape[0]
    score = Score(
        Entrant(method, "svm"),
        **measured(trial.final, _predict(model, rows.train, trial), _predict(model, rows.held_out, trial)),
        validation_accuracy=validation_accuracy,
        size=len(model.support_ if kernel else model.coef_),
        chosen={name: value for name, value in asdict(setting).items() if value is not None},
        learn_seconds=seconds,
        fit_seconds=seconds,
        notes=(note,) if sampled else (),
    )
    return (score,)


def _scaled(fold: Fold, scaling: str, most_rows: int | None) -> Scaled:
    """`most_rows` is set for the RBF SVM, whose time grows with the square of the rows or faster."""
    scale = Scaling.fit(fold.train, scaling)
    train, held_out = scale(fold.train), scale(fold.held_out)
    used = np.arange(train.shape[0])
    if most_rows is None:
        return Scaled(train, held_out, used, 1.0)
    if len(used) > most_rows:
        used = stratified_sample(fold.train_labels, most_rows, fold.seed)
    return Scaled(
        train, held_out, used, mean_distance(sample_basis(train, fold.protocol.max_basis, fold.seed))
    )


def _fit(fold: Fold, rows: Scaled, setting: SvmSetting) -> Any:
    shared = {"C": setting.C, "class_weight": fold.protocol.class_weight, "random_state": fold.seed}
    if setting.width is None:
        model = LinearSVC(dual=False, **shared)
    else:
        model = SVC(gamma=0.5 / (setting.width * rows.mean_distance) ** 2, **shared)
    return model.fit(_for_libsvm(rows.train[rows.used]), fold.train_labels[rows.used])


def _predict(model: Any, rows: Rows, trial: Trial) -> Indices:
    parts = []
    for start in range(0, rows.shape[0], PREDICTED_AT_ONCE):
        trial.checkpoint()
        parts.append(model.predict(_for_libsvm(rows[start : start + PREDICTED_AT_ONCE])))
    return np.concatenate(parts)


def _for_libsvm(rows: Rows) -> Rows:
    """LIBSVM and LIBLINEAR take only 32-bit indices."""
    if not sparse.issparse(rows):
        return rows
    return sparse.csr_array(
        (rows.data, rows.indices.astype(np.int32), rows.indptr.astype(np.int32)), rows.shape
    )

"""Tune an SVM on validation rows, refit it on all training rows, and score it."""

import time
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from sllc_core.arrays import Indices
from sllc_core.baselines.svm import fit_svm, svm_predictions
from sllc_core.estimators.cost import comparing_cost
from sllc_core.estimators.kernel_map import mean_distance
from sllc_core.estimators.recipe.paper import sample_basis
from sllc_core.estimators.scaling import fit_scaling
from sllc_core.evaluation.folds import Fold, stratified_sample
from sllc_core.evaluation.methods import Entrant
from sllc_core.evaluation.scores import Score, best_of, measured
from sllc_core.studies.comparison.protocol import Trial


@dataclass(frozen=True, eq=False)
class Scaled:
    fold: Fold
    used: Indices
    """The training rows to fit on."""
    mean_distance: float


def score_svm(method: str, trial: Trial) -> tuple[Score, ...]:
    protocol, kernel = trial.protocol, method == "rbf-svm"
    grid = (
        (protocol.rbf_svm_widths, protocol.rbf_svm_costs) if kernel else ((None,), protocol.linear_svm_costs)
    )
    tried = []
    for scaling in protocol.svm_scalings:
        tuning = _scaled(trial, trial.validation, scaling, protocol.rbf_svm_tuning_rows if kernel else None)
        for width, cost in product(*grid):
            predicted = svm_predictions(_fit(trial, tuning, cost, width), tuning.fold.held, trial.checkpoint)
            tried.append((trial.validation_accuracy(predicted), (scaling, cost, width)))
    validation_accuracy, (scaling, cost, width) = best_of(tried)

    final = _scaled(trial, trial.final, scaling, protocol.rbf_svm_rows if kernel else None)
    started = time.thread_time()
    model = _fit(trial, final, cost, width)
    seconds = time.thread_time() - started
    fold = final.fold
    on_train, on_test = (svm_predictions(model, rows, trial.checkpoint) for rows in (fold.train, fold.held))
    note = (
        f"The RBF SVM was tuned on {len(tuning.used):,} and fitted on {len(final.used):,} "
        f"of the {len(on_train):,} training rows."
    )
    sampled = any(len(each.used) < len(each.fold.train_labels) for each in (tuning, final))
    score = Score(
        Entrant(method, "svm"),
        **measured(fold, on_train, on_test, protocol.balanced),
        validation_accuracy=validation_accuracy,
        size=len(model.support_ if kernel else model.coef_),
        chosen={"scaling": scaling, "C": cost} | ({} if width is None else {"width": width}),
        learn_seconds=seconds,
        fit_seconds=seconds,
        notes=(note,) if sampled else (),
        multiplications=comparing_cost(len(model.support_), fold.train.shape[1])
        if kernel
        else model.coef_.size,
    )
    return (score,)


def _scaled(trial: Trial, fold: Fold, scaling: str, most_rows: int | None) -> Scaled:
    """`most_rows` is set for the RBF SVM, whose time grows with the square of the rows or faster."""
    fold = fold.mapped(fit_scaling(fold.train, scaling))
    used = np.arange(len(fold.train_labels))
    if most_rows is None:
        return Scaled(fold, used, 1.0)
    if len(used) > most_rows:
        used = stratified_sample(fold.train_labels, most_rows, trial.seed)
    return Scaled(fold, used, mean_distance(sample_basis(fold.train, trial.protocol.max_basis, trial.seed)))


def _fit(trial: Trial, scaled: Scaled, cost: float, width: float | None) -> Any:
    """`width` is σ over the mean distance between rows, or None for the linear SVM."""
    rows, labels = scaled.fold.train[scaled.used], scaled.fold.train_labels[scaled.used]
    sigma = None if width is None else width * scaled.mean_distance
    return fit_svm(rows, labels, cost, sigma, trial.protocol.class_weight, trial.seed)

"""Score scikit-learn's classifiers: the SVMs, tuned on validation rows, and the untuned ones."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np

from sllc_core.arrays import Indices
from sllc_core.baselines.rival import Rival
from sllc_core.baselines.svm import fit_svm
from sllc_core.estimators.kernel_map import mean_distance
from sllc_core.estimators.recipe.paper import sample_basis
from sllc_core.estimators.scaling import fit_scaling
from sllc_core.evaluation.folds import Fold, stratified_sample
from sllc_core.evaluation.methods import Entrant
from sllc_core.evaluation.scores import Chosen, Score, best_of, score_fields
from sllc_core.studies.comparison.protocol import Repetition


def score_untuned(method: str, repeat: Repetition) -> tuple[Score, ...]:
    from sllc_core.baselines.untuned import fit_untuned  # slow to import, and seldom asked for

    fold, protocol = repeat.final, repeat.protocol
    fit = partial(fit_untuned, method, fold.train, fold.train_labels, protocol.class_weight, repeat.seed)
    notes = ("Boosting's trees multiply nothing, so its comparisons are counted instead.",)
    score = _score(Entrant(method, "untuned"), fit, fold, protocol.balanced)
    return (replace(score, notes=score.notes + notes * (method == "boosting")),)


def score_svm(method: str, repeat: Repetition) -> tuple[Score, ...]:
    protocol, kernel = repeat.protocol, method == "rbf-svm"
    grid = (
        (protocol.rbf_svm_widths, protocol.rbf_svm_costs) if kernel else ((None,), protocol.linear_svm_costs)
    )
    tried = []
    for scaling in protocol.svm_scalings:
        tuning = _scaled(repeat, repeat.validation, scaling, protocol.rbf_svm_tuning_rows if kernel else None)
        for width, cost in product(*grid):
            predicted = _fit(repeat, tuning, cost, width).predict(tuning.fold.held)
            tried.append((repeat.validation_accuracy(predicted), (scaling, cost, width)))
    validation_accuracy, (scaling, cost, width) = best_of(tried)

    final = _scaled(repeat, repeat.final, scaling, protocol.rbf_svm_rows if kernel else None)
    fit = partial(_fit, repeat, final, cost, width)
    score = _score(Entrant(method, "svm"), fit, final.fold, protocol.balanced)
    if any(len(each.used) < len(each.fold.train_labels) for each in (tuning, final)):
        note = (
            f"The RBF SVM was tuned on {len(tuning.used):,} and fitted on {len(final.used):,} "
            f"of the {len(final.fold.train_labels):,} training rows."
        )
        score = replace(score, notes=(note,))
    chosen: Chosen = {"scaling": scaling, "C": cost} | ({} if width is None else {"width": width})
    return (replace(score, validation_accuracy=validation_accuracy, chosen=chosen),)


def _score(entrant: Entrant, fit: Callable[[], Rival], fold: Fold, balanced: bool) -> Score:
    """Time the fit, and score it on the fold as if nothing had been tuned."""
    started = time.thread_time()
    model = fit()
    seconds = time.thread_time() - started
    return Score(
        entrant,
        **score_fields(fold, model.predict(fold.train), model.predict(fold.held), balanced),
        validation_accuracy=math.nan,
        size=model.size,
        chosen={},
        learn_seconds=seconds,
        fit_seconds=seconds,
        notes=model.notes,
        multiplications=model.multiplications,
    )


@dataclass(frozen=True, eq=False)
class Scaled:
    fold: Fold
    used: Indices
    """The training rows to fit on."""
    mean_distance: float


def _scaled(repeat: Repetition, fold: Fold, scaling: str, most_rows: int | None) -> Scaled:
    """Scale a fold. `most_rows` samples it for the RBF SVM, whose time grows at least with its square."""
    fold = fold.mapped(fit_scaling(fold.train, scaling))
    used = np.arange(len(fold.train_labels))
    if most_rows is None:
        return Scaled(fold, used, 1.0)
    if len(used) > most_rows:
        used = stratified_sample(fold.train_labels, most_rows, repeat.seed)
    return Scaled(fold, used, mean_distance(sample_basis(fold.train, repeat.protocol.max_basis, repeat.seed)))


def _fit(repeat: Repetition, scaled: Scaled, cost: float, width: float | None) -> Rival:
    """Fit one SVM. `width` is σ over the mean distance between rows, or None for the linear SVM."""
    rows, labels = scaled.fold.train[scaled.used], scaled.fold.train_labels[scaled.used]
    sigma = None if width is None else width * scaled.mean_distance
    return fit_svm(rows, labels, cost, sigma, repeat.protocol.class_weight, repeat.seed)

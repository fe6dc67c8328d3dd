"""Fit logistic regression or boosting on all training rows, with no tuning, and score it."""

import math
import time

from sllc_core.evaluation.methods import Entrant
from sllc_core.evaluation.scores import Score, measured
from sllc_core.progress import watched
from sllc_core.studies.comparison.protocol import Trial


def score_untuned(method: str, trial: Trial) -> tuple[Score, ...]:
    from sllc_core.baselines.untuned import fit_untuned  # slow to import, and seldom asked for

    fold, protocol = trial.final, trial.protocol
    with watched(lambda share: trial.checkpoint()):
        started = time.thread_time()
        model = fit_untuned(method, fold.train, fold.train_labels, protocol.class_weight, trial.seed)
        seconds = time.thread_time() - started
        on_train, on_test = model.predict(fold.train), model.predict(fold.held)
    counting = ("Boosting's trees multiply nothing, so its comparisons are counted instead.",)
    score = Score(
        Entrant(method, "untuned"),
        **measured(fold, on_train, on_test, protocol.balanced),
        validation_accuracy=math.nan,
        size=model.size,
        chosen={},
        learn_seconds=seconds,
        fit_seconds=seconds,
        notes=model.notes + counting * (method == "boosting"),
        multiplications=model.multiplications,
    )
    return (score,)

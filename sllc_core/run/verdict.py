"""Is it good? One sentence, from the test rows. "Clearly" means at the 5% level."""

import numpy as np

from sllc_core.evaluation.intervals import TAIL, mcnemar, within_classes
from sllc_core.messages import quoted
from sllc_core.run.fit import Outcome, Run


def verdict(run: Run) -> str:
    """With balanced classes, by balanced accuracy, since that is what the fit aims at."""
    clauses = [_against_guessing(run), *(_against(run, cosine) for cosine in run.ready_outcomes[1:])]
    return f"SLLC {', '.join(clauses)}, and {_weakest_class(run)}."


def _against_guessing(run: Run) -> str:
    sllc, data = run.sllc, run.data
    if run.settings.balanced:
        found = within_classes(1.0 * (sllc.predictions == sllc.labels), sllc.labels)
        ours, low, high = found.value, found.low, found.high
        guessed, measure = 1 / int(np.count_nonzero(sllc.confusion.sum(axis=1))), ", balanced"
    else:
        ours, (low, high), guessed, measure = sllc.accuracy, sllc.interval, data.majority_rate, ""
    standing = (
        "clearly beats"
        if low > guessed
        else "clearly loses to"
        if high < guessed
        else "does not clearly beat"
    )
    commonest = quoted(run.dataset.classes[np.bincount(data.train_labels).argmax()])
    return f"{standing} always answering {commonest} ({ours:.1%} against {guessed:.1%}{measure})"


def _against(run: Run, cosine: Outcome) -> str:
    labels = run.data.test_labels
    ours, theirs = run.sllc.predictions == labels, cosine.predictions == labels
    gain = within_classes(1.0 * ours - theirs, labels) if run.settings.balanced else mcnemar(ours, theirs)
    assert gain.p_value is not None
    p_value = "p < 0.001" if gain.p_value < 0.001 else f"p = {gain.p_value:.2g}"
    side = "is ahead of" if gain.value > 0 else "is behind"
    standing = side if gain.p_value < 2 * TAIL else "cannot be told apart from"
    return f"{standing} cosine on these rows ({p_value})"


def _weakest_class(run: Run) -> str:
    sizes = run.sllc.confusion.sum(axis=1)
    missed = sizes - np.diag(run.sllc.confusion)
    if not missed.any():
        return "gets every test row right"
    worst = int(np.argmax(missed / np.maximum(sizes, 1)))
    return (
        f"does worst on {quoted(run.dataset.classes[worst])}, missing {missed[worst]:,} of {sizes[worst]:,}"
    )

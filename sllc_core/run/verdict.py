"""A run's verdict: a few sentences on its test rows, in which "clearly" means at the 5% level."""

import numpy as np

from sllc_core.arrays import Indices
from sllc_core.evaluation.intervals import TAIL, mcnemar, within_classes
from sllc_core.evaluation.methods import UNTUNED
from sllc_core.evaluation.scores import accuracy
from sllc_core.messages import listed
from sllc_core.run.baselines import Baseline, ready_baselines
from sllc_core.run.faults import against_commonest, answers_at_zero, fault_of, guessing_rate
from sllc_core.run.fit import Run


def verdict(run: Run, *, with_baselines: bool = True) -> str:
    """Say any fault first, then the `findings`. It waits for neither cosine nor the baselines."""
    fault, found = fault_of(run), findings(run, with_baselines=with_baselines)
    return f"{fault.text} {found}".strip() if fault else found


def findings(run: Run, *, with_baselines: bool = True) -> str:
    """Say how SLLC stands, less what its fault says. Balanced classes are judged by balanced accuracy."""
    ours, cosine = answers_at_zero(run), run.ready_outcomes[1:]
    baselines = ready_baselines(run) if with_baselines else ()
    clauses = [] if fault_of(run) else [_against_guessing(run)]
    for outcome in cosine:
        side, p_value = _paired_test(run, ours, outcome.predictions)
        standing = {1: "is ahead of", -1: "is behind", 0: "cannot be told apart from"}[side]
        clauses.append(f"{standing} cosine on these rows" + f" ({p_value})" * bool(side))
    if np.ptp(run.sllc.predictions) > 0:
        clauses.append(_weakest_class(run))
    joined = ", and ".join(filter(None, [", ".join(clauses[:-1]), *clauses[-1:]]))
    sentences = [f"SLLC {joined}."] if clauses else []
    if run.settings.threshold:
        sentences.append(_thresholds_gain(run, ours))
    if baselines:
        sentences.append(_against_baselines(run, ours, baselines))
    if run.settings.threshold and (cosine or baselines):
        sentences.append(f"Other methods are compared with SLLC at threshold 0 ({_score(run, ours)}).")
    return " ".join([*sentences, *(note for each in baselines for note in each.notes)])


def against_cosine(run: Run) -> int:
    """Give 1 if SLLC's answers are clearly better than cosine's, −1 if they are clearly worse, or else 0."""
    return _paired_test(run, run.sllc.predictions, run.cosine.predictions)[0]


def _against_guessing(run: Run) -> str:
    sllc, low = run.sllc, run.sllc.interval[0]
    if run.settings.balanced:
        low = within_classes(1.0 * (sllc.predictions == sllc.labels), sllc.labels).low
    standing = "clearly beats" if low > guessing_rate(run) else "does not clearly beat"
    return f"{standing} {against_commonest(run)}"


def _thresholds_gain(run: Run, at_zero: Indices) -> str:
    """Say what the threshold buys, since accuracy shows only what it costs."""
    favoured = int(run.settings.threshold < 0)
    rows = run.data.test_labels == favoured
    now, before = (np.sum(answers[rows] == favoured) for answers in (run.sllc.predictions, at_zero))
    name = run.dataset.quoted_class(favoured)
    return f"With this threshold it finds {now:,} of {rows.sum():,} {name}, against {before:,} at 0."


def _against_baselines(run: Run, ours: Indices, baselines: tuple[Baseline, ...]) -> str:
    """Say how the baselines compare with SLLC, grouped by the outcome, the better first."""
    standings = {-1: "{} clearly better than", 0: "cannot be told apart from", 1: "{} clearly worse than"}
    groups: dict[int, list[str]] = {side: [] for side in standings}
    for each in baselines:
        side, p_value = _paired_test(run, ours, each.predictions)
        figures = _score(run, each.predictions) + f", {p_value}" * (side < 0)
        groups[side].append(f"{UNTUNED[each.method]} ({figures})")
    clauses = [
        f"{listed(names)} {standings[side].format('is' if len(names) == 1 else 'are')} SLLC"
        for side, names in groups.items()
        if names
    ]
    return " ".join(f"Untuned {clause}." for clause in clauses)


def _paired_test(run: Run, ours: Indices, theirs: Indices) -> tuple[int, str]:
    """Give 1 if our answers are clearly better, −1 if theirs are, or else 0; and the p-value, written out."""
    labels = run.data.test_labels
    first, second = ours == labels, theirs == labels
    gain = within_classes(1.0 * first - second, labels) if _is_balanced(run) else mcnemar(first, second)
    assert gain.p_value is not None
    side = int(np.sign(gain.value)) if gain.p_value < 2 * TAIL else 0
    return side, "p < 0.001" if gain.p_value < 0.001 else f"p = {gain.p_value:.2g}"


def _is_balanced(run: Run) -> bool:
    """Whether to use balanced accuracy, without which one answer would beat finding some of a rare class."""
    is_uneven = np.ptp(run.sllc.confusion.sum(axis=1)) > 1
    return run.settings.balanced or bool(is_uneven and np.ptp(answers_at_zero(run)) == 0)


def _score(run: Run, answers: Indices) -> str:
    balanced = _is_balanced(run)
    return f"{accuracy(answers, run.data.test_labels, balanced):.1%}" + " balanced" * balanced


def _weakest_class(run: Run) -> str:
    sizes = run.sllc.confusion.sum(axis=1)
    missed = sizes - np.diag(run.sllc.confusion)
    if not missed.any():
        return "gets every test row right"
    worst = int(np.argmax(missed / np.maximum(sizes, 1)))
    return f"does worst on {run.dataset.quoted_class(worst)}, missing {missed[worst]:,} of {sizes[worst]:,}"

"""In plain words, what a comparison's paired tests do and do not show."""

from sllc_core.evaluation.intervals import Estimate
from sllc_core.evaluation.methods import CLASSIFIER_TITLES, REFERENCE, TITLES, Entrant
from sllc_core.messages import counted, listed
from sllc_core.studies.comparison.results import DEFAULT_RUNS, Comparison

LEVEL = 0.05
_SLLC = "SLLC's sparse linear classifier"


def verdict(comparison: Comparison) -> str:
    """Empty until there is a difference to test."""
    differences = _differences(comparison)
    clear = {entrant: each for entrant, each in differences.items() if _passes(each, LEVEL)}
    undecided = {entrant: each for entrant, each in differences.items() if entrant not in clear}
    sentences = []
    for relation, sign in (("less", 1), ("more", -1)):
        if names := _names([entrant for entrant, each in clear.items() if sign * each.value > 0]):
            sentences.append(f"{_SLLC} is {relation} accurate than {names}.")
    if undecided:
        reach = 100 * max(max(-each.low, each.high) for each in undecided.values())
        which = "the rest" if clear else "any other method here"
        sentences.append(
            f"The test cannot tell {'it' if clear else _SLLC} from {which}. That does not make them equal: "
            f"the widest interval allows a gap of {min(reach, 100):.1f} points."
        )
    if sentences and not comparison.complete:
        sentences.insert(0, f"Provisional, with {comparison.splits_done} finished.")
    return " ".join(sentences)


def caveats(comparison: Comparison) -> str:
    """Which test was used, what it speaks for, and which findings outlast the number of tests."""
    differences = _differences(comparison)
    if not differences:
        return ""
    tests = listed(sorted({each.test or "" for each in differences.values()}))
    several = any(summary.runs > 1 for summary in comparison.summaries.values())
    scope = (
        "It allows for the overlap between splits, and speaks for this data only."
        if several
        else "It speaks for this one training set only; another could change the order."
    )
    if several and comparison.runs < DEFAULT_RUNS:
        scope += " With so few splits the intervals are wide; more would narrow them."
    return f"By the {tests}, at the {LEVEL:.0%} level. {scope} {_after_correction(differences)}".strip()


def overfitting_gaps(components: int, comparison: Comparison) -> str:
    """Who overfits most at this number of components, and how much SLLC does."""
    gaps = {
        entrant: 100 * (each.train_accuracy - each.accuracy.value)
        for entrant, each in comparison.summaries.items()
    }
    if REFERENCE not in gaps:
        return ""
    worst = max(gaps, key=gaps.__getitem__)
    if round(gaps[worst], 1) <= 0:
        return f"At {components} components, no method does better on training rows than on test rows."
    sentence = (
        f"At {components} components, the widest gap between training and test is {gaps[worst]:.1f} points, "
        f"for {_names([worst])}."
    )
    return sentence if worst == REFERENCE else f"{sentence} For {_SLLC} it is {gaps[REFERENCE]:z.1f}."


def _after_correction(differences: dict[Entrant, Estimate]) -> str:
    count = len(differences)
    clear = [entrant for entrant, each in differences.items() if _passes(each, LEVEL)]
    if count == 1 or not clear:
        return ""
    doubtful = [entrant for entrant in clear if not _passes(differences[entrant], LEVEL / count)]
    finding = f"the gap to {_names(doubtful)} could be chance" if doubtful else "every finding stands"
    return f"Allowing for {counted(count, 'test')} at once (Bonferroni), {finding}."


def _differences(comparison: Comparison) -> dict[Entrant, Estimate]:
    return {entrant: each.difference for entrant, each in comparison.summaries.items() if each.difference}


def _passes(difference: Estimate, level: float) -> bool:
    return difference.p_value is not None and difference.p_value < level


def _names(entrants: list[Entrant]) -> str:
    kinds = (CLASSIFIER_TITLES.get(each.classifier) for each in entrants)
    names = [
        f"{TITLES[each.method]} ({kind})" if kind else f"the {TITLES[each.method]}"
        for each, kind in zip(entrants, kinds, strict=True)
    ]
    return listed(names, most=len(names))

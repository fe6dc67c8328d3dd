"""In plain words, what a comparison's paired tests do and do not show."""

from sllc_core.evaluation.intervals import Estimate
from sllc_core.evaluation.methods import ON_PROTOTYPES, REFERENCE, SVMS, TITLES, UNTUNED, Entrant
from sllc_core.messages import listed
from sllc_core.studies.comparison.results import Comparison

LEVEL = 0.05


def verdict(comparison: Comparison) -> str:
    """Say which methods SLLC beats or loses to. Empty until a rival has a result."""
    if not _has_rival(comparison):
        return ""
    differences = comparison.differences
    clear = {entrant: each for entrant, each in differences.items() if _passes(each, LEVEL)}
    relations = [
        f"{relation} accurate than {names}"
        for relation, sign in (("less", 1), ("more", -1))
        if (names := _names([entrant for entrant, each in clear.items() if sign * each.value > 0]))
    ]
    sentences = [f"SLLC is {'; and '.join(relations)}."] if relations else []
    if doubtful := [entrant for entrant in clear if not _passes(clear[entrant], LEVEL / len(differences))]:
        which = "that" if doubtful == list(clear) else f"the gap to {_names(doubtful)}"
        sentences.append(f"Among {len(differences)} tests, {which} could be chance.")
    if len(clear) < len(differences):
        reach = 100 * max(
            max(-each.low, each.high) for entrant, each in differences.items() if entrant not in clear
        )
        which = "SLLC from the rest" if clear else "SLLC from any other method"
        sentences.append(
            f"The test cannot tell {which}, though it allows gaps of up to {min(reach, 100):.1f} points."
        )
    if sentences and not comparison.complete:
        so_far = comparison.splits_done if comparison.runs_done else "some methods still to come"
        sentences.insert(0, f"Provisional, with {so_far}.")
    return " ".join(sentences)


def cheapest(comparison: Comparison) -> str:
    """SLLC's accuracy and cost, and what costs least among the most accurate."""
    found = comparison.summaries
    if REFERENCE not in found:
        return ""
    top = max(each.accuracy.value for each in found.values())
    near = [each for each in found.values() if each.accuracy.value >= top - 0.01]
    ours, least = found[REFERENCE], min(near, key=lambda each: each.multiplications)
    sentence = f"SLLC scores {ours.accuracy.value:.1%} for {ours.multiplications:,.0f} multiplications."
    if not _has_rival(comparison):
        return f"{sentence} No rival has a result, so there is no verdict."
    if least is ours:
        return f"{sentence} Nothing within a point of the best is cheaper."
    alike = [
        each for each in found.values() if {each.entrant.method, least.entrant.method} == set(ON_PROTOTYPES)
    ]
    return (
        f"{sentence} The cheapest within a point of the best is {_names([least.entrant])}: "
        f"{least.accuracy.value:.1%} for {least.multiplications:,.0f}."
    ) + "".join(f" {each.entrant.title} scores {each.accuracy.value:.1%}." for each in alike)


def svm_inputs(comparison: Comparison) -> list[str]:
    ours = comparison.summaries.get(REFERENCE)
    seen = (
        "the kernel embedding, which this one is denied"
        if ours and ours.scores[0].n_components
        else "them too"
    )
    said = {
        "linear-svm": f"The linear SVM gets the scaled features. SLLC amounts to a linear SVM on {seen}.",
        "rbf-svm": "The RBF SVM gets the scaled features, and tunes its own kernel.",
    }
    return [said[method] for method in comparison.methods if method in said]


def caveats(comparison: Comparison) -> str:
    """Which test was used, and what it speaks for."""
    differences = comparison.differences
    if not differences:
        return ""
    tests = listed(sorted({each.test or "" for each in differences.values()}))
    several = any(summary.runs > 1 for summary in comparison.summaries.values())
    scope = (
        "It allows for the overlap between splits, and speaks for this data only."
        if several
        else "It speaks for this one training set only; another could change the order."
    )
    return f"By the {tests}, at the {LEVEL:.0%} level, with Bonferroni's correction as a check. {scope}"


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
    return sentence if worst == REFERENCE else f"{sentence} For SLLC it is {gaps[REFERENCE]:z.1f}."


def _has_rival(comparison: Comparison) -> bool:
    """Tell whether another method has a result. SLLC with k-NN always runs, and is no rival."""
    return any(entrant.method != REFERENCE.method for entrant in comparison.summaries)


def _passes(difference: Estimate, level: float) -> bool:
    return difference.p_value is not None and difference.p_value < level


def _names(entrants: list[Entrant]) -> str:
    return listed([*map(_name, entrants)], most=len(entrants)).replace("Linear SVM", "linear SVM (no kernel)")


def _name(entrant: Entrant) -> str:
    if entrant.method in UNTUNED:
        return f"untuned {UNTUNED[entrant.method]}"
    return (
        "the " * (entrant.method in SVMS)
        + TITLES[entrant.method]
        + " with k-NN" * (entrant.classifier == "knn")
    )

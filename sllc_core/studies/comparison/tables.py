"""Results as tables of plain text, for any front end to lay out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sllc_core.evaluation.intervals import Estimate
from sllc_core.evaluation.methods import CLASSIFIER_TITLES, SIMILARITIES, TITLES, Entrant, entrants
from sllc_core.evaluation.scores import measure_name
from sllc_core.run.settings import RECIPE_NAMES
from sllc_core.studies.comparison.overfitting import Overfitting
from sllc_core.studies.comparison.protocol import Protocol
from sllc_core.studies.comparison.published import Published, published
from sllc_core.studies.comparison.reproduction import Reproduction
from sllc_core.studies.comparison.results import Comparison, Summary

ABSENT = "–"


@dataclass(frozen=True)
class TextTable:
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    notes: tuple[str, ...] = ()


def recipe_note(protocol: Protocol) -> str:
    """Say whose embedding the figures come from."""
    aside = ", not the paper's" * (protocol.recipe != "paper")
    return f"The similarities share the embedding of {RECIPE_NAMES[protocol.recipe]}{aside}."


def comparison_table(comparison: Comparison, published_as: str | None = None) -> TextTable:
    """Tabulate a comparison. `published_as` names the paper's set whose figures stand beside ours."""
    header = (
        "method",
        "accuracy",
        "95% interval",
        "vs SLLC",
        "its interval",
        "p",
        "size",
        "multiplications",
        "fit, s",
    )
    rows: list[tuple[str, ...]] = []
    for entrant, summary in comparison.summaries.items():
        row = (entrant.title, _percent(summary.accuracy.value), _interval(summary.accuracy))
        costs = (_size(summary.size), f"{summary.multiplications:,.0f}", _seconds(summary.fit_seconds))
        rows.append((*row, *_difference(summary.difference), *costs))
        if published_as:
            figures = published(published_as, entrant)
            rows[-1] += (_percent(figures.accuracy) if figures else ABSENT,)
    tests = sorted({each.test or "" for each in comparison.differences.values()})
    tested = (
        (f"Differences are in points, from SLLC's linear classifier; p is from the {tests[0]}.",)
        if tests
        else ()
    )
    measure = measure_name(comparison.protocol.balanced)
    title = (
        f"{comparison.dataset}: {measure} in percent, on {comparison.splits_done} "
        f"of {comparison.n_train:,} training and {comparison.n_test:,} test rows"
    )
    notes = (*tested, *comparison.notes, *comparison.problems)
    return TextTable(title, (*header, "published") if published_as else header, tuple(rows), notes)


def slide_tables(reproduction: Reproduction, sets: Sequence[str] = ()) -> list[TextTable]:
    """The slides' three tables, with published figures under ours. `sets` default to those that were run."""
    found = {name: each.summaries for name, each in reproduction.comparisons.items()}
    by_set = {name: found.get(name, {}) for name in sets or found}
    every = entrants(reproduction.methods)
    linear, knn = ([each for each in every if each.classifier == kind] for kind in CLASSIFIER_TITLES)
    svms = [each for each in every if each.classifier == "svm"]
    tables = [
        _beside_published(
            "Linear classification: accuracy in percent (landmarks)",
            by_set,
            linear,
            lambda ours: f"{_percent(ours.accuracy.value)} ({_size(ours.size)})",
            lambda theirs: f"{_percent(theirs.accuracy)} ({_size(theirs.landmarks or 0)})",
        ),
        _beside_published(
            "k-NN, and the SVMs for scale: accuracy in percent" if svms else "k-NN: accuracy in percent",
            by_set,
            knn + svms,
            lambda ours: _percent(ours.accuracy.value),
            lambda theirs: _percent(theirs.accuracy),
        ),
        _beside_published(
            "Seconds to learn the similarity once (ours: CPU time here; published: the authors' machine)",
            by_set,
            [each for each in linear if each.method in SIMILARITIES and each.method != "cosine"],
            lambda ours: _seconds(ours.learn_seconds),
            lambda theirs: f"{theirs.learn_seconds:,.2f}",
        ),
    ]
    return [table for table in tables if table.rows and len(table.header) > 2]


def _beside_published(
    title: str,
    by_set: dict[str, dict[Entrant, Summary]],
    columns: Sequence[Entrant],
    our_cell: Callable[[Summary], str],
    their_cell: Callable[[Published], str],
) -> TextTable:
    rows: list[tuple[str, ...]] = []
    for name, summaries in by_set.items():
        ours = [summaries.get(entrant) for entrant in columns]
        if any(ours):
            rows.append((name, "ours", *(our_cell(each) if each else ABSENT for each in ours)))
        theirs = (their_cell(each) if (each := published(name, entrant)) else ABSENT for entrant in columns)
        rows.append(("" if any(ours) else name, "published", *theirs))
    return TextTable(title, ("set", "figures", *(TITLES[entrant.method] for entrant in columns)), tuple(rows))


def reproduction_notes(reproduction: Reproduction) -> list[str]:
    """What the slides' tables leave unsaid: the number of splits, subsampling, and what is missing."""
    notes = [
        " ".join((f"{name}: {each.splits_done}.", *each.notes, *each.problems))
        for name, each in reproduction.comparisons.items()
    ]
    return notes + [f"{name} was not run. {reason}" for name, reason in reproduction.unavailable.items()]


def overfitting_tables(curves: Overfitting) -> list[TextTable]:
    *_, last = curves.comparisons.values()
    methods = [method for method in SIMILARITIES if method in last.methods]
    measure, tables = measure_name(last.protocol.balanced), []
    for classifier, name in CLASSIFIER_TITLES.items():
        lines = [curves.curve(Entrant(method, classifier)) for method in methods]
        rows = tuple(
            (str(count), *(_both(line.get(count)) for line in lines)) for count in curves.comparisons
        )
        title = f"{last.dataset}, {name}: training / test {measure} on {last.splits_done}"
        header = ("components", *(TITLES[method] for method in methods))
        tables.append(TextTable(title, header, rows, curves.notes if classifier == "knn" else ()))
    return tables


def _both(summary: Summary | None) -> str:
    return f"{100 * summary.train_accuracy:.1f} / {100 * summary.accuracy.value:.1f}" if summary else ABSENT


def _percent(share: float) -> str:
    return f"{100 * share:.2f}"


def _interval(estimate: Estimate) -> str:
    return f"{100 * estimate.low:z.1f} to {100 * estimate.high:z.1f}"


def _difference(estimate: Estimate | None) -> tuple[str, str, str]:
    if estimate is None or estimate.p_value is None:
        return ABSENT, ABSENT, ABSENT
    p_value = "<0.001" if estimate.p_value < 0.001 else f"{estimate.p_value:.3f}"
    return f"{100 * estimate.value:+z.2f}", _interval(estimate), p_value


def _size(size: float) -> str:
    return f"{size:,.2f}".removesuffix(".00")


def _seconds(seconds: float) -> str:
    return f"{seconds:.3f}" if seconds < 1 else f"{seconds:,.2f}"

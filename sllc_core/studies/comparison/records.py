"""Results as JSON. Accuracies are fractions, and published figures stand under `published` alone."""

from dataclasses import asdict
from typing import Any

from sllc_core.studies.comparison.overfitting import Overfitting
from sllc_core.studies.comparison.published import published
from sllc_core.studies.comparison.reproduction import Reproduction
from sllc_core.studies.comparison.results import Comparison, Summary


def comparison_record(comparison: Comparison, published_as: str | None = None) -> dict[str, Any]:
    """`published_as` names the paper's set that this is, so that its figures stand beside ours."""
    return {
        "dataset": comparison.dataset,
        "runs": comparison.runs,
        "complete": comparison.complete,
        "train_rows": comparison.n_train,
        "test_rows": comparison.n_test,
        "protocol": asdict(comparison.protocol),
        "results": [_summary_record(summary, published_as) for summary in comparison.summaries.values()],
        "cpu_seconds": sum(outcome.seconds for outcome in comparison.outcomes),
        "notices": [*comparison.notes, *comparison.problems],
    }


def reproduction_record(reproduction: Reproduction) -> dict[str, Any]:
    return {
        "datasets": {name: comparison_record(each, name) for name, each in reproduction.comparisons.items()},
        "unavailable": reproduction.unavailable,
    }


def overfitting_record(curves: Overfitting) -> dict[str, Any]:
    points = [{"components": count, **comparison_record(each)} for count, each in curves.comparisons.items()]
    return {"points": points, "notices": list(curves.notes)}


def _summary_record(summary: Summary, published_as: str | None) -> dict[str, Any]:
    figures = published(published_as, summary.entrant) if published_as else None
    return {
        **asdict(summary.entrant),
        "runs": summary.runs,
        "accuracy": summary.accuracy.value,
        "interval": [summary.accuracy.low, summary.accuracy.high],
        "difference_from_sllc": asdict(summary.difference) if summary.difference else None,
        "train_accuracy": summary.train_accuracy,
        "size": summary.size,
        "learn_seconds": summary.learn_seconds,
        "fit_seconds": summary.fit_seconds,
        "published": asdict(figures) if figures else None,
        "notices": list(summary.notes),
        "splits": [
            {"accuracy": each.accuracy, "size": each.size, "chosen": each.chosen} for each in summary.scores
        ],
    }

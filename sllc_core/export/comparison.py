"""Comparisons as JSON and as tables. Accuracies are fractions; only what is named `published` is quoted."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import pandas as pd

from sllc_core.evaluation.intervals import Estimate
from sllc_core.evaluation.methods import Entrant
from sllc_core.run.settings import FIELDS
from sllc_core.studies.comparison.overfitting import Overfitting
from sllc_core.studies.comparison.published import published
from sllc_core.studies.comparison.reproduction import Reproduction
from sllc_core.studies.comparison.results import Comparison, Summary

_MEASURES = ("train_accuracy", "size", "learn_seconds", "fit_seconds", "multiplications")


def comparison_record(comparison: Comparison, published_as: str | None = None) -> dict[str, Any]:
    """Describe a comparison for JSON, with the figures of the paper's set `published_as` beside ours."""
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
        **{name: getattr(summary, name) for name in _MEASURES},
        "published": asdict(figures) if figures else None,
        "notices": list(summary.notes),
        "splits": [
            {"accuracy": each.accuracy, "size": each.size, "chosen": each.chosen} for each in summary.scores
        ],
    }


def summary_table(comparisons: Iterable[Comparison], *, with_published: bool = False) -> pd.DataFrame:
    """A row for each method and classifier. Ask `with_published` only of the paper's own sets."""
    rows = [
        {"dataset": comparison.dataset, **asdict(summary.entrant)}
        | _summarised(summary)
        | (_published(comparison.dataset, summary.entrant) if with_published else {})
        | _settings(comparison)
        for comparison in comparisons
        for summary in comparison.summaries.values()
    ]
    return pd.DataFrame(rows)


def split_table(comparisons: Iterable[Comparison]) -> pd.DataFrame:
    """A row for each score, with what validation chose, and one for each method that a split skipped."""
    rows = []
    for comparison in comparisons:
        for outcome in comparison.outcomes:
            split = {"split": outcome.run + 1, "split_seed": comparison.protocol.seed_of(outcome.run)}
            if outcome.problem:
                skipped = {"dataset": comparison.dataset, "method": outcome.method, "notes": outcome.problem}
                rows.append(skipped | split | _settings(comparison))
            rows += [
                {"dataset": comparison.dataset, **asdict(score.entrant)}
                | split
                | {name: getattr(score, name) for name in ("accuracy", "validation_accuracy", *_MEASURES)}
                | {"notes": " ".join(score.notes)}
                | _settings(comparison)
                | {f"chosen_{name}": value for name, value in score.chosen.items()}
                for score in outcome.scores
            ]
    return pd.DataFrame(rows)


def _settings(comparison: Comparison) -> dict[str, Any]:
    return {name: value for name, value in vars(comparison.protocol).items() if name in FIELDS}


def _summarised(summary: Summary) -> dict[str, Any]:
    return {
        "splits": summary.runs,
        **_with_interval("accuracy", summary.accuracy),
        **_with_interval("difference_from_sllc", summary.difference),
        "p_value": summary.difference and summary.difference.p_value,
        "test": summary.difference and summary.difference.test,
        **{name: getattr(summary, name) for name in _MEASURES},
        "notes": " ".join(summary.notes),
    }


def _with_interval(name: str, estimate: Estimate | None) -> dict[str, float | None]:
    values = (estimate.value, estimate.low, estimate.high) if estimate else (None, None, None)
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))


def _published(name: str, entrant: Entrant) -> dict[str, float | None]:
    figures = published(name, entrant)
    return {f"published_{field}": value for field, value in asdict(figures).items()} if figures else {}

"""`SLLCClassifier.fit` and `predict` on large tables of 8 columns, each in a fresh process."""

import resource
import sys
import tracemalloc
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, duration, median_seconds
from sllc_core.estimators.classifier import SLLCClassifier


@dataclass(frozen=True)
class Cost:
    fit: float
    predict: float
    allocated: float
    """The peak of what fitting and predicting allocate, in MB."""
    peak: float
    """The whole process's peak, in MB."""


def _cost(rows: int, recipe: str = "auto") -> Cost:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 8))
    y = X[:, 0] + X[:, 1] * X[:, 2] + 0.5 * rng.normal(size=rows) > 0
    model = SLLCClassifier(random_state=0, recipe=recipe)
    with threadpool_limits(1):
        fit = median_seconds(lambda: model.fit(X, y), 3)
        predict = median_seconds(lambda: model.predict(X), 3)
        tracemalloc.start()
        model.fit(X, y).predict(X)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(fit, predict, tracemalloc.get_traced_memory()[1] / 1e6, peak)


def measure() -> Iterator[Row]:
    with ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1) as pool:
        small, large = pool.map(_cost, (60_000, 600_000))
        ours, paper = pool.map(_cost, (200_000, 200_000), ("auto", "paper"))
    for name, written in (("fit", duration), ("allocated", "{:.0f} MB".format)):
        first, second = getattr(ours, name), getattr(paper, name)
        figures = (written(first), written(second), f"{first / second:.1f}×")
        yield Row(
            f"{name}, 200,000 rows: the default against the paper's recipe",
            *figures,
            "at most 2×",
            first <= 2 * second,
        )
    for name, written in (("fit", duration), ("predict", duration), ("allocated", "{:.0f} MB".format)):
        found, against = getattr(large, name), getattr(small, name)
        what = "memory allocated" if name == "allocated" else f"`SLLCClassifier.{name}`"
        figures = (written(found), written(against), f"{found / against:.1f}×")
        yield Row(f"{what}, 600,000 rows against 60,000", *figures, "at most 12×", found <= 12 * against)
    yield Row(
        "peak memory of the process, the same",
        f"{large.peak:.0f} MB",
        f"{small.peak:.0f} MB",
        "",
        "under 2 GB",
        large.peak < 2000,
    )

"""`SLLCClassifier.fit` and `predict` at 60,000 and at 600,000 rows × 8, each size in a fresh process."""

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


def _cost(rows: int) -> Cost:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 8))
    y = X[:, 0] + X[:, 1] * X[:, 2] + 0.5 * rng.normal(size=rows) > 0
    model = SLLCClassifier(random_state=0)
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
    for name, written in (("fit", duration), ("predict", duration), ("allocated", "{:.0f} MB".format)):
        ours, against = getattr(large, name), getattr(small, name)
        what = "memory allocated" if name == "allocated" else f"`SLLCClassifier.{name}`"
        figures = (written(ours), written(against), f"{ours / against:.1f}×")
        yield Row(f"{what}, 600,000 rows against 60,000", *figures, "at most 12×", ours <= 12 * against)
    yield Row(
        "peak memory of the process, the same",
        f"{large.peak:.0f} MB",
        f"{small.peak:.0f} MB",
        "",
        "under 2 GB",
        large.peak < 2000,
    )

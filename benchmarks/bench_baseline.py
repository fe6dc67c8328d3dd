"""Cosine's landmarks on hard shapes, at default settings, each size in a fresh process."""

import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, duration
from sllc_core.arrays import Indices
from sllc_core.datasets.rules import labelled_frame
from sllc_core.estimators.one_against_rest import learn_similarities, select_landmarks
from sllc_core.estimators.sparse_classifier import CosineSimilarity
from sllc_core.progress import watched
from sllc_core.run.embedded import embed
from sllc_core.run.settings import Settings

Shape = Callable[[int], tuple[pd.DataFrame, Indices]]


def repeated(count: int) -> tuple[pd.DataFrame, Indices]:
    rows, labels = make_classification(200, 10, random_state=0)
    drawn = np.random.default_rng(0).integers(200, size=count)
    return pd.DataFrame(rows[drawn]), labels[drawn]


def categorical(sizes: tuple[int, ...], count: int) -> tuple[pd.DataFrame, Indices]:
    """Each value adds its own effect to a score, and noise as strong as them all blurs the label."""
    generator = np.random.default_rng(0)
    codes = [generator.integers(size, size=count) for size in sizes]
    scores = np.sum([generator.normal(size=column.max() + 1)[column] for column in codes], axis=0)
    scores = generator.normal(scores, scores.std())
    return pd.DataFrame(np.transpose(codes), dtype="category"), (scores > np.median(scores)).astype(np.intp)


def numeric(count: int) -> tuple[pd.DataFrame, Indices]:
    rows, labels = make_classification(count, 180, n_informative=20, random_state=0)
    return pd.DataFrame(rows), labels


SHAPES: dict[str, tuple[Shape, tuple[int, ...]]] = {
    "200 distinct rows": (repeated, (20_000, 200_000)),
    "a survey of four categorical columns": (partial(categorical, (3, 4, 5, 5)), (20_000, 200_000)),
    "ten categorical columns of up to 900 values": (
        partial(categorical, (3, 5, 10, 20, 40, 70, 130, 250, 480, 900)),
        (5_000, 15_000, 50_000),
    ),
    "180 numeric columns": (numeric, (15_000, 150_000)),
}


@dataclass(frozen=True)
class Cost:
    """In seconds of processor time."""

    cosine: float
    sllc: float
    product: float
    pause: float
    """The longest that either went without a checkpoint."""
    peak: float
    """The whole process's peak, with the data and its embedding, in MB."""


def measure() -> Iterator[Row]:
    pause = 0.0
    with ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1) as pool:
        for name, (shape, sizes) in SHAPES.items():
            costs = dict(zip(sizes, pool.map(partial(_cost, shape), sizes), strict=True))
            for count, cost in costs.items():
                if count >= 15_000:
                    what = f"Cosine's landmarks against XᵀX, {count:,} rows, {name}"
                    yield _row(what, cost.cosine, cost.product, 250)
            small, large = costs[sizes[0]], costs[sizes[-1]]
            yield _row(f"the same, {sizes[-1]:,} rows against {sizes[0]:,}", large.cosine, small.cosine, 15)
            yield _row("SLLC's A and landmarks against XᵀX, the most rows", large.sllc, large.product, 250)
            peak = f"{large.peak:.0f} MB"
            yield Row("peak memory of the process, the same", peak, "", "", "under 2 GB", large.peak < 2000)
            pause = max(pause, large.pause)
    yield Row("longest that any of those fits cannot be stopped", duration(pause), "", "")


def _cost(shape: Shape, count: int) -> Cost:
    frame, labels = shape(count)
    settings = Settings(beta=1e-3, recipe="paper")
    with threadpool_limits(1):
        data = embed(labelled_frame("shape", frame.rename(columns=str), "y", ("a", "b"), labels), settings)
        rows, labels, penalty = data.train, data.train_labels, settings.l1_penalty
        product = statistics.median(sum(_stretches(lambda: rows.T @ rows)) for _ in range(5))
        sllc = _stretches(
            lambda: select_landmarks(
                learn_similarities(settings.learner(), rows, labels), rows, labels, penalty
            )
        )

        def fit_cosine() -> None:
            gap = select_landmarks([CosineSimilarity().fit(rows)], rows, labels, penalty)[0].duality_gap_
            if gap > 1e-8:
                raise AssertionError(f"Cosine stopped at a gap of {gap:.1e}.")

        cosine = _stretches(fit_cosine)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(sum(cosine), sum(sllc), product, max(*cosine, *sllc), peak)


def _stretches(work: Callable[[], object]) -> list[float]:
    """The processor time that the work takes, cut at its checkpoints."""
    times = [time.process_time()]
    with watched(lambda share: times.append(time.process_time())):
        work()
    return np.diff([*times, time.process_time()]).tolist()


def _row(what: str, ours: float, against: float, most: int) -> Row:
    ratio = ours / against
    return Row(what, duration(ours), duration(against), f"{ratio:.3g}×", f"at most {most}×", ratio <= most)

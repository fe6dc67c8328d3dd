"""Run methods on many splits, wherever the workers are, and survive the failures that are to be expected."""

import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import product

from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.limits import check_embedding
from sllc_core.errors import SLLCWarning
from sllc_core.evaluation.methods import (
    ALL_METHODS,
    FULL_MATRIX,
    METHODS,
    SIMILARITIES,
    SVMS,
    TITLES,
    UNTUNED,
    chosen_from,
)
from sllc_core.evaluation.scores import Attempt
from sllc_core.progress import Progress, silent, watched
from sllc_core.studies.comparison.protocol import PAPER, Protocol, Repetition
from sllc_core.studies.comparison.results import DEFAULT_RUNS, Comparison
from sllc_core.studies.comparison.rivals import score_svm, score_untuned
from sllc_core.studies.comparison.search import score_similarity
from sllc_core.studies.comparison.store import Store
from sllc_core.studies.failures import Failure, attempt
from sllc_core.studies.workers import IN_PROCESS, Workers, run_tasks

SHARED_TASK_ROWS = 1_500
"""Up to this size, one task runs all methods on a split and embeds it once. Above it, each has its own."""

_thread_pools = cache(ThreadpoolController)


@contextmanager
def tuning_conditions(checkpoint: Callable[[], None]) -> Iterator[None]:
    """Use one thread, for the same numbers and times anywhere, and mute warnings from a grid's far ends.

    The work's own checkpoints call `checkpoint`, which may raise to stop it.
    """
    with _thread_pools().limit(limits=1), warnings.catch_warnings(), watched(lambda share: checkpoint()):
        warnings.simplefilter("ignore", SLLCWarning)
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield


@dataclass(frozen=True)
class SplitTask:
    protocol: Protocol
    run: int
    methods: tuple[str, ...]

    def __call__(self, dataset: Dataset, checkpoint: Callable[[], None]) -> list[Attempt]:
        repeat = Repetition(dataset, self.protocol, self.run)
        with tuning_conditions(checkpoint):
            return [self._attempt(method, repeat) for method in self.methods]

    def _attempt(self, method: str, repeat: Repetition) -> Attempt:
        started = time.thread_time()
        score = score_untuned if method in UNTUNED else score_svm if method in SVMS else score_similarity
        scores = attempt(score, method, repeat)
        if isinstance(scores, Failure):
            return Attempt(method, self.run, problem=scores.reason)
        return Attempt(method, self.run, scores, time.thread_time() - started)


def compare(
    dataset: Dataset,
    protocol: Protocol = PAPER,
    *,
    methods: Iterable[str] = METHODS,
    runs: int = DEFAULT_RUNS,
    workers: Workers = IN_PROCESS,
    progress: Progress = silent,
    store: Store | None = None,
) -> Generator[Comparison, None, None]:
    """Tune and test each method on the same splits. Yields the comparison so far; the last is complete."""
    start = Comparison.empty(dataset, protocol, chosen_from(methods, ALL_METHODS, "method"), runs)
    if store:
        points = product(start.methods, range(start.runs))
        start = start.adding(filter(None, (store.load(dataset, protocol, *point) for point in points)))
    with closing(resume([start], dataset, workers, progress, store)) as stages:
        for [so_far] in stages:
            yield so_far


def resume(
    starts: Sequence[Comparison],
    dataset: Dataset,
    workers: Workers = IN_PROCESS,
    progress: Progress = silent,
    store: Store | None = None,
) -> Generator[list[Comparison], None, None]:
    """Completes comparisons that differ only in protocol. Yields them as they are, then after each task."""
    first, so_far = starts[0], {each.protocol: each for each in starts}
    rows = Repetition(dataset, first.protocol, 0).validation.train  # refuses data that no method could use
    if set(first.methods) & set(SIMILARITIES):
        check_embedding(len(dataset), first.protocol.embedding("unit", 0).most_components(rows))
    tasks = list(_missing(so_far, first.runs, shared=len(dataset) <= SHARED_TASK_ROWS))

    def status() -> tuple[float, str]:
        done = sum(len(each.outcomes) for each in so_far.values())
        total = len(starts) * first.runs * len(first.methods)
        return done / total, f"{done:,} of {total:,} models tuned and tested"

    latest = status()
    progress(*latest)
    yield [*so_far.values()]
    with closing(run_tasks(tasks, dataset, workers, lambda: progress(*latest))) as results:
        for position, result in results:
            task = tasks[position]
            if isinstance(result, Failure):
                result = [Attempt(name, task.run, problem=result.reason) for name in task.methods]
            if store:
                for outcome in result:
                    store.save(dataset, task.protocol, outcome)
            so_far[task.protocol] = so_far[task.protocol].adding(result)
            yield [*so_far.values()]
            latest = status()
            progress(*latest)


def _missing(so_far: dict[Protocol, Comparison], runs: int, *, shared: bool) -> Iterator[SplitTask]:
    done = {(protocol, each.run, each.method) for protocol in so_far for each in so_far[protocol].outcomes}
    for run, protocol in product(range(runs), so_far):
        left = [name for name in so_far[protocol].methods if (protocol, run, name) not in done]
        # On the first split the slow methods come apart and last, so that there is soon something to show.
        slow = [name for name in left if run == 0 and TITLES[name] in FULL_MATRIX]
        rest = [name for name in left if name not in slow]
        for methods in filter(None, (rest, slow)) if shared else ([name] for name in left):
            yield SplitTask(protocol, run, tuple(methods))

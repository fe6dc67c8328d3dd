"""Run methods on many splits, wherever the workers are, and survive the failures that are to be expected."""

import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache

from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import SLLCWarning
from sllc_core.evaluation.methods import SIMILARITIES
from sllc_core.evaluation.scores import Attempt
from sllc_core.progress import Progress
from sllc_core.studies.comparison.protocol import Protocol, Trial
from sllc_core.studies.comparison.search import score_similarity
from sllc_core.studies.comparison.store import Store
from sllc_core.studies.comparison.svm_search import score_svm
from sllc_core.studies.comparison.workers import Workers, run_tasks
from sllc_core.studies.failures import Failure, attempt

SHARED_TASK_ROWS = 1_500
"""Up to this size, one task runs all methods on a split and embeds it once. Above it, each has its own."""

_thread_pools = cache(ThreadpoolController)


@contextmanager
def tuning_conditions() -> Iterator[None]:
    """One thread, for the same numbers and times anywhere; and no warnings from the far ends of a grid."""
    with _thread_pools().limit(limits=1), warnings.catch_warnings():
        warnings.simplefilter("ignore", SLLCWarning)
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield


@dataclass(frozen=True)
class SplitTask:
    protocol: Protocol
    run: int
    methods: tuple[str, ...]

    def __call__(self, dataset: Dataset, checkpoint: Callable[[], None]) -> list[Attempt]:
        trial = Trial(dataset, self.protocol, self.run, checkpoint)
        with tuning_conditions():
            return [self._attempt(method, trial) for method in self.methods]

    def _attempt(self, method: str, trial: Trial) -> Attempt:
        started = time.thread_time()
        scores = attempt(score_similarity if method in SIMILARITIES else score_svm, method, trial)
        if isinstance(scores, Failure):
            return Attempt(method, self.run, problem=scores.reason)
        return Attempt(method, self.run, scores, time.thread_time() - started)


@dataclass(frozen=True)
class Sweep:
    """Every method, on every run, under every protocol."""

    dataset: Dataset
    protocols: Sequence[Protocol]
    methods: tuple[str, ...]
    runs: int
    store: Store | None = None

    def outcomes(
        self, workers: Workers, progress: Progress
    ) -> Generator[dict[Protocol, tuple[Attempt, ...]], None, None]:
        """All that is finished so far: first what the store held, then again after each task."""
        _ = Trial(self.dataset, self.protocols[0], 0).validation  # refuses data that no method could use
        finished: dict[Protocol, tuple[Attempt, ...]] = dict.fromkeys(self.protocols, ())
        tasks: list[SplitTask] = []
        for run in range(self.runs):
            for protocol in self.protocols:
                saved = self._saved(protocol, run)
                finished[protocol] += tuple(saved.values())
                tasks += self._tasks(protocol, run, tuple(name for name in self.methods if name not in saved))

        def checkpoint() -> None:
            done, total = (
                sum(map(len, finished.values())),
                len(self.protocols) * self.runs * len(self.methods),
            )
            progress(done / total, f"{done:,} of {total:,} models tuned and tested")

        checkpoint()
        yield dict(finished)
        with closing(run_tasks(tasks, self.dataset, workers, checkpoint)) as results:
            for position, result in results:
                task = tasks[position]
                if isinstance(result, Exception):
                    reason = Failure.of(result).reason
                    result = [Attempt(name, task.run, problem=reason) for name in task.methods]
                for outcome in result:
                    if self.store:
                        self.store.save(self.dataset, task.protocol, outcome)
                finished[task.protocol] += tuple(result)
                yield dict(finished)
                checkpoint()

    def _saved(self, protocol: Protocol, run: int) -> dict[str, Attempt]:
        if self.store is None:
            return {}
        loaded = (self.store.load(self.dataset, protocol, method, run) for method in self.methods)
        return {outcome.method: outcome for outcome in loaded if outcome}

    def _tasks(self, protocol: Protocol, run: int, methods: tuple[str, ...]) -> list[SplitTask]:
        if methods and len(self.dataset) <= SHARED_TASK_ROWS:
            return [SplitTask(protocol, run, methods)]
        return [SplitTask(protocol, run, (method,)) for method in methods]

"""Where work runs: in this process, in worker processes, or on a Dask cluster."""

import signal
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from sllc_core.errors import SettingsError
from sllc_core.studies.failures import Failure

Task: TypeAlias = Callable[[Any, Callable[[], None]], Any]
"""Takes the data that all tasks share, and a checkpoint to call between fits. It must be picklable."""
Pool: TypeAlias = tuple[Callable[[Task], Any], int, type[Exception]]
"""How to submit a task, how many may be under way, and the exception that means that a worker died."""

POLL_SECONDS = 0.02
CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    n_jobs: int = 1
    """Worker processes; −1 for one a core, −2 for all cores but one. With 1, work stays in this process."""
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers have this package installed."""

    def __post_init__(self) -> None:
        if self.n_jobs == 0:
            raise SettingsError("The number of jobs cannot be 0. Give 1 or more, or -1 for every core.")


IN_PROCESS = Workers()


def run_tasks(
    tasks: Sequence[Task], shared: Any, workers: Workers, checkpoint: Callable[[], None]
) -> Generator[tuple[int, Any], None, None]:
    """Each task's position with its result, in order of finishing.

    A task whose worker died has a `Failure` for a result. What a task itself raises is raised here.
    `checkpoint` is called often. If it raises, or the generator is closed, the remaining work is stopped.
    """
    if not tasks:
        return
    if workers == IN_PROCESS:
        for position, task in enumerate(tasks):
            yield position, task(shared, checkpoint)
        return
    pool = (
        _cluster(workers.scheduler, shared)
        if workers.scheduler
        else _processes(workers.n_jobs, shared, len(tasks))
    )
    with pool as (submit, capacity, worker_died):
        waiting = deque(enumerate(tasks))
        running: dict[int, Any] = {}
        while waiting or running:
            while waiting and len(running) < capacity:
                position, task = waiting.popleft()
                running[position] = submit(task)
            checkpoint()
            time.sleep(POLL_SECONDS)
            for position in [position for position, future in running.items() if future.done()]:
                try:
                    result = running.pop(position).result()
                except worker_died as error:
                    result = Failure.of(error)
                yield position, result


def _run_elsewhere(task: Task, shared: Any) -> Any:
    return task(shared, lambda: None)


@contextmanager
def _processes(n_jobs: int, shared: Any, n_tasks: int) -> Iterator[Pool]:
    """A pool of its own, since stopping joblib's shared one would end other threads' work too."""
    from joblib import cpu_count
    from joblib.externals.loky import ProcessPoolExecutor
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    count = min(n_jobs if n_jobs > 0 else max(cpu_count() + 1 + n_jobs, 1), n_tasks)
    # Ctrl-C reaches the workers too, but it is for this process to stop them.
    new_pool = partial(
        ProcessPoolExecutor, count, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )
    pools = [new_pool()]

    def submit(task: Task) -> Any:
        try:
            future = pools[-1].submit(_run_elsewhere, task, shared)
        except BrokenExecutor:  # a worker died, for want of memory perhaps; the other tasks still run
            pools.append(new_pool())
            return submit(task)
        while not (future.running() or future.done()):  # the pool cannot be stopped cleanly before this
            time.sleep(POLL_SECONDS / 20)
        return future

    try:
        yield submit, count, TerminatedWorkerError
    finally:
        for pool in pools:
            pool.shutdown(kill_workers=True)


@contextmanager
def _cluster(address: str, shared: Any) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise SettingsError("A scheduler needs Dask. Install it: pip install 'dask[distributed]'.") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise SettingsError(
            f"No Dask scheduler answers at {address!r}. Check the address, such as tcp://127.0.0.1:8786."
        ) from None
    with client:  # closing it cancels the tasks that have not started
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise SettingsError(f"The Dask scheduler at {address!r} has no workers. Start one.") from None
        [sent] = client.scatter([shared], hash=False, broadcast=True)
        capacity = 2 * sum(client.nthreads().values())
        yield lambda task: client.submit(_run_elsewhere, task, sent, pure=False), capacity, KilledWorker

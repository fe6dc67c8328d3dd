"""Where work runs: in this process, in worker processes, or on a Dask cluster."""

import inspect
import os
import pickle
import signal
import threading
import time
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing import Pipe
from typing import Any, TypeAlias

from sllc_core.errors import SettingsError, SLLCError
from sllc_core.progress import Progress
from sllc_core.studies.failures import Failure

Task: TypeAlias = Callable[[Any, Callable[[], None]], Any]
"""Takes the data that all tasks share, and a checkpoint to call between fits. It must be picklable."""
Pool: TypeAlias = tuple[Callable[[Task], Any], int, tuple[type[Exception], ...], Callable[[], object]]
"""How to submit a task, how many may be under way, the signs of a dead worker, and how to wait a moment."""

POLL_SECONDS = 0.02
REPORT_SECONDS = 0.1
CONNECT_SECONDS = 10
RESTART_SECONDS = 60
"""How long a cluster may be without workers, or without a result that it had, in the middle of a study."""
_ENVIRONMENT = {"PYTHONSAFEPATH": "1"}
"""A worker must not import a random.py from the current folder."""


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
        _cluster(workers.scheduler, shared, checkpoint)
        if workers.scheduler
        else _processes(workers.n_jobs, shared, len(tasks))
    )
    with pool as (submit, capacity, worker_died, pause):
        waiting = deque(enumerate(tasks))
        running: dict[int, Any] = {}
        while waiting or running:
            while waiting and len(running) < capacity:
                position, task = waiting.popleft()
                running[position] = submit(task)
            checkpoint()
            pause()
            for position in (position for position, future in [*running.items()] if future.done()):
                try:
                    result = running.pop(position).result(RESTART_SECONDS)
                except worker_died as error:
                    result = Failure.of(error)
                yield position, result


def in_worker(work: Callable[..., Any], progress: Progress) -> Generator[Any, None, None]:
    """Run `work(progress=...)` in a process of low priority, and yield what it returns or yields.

    What the work raises is raised here. `progress` gets its latest report at least ten times a second.
    If that raises, or the generator is closed, the process and its children are ended at once.
    """
    from joblib.externals.loky.backend import get_context

    content: Any
    report = (0.0, "Starting")
    progress(*report)
    # A pool cannot stream results, and waits for ever on a process that dies partway through a large one.
    ours, theirs = Pipe()
    process = get_context("loky").Process(target=_serve, args=(theirs,), daemon=True, env=_ENVIRONMENT)
    with theirs:
        process.start()
    try:
        while True:
            try:
                kind, content = ours.recv() if ours.poll(REPORT_SECONDS) else ("progress", report)
                if kind == "ready":
                    ours.send(work)
                if not process.is_alive():  # on Windows, an early death does not close the pipe
                    raise EOFError
            except (EOFError, OSError):
                raise SLLCError("The work ended early, perhaps for lack of memory. Try less data.") from None
            if kind == "progress":
                report = content
                progress(*report)
            elif kind == "result":
                yield content
            elif kind == "error":
                raise content
            elif kind == "done":
                return
    finally:
        _kill_with_children(process.pid)
        process.join()
        ours.close()


def _kill_with_children(pid: int) -> None:
    import psutil

    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for each in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()


def _serve(caller: Any) -> None:
    """Do the worker's side of `in_worker`."""

    def end_with_the_caller() -> None:
        try:
            caller.poll(None)  # it sends nothing more, so this waits until its end of the pipe closes
        finally:
            os._exit(0)

    _ignore_interrupts()
    if hasattr(os, "nice"):
        os.nice(10)  # sliders come first
    try:
        from sllc_core.run.fit import set_up_front_end  # slow, so at low priority

        caller.send(("ready", None))
        work = caller.recv()
        threading.Thread(target=end_with_the_caller, daemon=True).start()
        set_up_front_end()
        outcome = work(progress=lambda share, message: caller.send(("progress", (share, message))))
        for result in outcome if inspect.isgenerator(outcome) else [outcome]:
            caller.send(("result", result))
        caller.send(("done", None))
    except Exception as error:
        error.add_note(f"In the worker: {traceback.format_exc()}")
        with suppress(OSError):  # the caller has died
            caller.send(("error", error))
    end_with_the_caller()


def _ignore_interrupts() -> None:
    """Leave Ctrl-C, which reaches the workers too, to the caller."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _run_elsewhere(task: Task, shared: Any) -> Any:
    return task(shared, lambda: None)


def _pause() -> None:
    time.sleep(POLL_SECONDS)


@contextmanager
def _processes(n_jobs: int, shared: Any, n_tasks: int) -> Iterator[Pool]:
    """Start processes of our own, since stopping joblib's shared ones would end others' work."""
    from joblib import cpu_count
    from joblib.externals.loky.process_executor import ProcessPoolExecutor, TerminatedWorkerError

    count = min(n_jobs if n_jobs > 0 else max(cpu_count() + 1 + n_jobs, 1), n_tasks)
    new_pool = partial(ProcessPoolExecutor, count, initializer=_ignore_interrupts, env=_ENVIRONMENT)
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
        yield submit, count, (TerminatedWorkerError,), _pause
    finally:
        for pool in pools:
            pool.shutdown(kill_workers=True)


@contextmanager
def _cluster(address: str, shared: Any, checkpoint: Callable[[], None]) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError:
        raise SettingsError("A scheduler needs Dask. Install it: pip install 'dask[distributed]'.") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise SettingsError(
            f"No Dask scheduler answers at {address!r}. Check the address, such as tcp://127.0.0.1:8786."
        ) from None

    def wait_for_threads(seconds: float) -> int:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            _pause()
            if threads := sum(client.nthreads().values()):
                return threads
            checkpoint()
        raise SettingsError(f"The Dask scheduler at {address!r} has no workers. Start one.")

    with client:  # closing it cancels the tasks that have not started
        capacity = 2 * wait_for_threads(CONNECT_SECONDS)
        # Scattered data dies with its workers. The scheduler keeps a task, and runs it again.
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that the task is large
            sent = client.submit(pickle.loads, pickle.dumps(shared), pure=False)
        try:
            yield (
                lambda task: client.submit(_run_elsewhere, task, sent, pure=False),
                capacity,
                (KilledWorker, TimeoutError),
                lambda: wait_for_threads(RESTART_SECONDS),
            )
        except Exception as error:
            if client.status == "running" and not isinstance(error, CommClosedError):
                raise
            raise SettingsError(f"The Dask scheduler at {address!r} has gone. Start it again.") from None

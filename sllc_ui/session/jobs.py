"""The one runner of slow work. A job reports progress, takes turns once heavy, and stops when unwanted."""

import inspect
import logging
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from joblib import cpu_count

from sllc_core.errors import OUT_OF_MEMORY, SLLCError
from sllc_core.messages import counted
from sllc_core.progress import WAITING, Cancelled, Progress, watched
from sllc_ui.session.visitors import Visitor

Result = TypeVar("Result")
Status: TypeAlias = Literal["running", "done", "cancelled", "failed"]
Work: TypeAlias = Callable[[Progress], Any]
"""Returns one result, or yields several."""

MOST_RUNNING = max(1, cpu_count() // 2)
"""How many heavy jobs run at a time in the server, and how many studies beside it."""
HEAVY_SECONDS = 0.7
"""Of processor time. A quicker job never waits."""
POLL_SECONDS = 0.1
_OWNER_SECONDS = 10
"""How long a study's owner may be disconnected."""
_ALONE_SECONDS = 0.05

_POOL = ThreadPoolExecutor(512, "job")
_STARTER = ThreadPoolExecutor(1, "starter")
_JOBS: dict[Hashable, "Job[Any]"] = {}
_LINE: list["Job[Any]"] = []
LOCK = threading.RLock()


class Priority(IntEnum):
    FIT = 0
    STAGE = 1
    """Cosine and the sliders' path."""
    BASELINES = 2
    STUDY = 3
    """It works in a process of low priority, so it waits only for other studies."""


def newer(earlier: Result, result: Result) -> Result:
    """Merge the results of work whose every result holds the earlier ones."""
    return result


@dataclass(eq=False)
class Job(Generic[Result]):
    priority: Priority = Priority.FIT
    merge: Callable[[Result, Result], Result] = newer
    owners: set[Visitor] = field(default_factory=set)
    """Those for whom it goes on while nobody waits for it."""
    result: Result | None = None
    """All that is known so far. It is replaced and never changed, so reading it needs no lock."""
    status: Status = "running"
    error: str = ""
    share: float = 0.0
    message: str = "Starting"
    ended: Future[None] = field(default_factory=Future)
    _waiters: int = 0
    _wanted_until: float = field(default_factory=lambda: time.monotonic() + 1)

    @property
    def progress(self) -> tuple[float, str]:
        ahead = self._ahead()
        text = f"Waiting for {counted(ahead, 'other job')} to finish" if ahead else self.message
        return min(max(self.share, 0.0), 1.0), text

    @contextmanager
    def awaited(self, linger: float = 0.0) -> Iterator[None]:
        """Keep the job going inside this block, and for `linger` seconds after it."""
        with LOCK:
            self._waiters += 1
        try:
            yield
        finally:
            with LOCK:
                self._waiters -= 1
                self._wanted_until = max(self._wanted_until, time.monotonic() + linger)

    def is_wanted(self) -> bool:
        is_owned = any(owner.seconds_away < _OWNER_SECONDS for owner in self.owners.copy())
        return is_owned or self._waiters > 0 or time.monotonic() < self._wanted_until

    def _ahead(self) -> int:
        with LOCK:
            alike = (
                job for job in _LINE if (job.priority is Priority.STUDY) == (self.priority is Priority.STUDY)
            )
            line = sorted(alike, key=lambda job: job.priority)
        return max(line.index(self) - MOST_RUNNING + 1, 0) if self in line else 0

    def _stand_in_line(self, stands: bool) -> None:
        with LOCK:
            if stands != (self in _LINE):
                (_LINE.append if stands else _LINE.remove)(self)

    def _wait_for_turn(self) -> None:
        while True:
            with LOCK:  # so that nobody joins it once it has begun to stop
                if self.status != "running" or not self.is_wanted():
                    self.status = "cancelled"
                    raise Cancelled
            if not self._ahead():
                return
            time.sleep(POLL_SECONDS)

    def _run(self, work: Work) -> None:
        started, step = time.thread_time(), 0.0

        def checkpoint(share: float | None = None) -> None:
            self.share = max(self.share, step + (1 - step) * (share or 0))
            is_heavy = self.priority is Priority.STUDY or time.thread_time() - started > HEAVY_SECONDS
            self._stand_in_line(is_heavy and share != WAITING)  # the job that it waits for may be behind it
            self._wait_for_turn()

        def progress(share: float, message: str) -> None:
            nonlocal step
            step, self.share, self.message = share, share, message
            checkpoint()

        try:
            checkpoint()
            with watched(checkpoint):
                outcome = work(progress)
                for result in outcome if inspect.isgenerator(outcome) else [outcome]:
                    self.result = result if self.result is None else self.merge(self.result, result)
            self.status = "done"
        except Cancelled:
            self.status = "cancelled"
        except Exception as error:
            self.error, self.status = refusal(error), "failed"
        finally:
            self._stand_in_line(False)
            self.ended.set_result(None)


def refusal(error: Exception) -> str:
    """Say in one line why work failed. A bug's details go only to the log."""
    if isinstance(error, SLLCError | MemoryError):
        return str(error) if isinstance(error, SLLCError) else OUT_OF_MEMORY
    logging.getLogger(__name__).error("Work for a visitor failed.", exc_info=error)
    return f"The work stopped on an unexpected {type(error).__name__}; the server's log has details."


def submit(key: Hashable, work: Work, job: Job[Result]) -> Job[Result]:
    """Give the job that is doing the work of this `key`, or has just done it. Failing that, start `job`."""
    with LOCK:
        known = _JOBS.get(key)
        if known and (known.status == "running" or (known.status != "cancelled" and known.is_wanted())):
            return known
        _JOBS[key] = job
    _STARTER.submit(_start, job, work)
    return job


def _start(job: Job[Any], work: Work) -> None:
    """Start a job, and leave a fit alone for a moment. Interleaved, quick fits take twice the work."""
    wait([_POOL.submit(job._run, work)], _ALONE_SECONDS if job.priority is Priority.FIT else 0)


def forget_ended() -> None:
    with LOCK:
        for key in [key for key, job in _JOBS.items() if job.ended.done() and not job._waiters]:
            del _JOBS[key]


def cancel_all() -> None:
    with LOCK:
        for job in _JOBS.values():
            job.status = "cancelled" if job.status == "running" else job.status
        _JOBS.clear()

"""A visitor's background jobs. They survive reruns and page changes, and end when the visitor leaves.

Each runs in a process of its own, so that it can be stopped at once and never holds up other visitors.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from cachetools import LRUCache

from sllc_ui import streamlit_private
from sllc_ui.session.slots import Slot
from sllc_ui.session.waiting_line import POLL_SECONDS, WaitingLine

Request = TypeVar("Request")
Result = TypeVar("Result")
Status: TypeAlias = Literal["queued", "running", "done", "cancelled", "failed"]
Work: TypeAlias = Callable[..., Any]
"""Takes `progress` alone, can be pickled, and returns one result or yields several."""

_LINE = WaitingLine()
_LEADERS: LRUCache[Hashable, "Job[Any, Any]"] = LRUCache(64)
_LEADERS_LOCK = threading.Lock()
_GRACE_SECONDS = 10
"""How long a visitor may be disconnected before their jobs end."""


def _newer(earlier: Result, result: Result) -> Result:
    """The merge for work whose every result holds the earlier ones."""
    return result


@dataclass(eq=False)
class Job(Generic[Request, Result]):
    """The visitor's thread and the job's two all change it, under one lock. Once ended, it stays as it is."""

    request: Request
    """What the job was started for, to tell whether its result still applies."""
    is_wanted: Callable[[], bool]
    """Asked while the job waits and runs; False cancels it."""
    result: Result | None = None
    """All that is known so far. It is replaced and never changed, so reading it needs no lock."""
    merge: Callable[[Result, Result], Result] = _newer
    status: Status = "queued"
    progress: tuple[float, str] = (0.0, "Starting")
    error: str = ""
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False, repr=False)

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")

    def ahead(self) -> int:
        """How many jobs must end before this one starts."""
        return _LINE.ahead(self)

    def start(self, work: Work) -> None:
        _LINE.join(self)
        threading.Thread(target=self._supervise, args=(work,), daemon=True).start()

    def cancel(self) -> None:
        self.receive("cancelled")

    def receive(self, event: Status | Literal["progress", "result"], payload: Any = None) -> None:
        """The only way in which the job moves on. A failure's payload is its message."""
        with self._lock:
            if not self.active:
                return
            if event == "progress":
                self.progress = payload
            elif event == "result":
                self.result = payload if self.result is None else self.merge(self.result, payload)
            else:
                self.error = payload or ""  # first, for a reader who goes by the status
                self.status = event

    def _supervise(self, work: Work) -> None:
        try:
            self._wait_while(lambda: self.ahead() > 0)
            self.receive("running")
            if self.active:
                self._run(work)
        finally:
            self.receive("failed", "The work ended early, perhaps for lack of memory. Try less data.")
            _LINE.leave(self)

    def _wait_while(self, condition: Callable[[], bool]) -> None:
        while self.active and condition():
            time.sleep(POLL_SECONDS)
            if not self.is_wanted():
                self.cancel()

    def _run(self, work: Work) -> None:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "sllc_ui.session.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
        )
        listener = threading.Thread(target=self._listen, args=(process, work), daemon=True)
        with contextlib.suppress(BrokenPipeError), process:
            listener.start()
            self._wait_while(listener.is_alive)
            _kill_with_children(process)
            listener.join()

    def _listen(self, process: Any, work: Work) -> None:
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            pickle.dump(work, process.stdin)
            process.stdin.flush()
            while self.active:
                self.receive(*pickle.load(process.stdout))


def _kill_with_children(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


@dataclass(eq=False)
class UnaskedJob(Job[Request, Result]):
    """It copies the first job of its `shared` key, and takes over the work if that one is stopped."""

    shared: Hashable | None = None

    def start(self, work: Work) -> None:
        with _LEADERS_LOCK:
            leader = _LEADERS.get(self.shared)
            if leader is None or leader.status in ("cancelled", "failed"):
                leader = self
                if self.shared:
                    _LEADERS[self.shared] = self
        if leader is self:
            super().start(work)
        elif self._copy(leader):
            threading.Thread(target=self._follow, args=(leader, work), daemon=True).start()

    def _follow(self, leader: Job[Request, Result], work: Work) -> None:
        self._wait_while(lambda: self._copy(leader) and leader.active)
        if self.active:
            self.start(work)

    def _copy(self, leader: Job[Request, Result]) -> bool:
        """Whether there is more to come."""
        is_done = leader.status == "done"  # read first, so that the result is then the last
        self.receive("progress", leader.progress)
        if leader.result is not None:
            self.receive("result", leader.result)
        if is_done:
            self.receive("done")
        return self.active


class History(Generic[Request, Result]):
    """The present visitor's last `kept` jobs of one kind, of which only the latest can be active."""

    def __init__(self, name: str, *, kept: int = 1, merge: Callable[[Result, Result], Result] = _newer):
        self.name, self._kept, self._merge = name, kept, merge
        self._jobs = Slot[list[Job[Request, Result]]](f"jobs:{name}", list)

    def start(self, request: Request, work: Work, known: Result | None = None) -> None:
        """Cancels the latest job. What the work yields is merged into `known`."""
        self._add(Job(request, visitor_presence(), known, self._merge), work)

    def start_unasked(self, request: Request, work: Work, known: Result | None, *, shared: bool) -> None:
        """Once for each request. Never after Cancel, nor in place of a job that the visitor asked for.

        Visitors who make the same `shared` request share its work.
        """
        latest = self.latest()
        is_asked_for = latest and latest.active and not isinstance(latest, UnaskedJob)
        if not (is_asked_for or (latest and latest.status == "cancelled") or self.made_for(request)):
            key = (self.name, request) if shared else None
            self._add(UnaskedJob(request, visitor_presence(), known, self._merge, shared=key), work)

    def _add(self, job: Job[Request, Result], work: Work) -> None:
        if latest := self.latest():
            latest.cancel()
        self._jobs.set([*self.with_results(), job][-self._kept :])
        job.start(work)

    def latest(self) -> Job[Request, Result] | None:
        return next(reversed(self._jobs.get()), None)

    def made_for(self, request: Request) -> Job[Request, Result] | None:
        return next((job for job in reversed(self._jobs.get()) if job.request == request), None)

    def with_results(self) -> list[Job[Request, Result]]:
        """Oldest first."""
        return [job for job in self._jobs.get() if job.result is not None]

    def results(self, is_alike: Callable[[Request], bool]) -> list[Result]:
        """What the jobs for some requests have finished, so that a new one need not repeat it."""
        return [job.result for job in self._jobs.get() if job.result is not None and is_alike(job.request)]


def visitor_presence() -> Callable[[], bool]:
    """A function to ask again and again, on any thread, until the present visitor has left."""
    is_connected, last_seen = streamlit_private.connection_check(), time.monotonic()

    def is_present() -> bool:
        nonlocal last_seen
        if is_connected():
            last_seen = time.monotonic()
        return time.monotonic() - last_seen < _GRACE_SECONDS

    return is_present

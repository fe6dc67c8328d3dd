"""Heavy work takes turns, so that it never holds every core."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from joblib import cpu_count

from sllc_core.messages import counted
from sllc_core.progress import WAITING, watched

MOST_RUNNING = max(1, cpu_count() // 2)
"""How many of one line run at a time. The rest wait in order."""
HEAVY_SECONDS = 0.7
"""Of processor time. A quicker fit never waits."""
POLL_SECONDS = 0.1


def waiting_for(ahead: int, noun: str = "fit") -> str:
    return f"Waiting for {counted(ahead, f'other {noun}')} to finish"


class WaitingLine:
    def __init__(self) -> None:
        self._members: list[Hashable] = []
        self._lock = threading.Lock()

    def join(self, member: Hashable) -> None:
        with self._lock:
            if member not in self._members:
                self._members.append(member)

    def leave(self, member: Hashable) -> None:
        with self._lock:
            self._members = [each for each in self._members if each != member]

    def ahead(self, member: Hashable) -> int:
        """How many must leave before this one may run."""
        with self._lock:
            return max(self._members.index(member) - MOST_RUNNING + 1, 0) if member in self._members else 0

    @contextmanager
    def once_heavy(self, report: Callable[[float, int], None]) -> Iterator[None]:
        """This thread's work joins the line at the first checkpoint where it has proved heavy.

        `report` gets the share done and the number ahead, several times a second. It may raise `Cancelled`.
        """
        ticket, started = object(), time.thread_time()
        reported_at, done = time.monotonic(), 0.0

        def watch(share: float | None) -> None:
            nonlocal reported_at, done
            done = max(done, share or 0.0)
            if time.monotonic() - reported_at < POLL_SECONDS:
                return
            if share == WAITING:
                self.leave(ticket)  # the thread that it waits for may be behind it
            elif time.thread_time() - started > HEAVY_SECONDS:
                self.join(ticket)
            while ahead := self.ahead(ticket):
                report(done, ahead)
                time.sleep(POLL_SECONDS)
            report(done, 0)
            reported_at = time.monotonic()

        try:
            with watched(watch):
                yield
        finally:
            self.leave(ticket)

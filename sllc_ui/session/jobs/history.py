"""The one holder of a visitor's jobs and their results."""

import time
from collections.abc import Callable
from typing import Generic

from sllc_ui import streamlit_private
from sllc_ui.session.jobs.job import Job, Request, Result, Work, newer
from sllc_ui.session.slots import Slot

_GRACE_SECONDS = 10
"""How long a visitor may be disconnected before their jobs end."""


class History(Generic[Request, Result]):
    """The present visitor's last `kept` jobs of one kind, of which only the latest can be active."""

    def __init__(self, name: str, *, kept: int = 1, merge: Callable[[Result, Result], Result] = newer):
        self.name, self._kept, self._merge = name, kept, merge
        self._jobs = Slot[list[Job[Request, Result]]](f"jobs:{name}", list)

    def start(self, request: Request, work: Work, known: Result | None = None) -> None:
        """Cancels the latest job. What the work yields is merged into `known`."""
        if latest := self.latest():
            latest.cancel()
        job = Job(request, _visitor_presence(), known, self._merge)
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


def _visitor_presence() -> Callable[[], bool]:
    is_connected, last_seen = streamlit_private.connection_check(), time.monotonic()

    def is_present() -> bool:
        nonlocal last_seen
        if is_connected():
            last_seen = time.monotonic()
        return time.monotonic() - last_seen < _GRACE_SECONDS

    return is_present

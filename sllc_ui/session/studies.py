"""A visitor's tunings, sweeps and comparisons: jobs that outlast reruns and page changes."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeAlias, TypeVar

from cachetools import LRUCache

from sllc_ui.session import jobs, state, visitors
from sllc_ui.session.jobs import Job, Priority, Result, Status
from sllc_ui.session.slots import Slot

Request = TypeVar("Request")
Work: TypeAlias = Callable[..., Any]
"""Takes `progress` alone, can be pickled, and returns one result or yields several."""

_SHARED: LRUCache[Hashable, Job[Any]] = LRUCache(64)
_ON_CHOSEN_DATA: list["History[Any, Any]"] = []


@dataclass(eq=False)
class Study(Generic[Request, Result]):
    request: Request
    """What it was started for, to tell whether its result still applies."""
    job: Job[Result]
    is_automatic: bool = False
    dataset: str = field(default_factory=lambda: state.settings().dataset)
    """The one in use when it was started."""

    @property
    def status(self) -> Status:
        return self.job.status

    @property
    def active(self) -> bool:
        return self.status == "running"

    @property
    def result(self) -> Result | None:
        return self.job.result

    def cancel(self) -> None:
        """Keep the results so far. The job stops, unless another visitor shares it."""
        if self.active:
            self.job.owners.discard(visitors.current())
            self.job = Job(result=self.result, status="cancelled")


class History(Generic[Request, Result]):
    """The present visitor's last `kept` studies of one kind, of which only the latest can be active."""

    def __init__(
        self,
        name: str,
        *,
        kept: int = 1,
        merge: Callable[[Result, Result], Result] = jobs.newer,
        on_chosen_data: bool = True,
    ):
        self.name, self._kept, self._merge = name, kept, merge
        self._studies = Slot[list[Study[Request, Result]]](f"studies:{name}", list)
        if on_chosen_data:
            _ON_CHOSEN_DATA.append(self)

    def start(self, request: Request, work: Work, known: Result | None = None) -> None:
        """Start a study in place of the latest. What the work yields is merged into `known`."""
        self._add(Study(request, self._submit(work, known)))

    def start_automatically(
        self, request: Request, work: Work, known: Result | None, *, shared: bool
    ) -> None:
        """Start a study once for each request: never after Cancel, nor in place of one that was asked for.

        Visitors who make the same `shared` request share its job.
        """
        latest = self.latest()
        is_asked_for = latest and latest.active and not latest.is_automatic
        if is_asked_for or (latest and latest.status == "cancelled") or self.made_for(request):
            return
        with jobs.LOCK:
            job = _SHARED.get((self.name, request)) if shared else None
            if not (job and job.status in ("running", "done")):
                job = self._submit(work, known)
            if shared:
                _SHARED[self.name, request] = job
            if job.status == "running":
                job.owners.add(visitors.current())
        self._add(Study(request, job, is_automatic=True))

    def _submit(self, work: Work, known: Result | None) -> Job[Result]:
        from sllc_core.studies.workers import in_worker

        job = Job(Priority.STUDY, self._merge, {visitors.current()}, known)
        return jobs.submit(job, partial(in_worker, work), job)

    def _add(self, study: Study[Request, Result]) -> None:
        if latest := self.latest():
            latest.cancel()
        self._studies.set([*self.with_results(), study][-self._kept :])

    def forget(self, dataset: str) -> None:
        if (latest := self.latest()) and latest.dataset == dataset:
            latest.cancel()
        self._studies.set([each for each in self._studies.get() if each.dataset != dataset])

    def latest(self) -> Study[Request, Result] | None:
        return next(reversed(self._studies.get()), None)

    def made_for(self, request: Request) -> Study[Request, Result] | None:
        return next((each for each in reversed(self._studies.get()) if each.request == request), None)

    def with_results(self) -> list[Study[Request, Result]]:
        """List those that have found anything, oldest first."""
        return [each for each in self._studies.get() if each.result is not None]

    def results(self, is_alike: Callable[[Request], bool]) -> list[Result]:
        """List what the studies for some requests have found, so that a new one need not repeat it."""
        found = (each.result for each in self._studies.get() if is_alike(each.request))
        return [result for result in found if result is not None]


def forget(dataset: str) -> None:
    """Stop the present visitor's studies of a dataset, and drop their results."""
    for history in _ON_CHOSEN_DATA:
        history.forget(dataset)

"""When the sweeps run: by themselves on small data, on request on large, and never twice for one point."""

from dataclasses import dataclass

from sllc_core.datasets.dataset import Dataset
from sllc_core.run.settings import EMBEDDING_FIELDS
from sllc_core.studies.tuning.plan import Plan
from sllc_core.studies.tuning.sweep import Results, sweep
from sllc_ui.session.jobs import session as jobs
from sllc_ui.session.jobs.job import Job

JOB = "sweeps"
_SMALL_ROWS = 2500
_SMALL_CELLS = 200_000


@dataclass(frozen=True)
class Request:
    fingerprint: str
    plan: Plan

    @property
    def folds(self) -> tuple[object, ...]:
        """Requests that agree in this can share their points' results."""
        return self.fingerprint, *self.plan.settings.values(
            ("test_share", "seed", "balanced", *EMBEDDING_FIELDS)
        )


def request_of(job: Job) -> Request:
    assert isinstance(job.about, Request)
    return job.about


def results_of(job: Job) -> Results:
    return {point: result for part in list(job.results) for point, result in part.items()}


def current_job(dataset: Dataset, request: Request) -> Job | None:
    """The job whose results the page shows. On large data it may be for earlier settings."""
    job = jobs.find(JOB)
    if job and request_of(job).fingerprint != request.fingerprint:
        job.cancel()
        job = None
    if job and request_of(job) == request:
        return job
    if job and job.status == "done" and len(_known(job, request)) == len(request.plan.points):
        job.about = request
        return job
    if _is_small(dataset):
        start(dataset, request)
        return jobs.find(JOB)
    return job


def start(dataset: Dataset, request: Request) -> None:
    """Compute what the last job did not."""
    known = _known(jobs.find(JOB), request)
    missing = [point for point in request.plan.points if point not in known]
    job = jobs.start(JOB, request, sweep, dataset, request.plan.settings, missing)
    job.results.insert(0, known)


def _known(job: Job | None, request: Request) -> Results:
    if job is None or request_of(job).folds != request.folds:
        return {}
    results = results_of(job)
    return {point: results[point] for point in request.plan.points if point in results}


def _is_small(dataset: Dataset) -> bool:
    problems = 1 if len(dataset.classes) == 2 else len(dataset.classes)
    return (
        len(dataset) * problems <= _SMALL_ROWS and len(dataset) * len(dataset.feature_names) <= _SMALL_CELLS
    )

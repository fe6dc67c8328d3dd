"""When the sweeps run: by themselves on small data, on request on large, and never twice for one point."""

import operator
from dataclasses import dataclass, fields
from functools import partial

from sllc_core.datasets.dataset import Dataset
from sllc_core.run.setting import Stage
from sllc_core.studies.sweeps import Plan, Point, Results, sweep
from sllc_ui.session.studies import History, Study

_SMALL_ROWS = 2500
_SMALL_CELLS = 200_000


@dataclass(frozen=True)
class Request:
    fingerprint: str
    plan: Plan

    @property
    def folds(self) -> tuple[object, ...]:
        """What requests must agree in to share their points' results."""
        swept = [each.name for each in fields(Point)]
        return self.fingerprint, self.plan.settings.key(~(Stage.SOURCE | Stage.CLASSES), without=swept)


SWEEPS = History[Request, Results]("sweeps", merge=operator.or_)


def current(dataset: Dataset, request: Request) -> Study[Request, Results] | None:
    """The study whose results the page shows. On large data it may be for earlier settings."""
    study = SWEEPS.latest()
    if study and study.request.fingerprint != request.fingerprint:
        study.cancel()
        study = None
    if study and study.request == request:
        return study
    if study and study.status == "done" and len(_known(request)) == len(request.plan.points):
        study.request = request
        return study
    if not is_small(dataset):
        return study
    start(dataset, request)
    return SWEEPS.latest()


def start(dataset: Dataset, request: Request) -> None:
    """Compute what the last study did not."""
    known = _known(request)
    missing = [point for point in request.plan.points if point not in known]
    SWEEPS.start(request, partial(sweep, dataset, request.plan.settings, missing), known)


def _known(request: Request) -> Results:
    alike = SWEEPS.results(lambda earlier: earlier.folds == request.folds)
    return {point: results[point] for results in alike for point in request.plan.points if point in results}


def is_small(dataset: Dataset) -> bool:
    problems = 1 if len(dataset.classes) == 2 else len(dataset.classes)
    return (
        len(dataset) * problems <= _SMALL_ROWS and len(dataset) * len(dataset.feature_names) <= _SMALL_CELLS
    )

"""The search behind "Tune for me" and "Make it small": it runs in the background, then sets the controls."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import SLLCError
from sllc_core.run.setting import Stage
from sllc_core.run.settings import Settings
from sllc_ui.session import cache, state
from sllc_ui.session.jobs import History, Job
from sllc_ui.session.slots import Slot

if TYPE_CHECKING:
    from sllc_core.studies.tuning import Tuning


@dataclass
class Search:
    settings: Settings
    """Those that it started from."""
    rows: Hashable
    is_in_lesson: bool = False
    is_pending: bool = True
    """Until its result has set the controls, or has been found not to apply."""


SearchJob: TypeAlias = Job[Search, "Tuning"]
SEARCHES = History[Search, "Tuning"]("tune")
APPLIED = Slot("tunings_applied", int)
"""How many searches have set the controls."""


def start(dataset: Dataset, fewest_prototypes: bool = False) -> None:
    from sllc_core.studies.tuning import tune  # it would slow the first picture

    settings = state.settings()
    work = partial(tune, dataset, settings, fewest_prototypes=fewest_prototypes)
    SEARCHES.start(Search(settings, _rows(dataset, settings), state.is_borrowing()), work)


def current(dataset: Dataset, settings: Settings) -> SearchJob | None:
    """A search outlives any change of the model's controls, but not one of the data or its split."""
    job = SEARCHES.latest()
    if job and job.request.is_in_lesson != state.is_borrowing():
        return None
    if job and job.request.rows != _rows(dataset, settings):
        job.cancel()
        return None
    return job


def apply_finished() -> bool:
    """Set the controls from a search that has ended, whichever page the visitor is on. True if it did."""
    job, settings = SEARCHES.latest(), state.settings()
    if not job or job.status != "done" or job.result is None or not job.request.is_pending:
        return False
    search = job.request
    if state.is_borrowing() and not search.is_in_lesson:
        return False  # it waits for the visitor's own settings
    search.is_pending = False
    if search.settings.dataset != settings.dataset or search.is_in_lesson != state.is_borrowing():
        return False
    try:
        still_applies = search.rows == _rows(cache.dataset(settings), settings)
    except SLLCError:
        return False
    if still_applies:
        state.update(**job.result.chosen)
        APPLIED.set(APPLIED.get() + 1)
    return still_applies


def outcome() -> str:
    """What the latest search found, for as long as the controls hold it."""
    job, settings = SEARCHES.latest(), state.settings()
    if not job or not job.result or job.request.is_pending:
        return ""
    if job.result.settings == settings:
        return job.result.describe()
    if replace(settings, **job.result.chosen) == settings:
        return "Other settings have changed since the search began. Tune again to suit them."
    return ""


def _rows(dataset: Dataset, settings: Settings) -> Hashable:
    return dataset.fingerprint, *settings.key(Stage.SPLIT)

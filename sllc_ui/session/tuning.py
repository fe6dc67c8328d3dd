"""The search behind "Tune for me" and "Shrink the model": it runs as a study, then sets the controls."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import SLLCError
from sllc_core.run.setting import Stage
from sllc_core.run.settings import Settings
from sllc_ui.session import data_in_use, state
from sllc_ui.session.slots import Slot
from sllc_ui.session.studies import History, Study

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
    stopped_at: Settings | None = None
    """Those in force when it was seen to have failed, or to have been cancelled."""


SearchStudy: TypeAlias = Study[Search, "Tuning"]
SEARCHES = History[Search, "Tuning"]("tune")
APPLIED = Slot("tunings_applied", int)
"""How many searches have set the controls."""


def start(dataset: Dataset, fewest_prototypes: bool = False) -> None:
    from sllc_core.studies.tuning import tune  # it would slow the first picture

    settings = state.settings()
    work = partial(tune, dataset, settings, fewest_prototypes=fewest_prototypes)
    SEARCHES.start(Search(settings, _rows(dataset, settings), state.has_lesson_settings()), work)


def current(dataset: Dataset, settings: Settings) -> SearchStudy | None:
    """Give the latest search, which outlives a change of the model's controls but not of data or split."""
    study = SEARCHES.latest()
    if study and study.request.is_in_lesson != state.has_lesson_settings():
        return None
    if study and study.request.rows != _rows(dataset, settings):
        study.cancel()
        study.request.is_pending = False
        return None
    if study and study.status in ("failed", "cancelled"):  # which is old news at other settings
        search = study.request
        search.stopped_at = search.stopped_at or settings
        search.is_pending &= search.stopped_at == settings
    return study


def apply_finished() -> bool:
    """Set the controls from a search that has ended, whichever page the visitor is on. True if it did."""
    study, settings = SEARCHES.latest(), state.settings()
    if not study or study.status != "done" or study.result is None or not study.request.is_pending:
        return False
    search = study.request
    if state.has_lesson_settings() and not search.is_in_lesson:
        return False  # it waits for the visitor's own settings
    search.is_pending = False
    if search.settings.dataset != settings.dataset or search.is_in_lesson != state.has_lesson_settings():
        return False
    try:
        still_applies = search.rows == _rows(data_in_use.source(settings).dataset(settings), settings)
    except SLLCError:
        return False
    if still_applies:
        state.update(**study.result.chosen)
        APPLIED.set(APPLIED.get() + 1)
    return still_applies


def is_shown() -> bool:
    """Tell whether anything is said of the latest search, which a change of the settings could outdate."""
    study = SEARCHES.latest()
    return bool(outcome() or (study and study.request.is_pending))


def outcome() -> str:
    """What the latest search found, for as long as the controls hold it."""
    study, settings = SEARCHES.latest(), state.settings()
    if not study or not study.result or study.request.is_pending:
        return ""
    if study.result.settings == settings:
        return study.result.describe()
    if replace(settings, **study.result.chosen) == settings:
        return "Other settings have changed since the search began. Tune again to suit them."
    return ""


def _rows(dataset: Dataset, settings: Settings) -> Hashable:
    return dataset.fingerprint, *settings.key(Stage.SPLIT)

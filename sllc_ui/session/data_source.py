"""A fit's rows and its cache: built-in data is for all, a visitor's own for them alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sllc_core.datasets.dataset import Dataset
from sllc_core.progress import Progress, silent
from sllc_core.run.data import builtin_dataset, chosen_rows
from sllc_core.run.draft import fit_held
from sllc_core.run.fit import Run, fit_sllc
from sllc_core.run.settings import Settings
from sllc_core.run.stage_cache import StageCache
from sllc_ui.session.slots import Slot

_BYTES = 40_000_000
_BYTES_A_CELL = 200
_MOST_BYTES = 2_000_000_000


@dataclass(frozen=True, eq=False)
class DataSource:
    cache: StageCache
    own: Dataset | None = None

    def whole_dataset(self, settings: Settings, progress: Progress = silent) -> Dataset:
        """Give the dataset with all its classes."""
        return builtin_dataset(settings, self.cache, progress) if self.own is None else self.own

    def dataset(self, settings: Settings, progress: Progress = silent) -> Dataset:
        return chosen_rows(self.whole_dataset(settings, progress), settings, self.cache)

    def run(self, settings: Settings, progress: Progress = silent) -> Run:
        """Fit SLLC, but not yet cosine."""
        return fit_sllc(self.dataset(settings, progress), settings, self.cache, progress)

    def held_run(
        self, settings: Settings, held: Mapping[str, Any], shown: Mapping[str, Any], progress: Progress
    ) -> Run:
        return fit_held(self.whole_dataset(settings, progress), settings, held, shown, self.cache, progress)


BUILT_IN = DataSource(StageCache(max_bytes=400_000_000))
OWN = Slot[DataSource | None]("own_source", lambda: None)
"""That of the visitor's data that was last in use."""


def of_own(dataset: Dataset) -> DataSource:
    source = OWN.get()
    if source and source.own is dataset:
        return source
    is_same = source and source.own is not None and source.own.fingerprint == dataset.fingerprint
    size = min(_BYTES + _BYTES_A_CELL * dataset.features.size, _MOST_BYTES)
    OWN.set(source := DataSource(source.cache if source and is_same else StageCache(size), dataset))
    return source

"""What the page's jobs need in their workers, which start sooner without Streamlit."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sllc_core.datasets.dataset import Dataset
from sllc_core.evaluation.scores import Attempt
from sllc_core.figures.comparison import TunedMaps, tuned_maps
from sllc_core.progress import Progress, silent
from sllc_core.run.settings import Settings
from sllc_core.studies.comparison.maps import fit_similarities
from sllc_core.studies.comparison.protocol import Protocol
from sllc_core.studies.comparison.results import Comparison
from sllc_core.studies.comparison.store import Store
from sllc_core.studies.comparison.sweep import compare

FIRST_SPLITS = 5


@dataclass(frozen=True)
class StoreInMemory(Store):
    """A store for one dataset and protocol that never touches the disk, since the data may be private."""

    outcomes: dict[tuple[str, int], Attempt] = field(default_factory=dict)

    def load(self, dataset: Dataset, protocol: Protocol, method: str, run: int) -> Attempt | None:
        return self.outcomes.get((method, run))

    def save(self, dataset: Dataset, protocol: Protocol, outcome: Attempt) -> None:
        """New points reach the page as the job's results."""


def first_splits(*arguments: Any, runs: int, progress: Progress, **options: Any) -> Iterator[Comparison]:
    """The start of `compare`, which a later run takes up."""
    scale, message = max(runs / FIRST_SPLITS, 1), "Tuning and testing each method"
    for so_far in compare(
        *arguments, runs=runs, progress=lambda share, _: progress(share * scale, message), **options
    ):
        yield so_far
        if so_far.runs_done >= FIRST_SPLITS:
            return


def draw_maps(dataset: Dataset, settings: Settings, *, progress: Progress = silent) -> Iterator[TunedMaps]:
    """Only pictures travel back to the page."""
    for so_far in fit_similarities(dataset, Protocol.from_settings(settings), progress=progress):
        yield tuned_maps(so_far)

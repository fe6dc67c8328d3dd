"""What the page's unasked jobs do. Workers import it, so it keeps clear of Streamlit."""

from collections.abc import Iterator
from typing import Any

from sllc_core.datasets.dataset import Dataset
from sllc_core.figures.comparison import TunedMaps, tuned_maps
from sllc_core.progress import Progress, silent
from sllc_core.run.settings import Settings
from sllc_core.studies.comparison.maps import fit_similarities
from sllc_core.studies.comparison.protocol import Protocol
from sllc_core.studies.comparison.results import Comparison
from sllc_core.studies.comparison.sweep import compare

FIRST_SPLITS = 5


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

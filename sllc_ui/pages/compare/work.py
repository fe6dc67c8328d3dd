"""What the page's jobs need in their workers, which start sooner without Streamlit."""

from collections.abc import Iterator

from sllc_core.datasets.dataset import Dataset
from sllc_core.figures.comparison import TunedMaps
from sllc_core.progress import Progress, silent
from sllc_core.run.settings import Settings
from sllc_core.studies.comparison.maps import fit_similarities
from sllc_core.studies.comparison.protocol import Protocol
from sllc_core.studies.comparison.results import Comparison
from sllc_core.studies.comparison.sweep import resume

FIRST_SPLITS = 5


def all_splits(dataset: Dataset, known: Comparison, *, progress: Progress) -> Iterator[Comparison]:
    """Complete a comparison. Nothing is stored on disk, since the data may be private."""
    for [so_far] in resume([known], dataset, progress=progress):
        yield so_far


def first_splits(dataset: Dataset, known: Comparison, *, progress: Progress) -> Iterator[Comparison]:
    """The start of `all_splits`, which a later run takes up."""
    scale, message = max(known.runs / FIRST_SPLITS, 1), "Tuning and testing each method"
    for so_far in all_splits(dataset, known, progress=lambda share, _: progress(share * scale, message)):
        yield so_far
        if so_far.runs_done >= FIRST_SPLITS:
            return


def draw_maps(dataset: Dataset, settings: Settings, *, progress: Progress = silent) -> Iterator[TunedMaps]:
    """Fit each similarity and draw its map, so that only pictures travel back to the page."""
    maps = TunedMaps()
    for method, fitted in fit_similarities(dataset, Protocol.from_settings(settings), progress=progress):
        maps = maps.adding(method, fitted, settings.balanced)
        yield maps

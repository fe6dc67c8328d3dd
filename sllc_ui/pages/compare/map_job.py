"""The job behind the four maps. It draws in the worker, so that only pictures travel back to the page."""

from collections.abc import Iterator

from sllc_core.datasets.dataset import Dataset
from sllc_core.figures.comparison import TunedMaps, tuned_maps
from sllc_core.progress import Progress, silent
from sllc_core.run.settings import Settings
from sllc_core.studies.comparison.maps import fit_similarities
from sllc_core.studies.comparison.protocol import Protocol


def draw_maps(dataset: Dataset, settings: Settings, *, progress: Progress = silent) -> Iterator[TunedMaps]:
    for so_far in fit_similarities(dataset, Protocol.from_settings(settings), progress=progress):
        yield tuned_maps(so_far)

"""Datasets and runs. Built-in data is cached for all, a visitor's own for them alone."""

from sllc_core.datasets.catalogue import CATALOGUE
from sllc_core.datasets.dataset import Dataset
from sllc_core.progress import Progress, silent
from sllc_core.run.data import builtin_dataset, chosen_classes
from sllc_core.run.fit import Run, fit_sllc
from sllc_core.run.settings import DRAWN, UPLOAD, Settings
from sllc_core.run.stage_cache import StageCache
from sllc_ui.session.own_data import drawing, private_cache, training_file

_SHARED = StageCache(max_bytes=400_000_000)


def whole_dataset(settings: Settings, progress: Progress = silent) -> Dataset:
    """With all its classes."""
    if settings.dataset == UPLOAD:
        return training_file.dataset()
    if settings.dataset == DRAWN:
        return drawing.dataset()
    return builtin_dataset(settings, _SHARED, progress)


def dataset(settings: Settings, progress: Progress = silent) -> Dataset:
    whole = whole_dataset(settings, progress)
    return chosen_classes(whole, settings, _stages(settings, whole))


def run(data: Dataset, settings: Settings, progress: Progress = silent) -> Run:
    """Cosine is not fitted yet."""
    return fit_sllc(data, settings, _stages(settings, data), progress)


def _stages(settings: Settings, data: Dataset) -> StageCache:
    if settings.dataset in CATALOGUE:
        return _SHARED
    owner = (settings.dataset, whole_dataset(settings).fingerprint)
    return private_cache.stages(owner, data.features.size)

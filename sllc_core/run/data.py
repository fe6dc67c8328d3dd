"""From settings to a dataset, and from a dataset back to the settings that are true of it."""

from dataclasses import replace
from functools import partial

from sllc_core.datasets.catalogue import load_builtin
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.editing import edited
from sllc_core.datasets.entries import DRAWN
from sllc_core.datasets.rules import select_classes
from sllc_core.datasets.split import split_rows
from sllc_core.progress import Progress, silent
from sllc_core.run.setting import Stage
from sllc_core.run.settings import Settings, span_of
from sllc_core.run.stage_cache import StageCache


def builtin_dataset(
    settings: Settings, cache: StageCache | None = None, progress: Progress = silent
) -> Dataset:
    """The built-in set that the settings name, with all its classes."""
    key = (settings.explicit().key(Stage.SOURCE), settings.seed if settings.generated else None)
    return (cache or StageCache()).get(
        key,
        lambda: load_builtin(
            settings.dataset,
            n_samples=settings.n_samples,
            noise=settings.noise,
            seed=settings.seed,
            progress=progress,
        ),
    )


def chosen_rows(dataset: Dataset, settings: Settings, cache: StageCache | None = None) -> Dataset:
    """The rows of the settings' classes, after their edits. Choosing them twice changes nothing."""
    cache = cache or StageCache()
    if settings.classes and set(settings.classes) != set(dataset.classes):
        key = (dataset.fingerprint, tuple(settings.classes))
        dataset = cache.get(key, partial(select_classes, dataset, settings.classes))
    if not settings.edits or dataset.provenance.edits:
        return dataset
    split = split_rows(dataset, settings.test_share, settings.seed, settings.recipe)
    return cache.get(
        (dataset.fingerprint, settings.key(Stage.SPLIT | Stage.EDITS)),
        partial(edited, dataset, split, settings.edits),
    )


def describing(dataset: Dataset, settings: Settings) -> Settings:
    """The settings, with the dataset's own name, size, noise and classes in place of what they assumed."""
    origin = dataset.provenance
    if not span_of("n_samples").accepts(origin.n_samples):  # more than a link may ask for
        return replace(settings, dataset=DRAWN, n_samples=None, noise=None)
    true = replace(
        settings,
        dataset=origin.source,
        n_samples=origin.n_samples,
        noise=origin.noise,
        classes=settings.classes or origin.classes,
        edits=origin.edits,
    )
    return settings if true == settings.explicit() else true

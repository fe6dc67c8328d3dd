"""From settings to a dataset, and from a dataset back to the settings that are true of it."""

from dataclasses import replace

from sllc_core.datasets.catalogue import load_builtin
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.entries import DRAWN
from sllc_core.datasets.rules import select_classes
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


def chosen_classes(dataset: Dataset, settings: Settings, cache: StageCache | None = None) -> Dataset:
    """The rows of the settings' classes. Choosing them twice changes nothing."""
    if not settings.classes or set(settings.classes) == set(dataset.classes):
        return dataset
    key = (dataset.fingerprint, tuple(settings.classes))
    return (cache or StageCache()).get(key, lambda: select_classes(dataset, settings.classes))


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
    )
    return settings if true == settings.explicit() else true

"""The only rows that tuning may see, and their folds."""

from sllc_core.arrays import Indices, Rows
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.preparation import Preparation
from sllc_core.datasets.split import split_rows
from sllc_core.evaluation.folds import MOST_ROWS, Fold, make_folds
from sllc_core.progress import Progress
from sllc_core.run.settings import Settings

N_FOLDS = 5


def training_rows(dataset: Dataset, settings: Settings) -> tuple[Rows, Indices]:
    """The features and labels of a run's training rows, prepared as `fit_run` prepares them."""
    train = split_rows(dataset, settings.test_share, settings.seed).train
    features = dataset.take(train)
    return Preparation.fit(features, dataset.layout).transform(features), dataset.labels[train]


def embedded_folds(dataset: Dataset, settings: Settings, progress: Progress) -> list[Fold]:
    """Each fold gets the settings' embedding, fitted on that fold's own training rows."""
    folds = []
    for fold in make_folds(*training_rows(dataset, settings), N_FOLDS, settings.seed):
        progress(0.0, "Embedding the folds")
        folds.append(fold.mapped(settings.embedding().fit(fold.train).transform))
    return folds


def describe_folds(dataset: Dataset, settings: Settings) -> str:
    train = split_rows(dataset, settings.test_share, settings.seed).train
    folds = make_folds(train, dataset.labels[train], N_FOLDS, settings.seed)
    sample = f"a sample of about {MOST_ROWS:,} of " if len(train) > MOST_ROWS else ""
    return (
        f"Cross-validated in {len(folds)} folds on {sample}the {len(train):,} training rows. "
        "The test rows play no part."
    )

"""The only rows that tuning may see."""

from sllc_core.arrays import Indices, Rows
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.preparation import Preparation
from sllc_core.datasets.split import split_rows
from sllc_core.run.settings import Settings


def training_rows(dataset: Dataset, settings: Settings) -> tuple[Rows, Indices]:
    """The features and labels of a run's training rows, prepared as `fit_run` prepares them."""
    train = split_rows(dataset, settings.test_share, settings.seed).train
    features = dataset.take(train)
    return Preparation.fit(features, dataset.layout).transform(features), dataset.labels[train]

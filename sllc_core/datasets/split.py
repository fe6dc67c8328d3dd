"""Training and test rows."""

import math
from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Indices
from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import DataError, SettingsError
from sllc_core.evaluation.folds import stratified_part
from sllc_core.messages import counted, quoted


@dataclass(frozen=True, eq=False)
class Split:
    """The positions of the training and test rows in the dataset, each in increasing order."""

    train: Indices
    test: Indices


def split_rows(dataset: Dataset, test_share: float, seed: int, recipe: str = "auto") -> Split:
    """The data's own split if it has one; otherwise a seeded one, stratified by class.

    A class of n rows gives ⌊(1 − test_share)·n⌋ of them to training, and at least one to each side.
    At 0.3 these are the paper's sizes. Copied rows stay on one side, except under the paper's recipe.
    """
    rows = np.arange(len(dataset))
    if dataset.n_train is not None:
        return Split(rows[: dataset.n_train], rows[dataset.n_train :])
    if not 0 < test_share < 1:
        raise SettingsError(f"The test share must be above 0 and below 1, not {test_share}.")
    for name, size in dataset.class_counts().items():
        if size < 2:
            raise DataError(
                f"Class {quoted(name, among=dataset.classes)} has only {counted(size, 'row')}, too small to "
                "split into training and test rows. Add rows to it, or leave it out."
            )
    copies = None if recipe == "paper" else dataset.copies
    in_training = stratified_part(
        dataset.labels, lambda n: math.floor(round((1 - test_share) * n, 6)), seed, copies
    )
    return Split(rows[in_training], rows[~in_training])

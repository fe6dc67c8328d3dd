"""A quick run for a hand that is still moving, where the exact one would be slow."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.edits import edited_rows
from sllc_core.datasets.rules import keep_rows
from sllc_core.datasets.split import split_rows
from sllc_core.evaluation.folds import stratified_sample
from sllc_core.progress import Progress, silent
from sllc_core.run.data import chosen_rows
from sllc_core.run.embedded import groundwork
from sllc_core.run.fit import Run, fit_sllc
from sllc_core.run.settings import PATH_SLIDERS, Settings
from sllc_core.run.stage_cache import StageCache

_MOST_EXACT = 1500
"""Training rows, counted once for each A."""
_SAMPLE = 600
_SAMPLE_OF_MANY_CLASSES = 200
_FEWEST_OF_A_CLASS = 6


def fit_held(
    dataset: Dataset,
    settings: Settings,
    held: Mapping[str, Any],
    shown: Mapping[str, Any],
    cache: StageCache,
    progress: Progress = silent,
) -> Run:
    """Fit `settings` with the `held` changes: exactly if that is quick, and otherwise as a draft.

    A draft keeps the scaling that was learned for `settings`, takes the values that are `shown` for the
    automatic ones, and has a sample of large data.
    """
    moved = settings.changed(**held)
    is_edit = moved.edits != settings.edits
    own_cache = StageCache() if is_edit else cache  # a point never passes the same place twice
    before = chosen_rows(dataset, settings, cache)
    rows = chosen_rows(dataset, moved, own_cache) if is_edit else before
    split = split_rows(rows, moved.test_share, moved.seed, moved.recipe)
    n_classes = len(rows.classes)
    is_large = len(split.train) * (n_classes if n_classes > 2 else 1) > _MOST_EXACT
    if not is_edit and (not is_large or held.keys() <= {*PATH_SLIDERS}):
        return fit_sllc(rows, moved, cache, progress)
    automatic = {name: value for name, value in shown.items() if getattr(moved, name) is None}
    if is_large:
        size = _SAMPLE if n_classes == 2 else _SAMPLE_OF_MANY_CLASSES
        train, test = (
            side[stratified_sample(rows.labels[side], size, 0, _FEWEST_OF_A_CLASS)]
            for side in (split.train, split.test)
        )
        train = np.union1d(
            train, split.train[np.isin(rows.source_rows[split.train], edited_rows(moved.edits))]
        )
        rows = replace(keep_rows(rows, np.r_[train, test]), n_train=len(train), provenance=rows.derived)
        automatic.pop("n_components", None)  # the sample has too few groups for as many
        automatic["l1_penalty"] = moved.l1_penalty * len(train) / len(split.train)  # the loss is a sum
    return fit_sllc(
        rows, replace(moved, **automatic), own_cache, progress, groundwork(before, settings, cache)
    )

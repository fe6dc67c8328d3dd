"""Apply edits to a dataset in the plane, so that no other row changes sides."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.edits import Edit, edited_rows, read_edits
from sllc_core.datasets.split import Split
from sllc_core.errors import SettingsError
from sllc_core.messages import quoted

_REMEDY = "Undo the edits, or reset all settings."


def is_editable(dataset: Dataset) -> bool:
    """Whether the rows are points: one or two columns, of numbers."""
    features = dataset.features
    return features.shape[1] <= 2 and (sparse.issparse(features) or "category" not in list(features.dtypes))


def edited(dataset: Dataset, split: Split, text: str) -> Dataset:
    """Give the dataset after the edits, with `split` as its own. An edited row is a training row."""
    if not is_editable(dataset):
        raise SettingsError(f"Only data of one or two columns of numbers has points to edit. {_REMEDY}")
    features = dataset.features
    places = features.toarray() if sparse.issparse(features) else features.to_numpy(np.float64, copy=True)
    labels, numbers = dataset.labels.copy(), dataset.source_rows
    sides = np.isin(np.arange(len(dataset)), split.test).astype(np.intp)  # 0 trains, 1 tests, 2 is erased
    added: list[Edit] = []
    vacated = places[np.isin(numbers, edited_rows(text)) & np.isfinite(places).all(axis=1)].tolist()
    for edit in read_edits(text) or ():
        found = np.flatnonzero(numbers[: dataset.n_train] == edit.row)  # a test file has numbers of its own
        if (edit.label or 0) >= len(dataset.classes) or not (len(found) or edit.place):
            raise SettingsError(f"The edit of row {edit.row} was made on other data. {_REMEDY}")
        if not len(found):
            added.append(edit)
        elif edit.label is None:
            sides[found] = 2
        else:
            sides[found], labels[found] = edit.is_test, edit.label
            places[found] = edit.place[: places.shape[1]] if edit.place else places[found]
    new_places = np.reshape([each.place for each in added], (-1, 2))[:, : places.shape[1]]
    places = np.vstack([places, new_places])
    labels, numbers, sides = (
        np.r_[old, [getattr(each, name) for each in added]].astype(np.intp)
        for old, name in ((labels, "label"), (numbers, "row"), (sides, "is_test"))
    )
    for label, name in enumerate(dataset.classes):
        if not np.any((labels == label) & (sides == 0)):
            raise SettingsError(f"The edits leave the class {quoted(name)} no training row. {_REMEDY}")
    if not np.any(sides == 1):
        raise SettingsError(f"The edits leave no test row. {_REMEDY}")
    order = np.argsort(sides, kind="stable")[: np.sum(sides < 2)]
    return replace(
        dataset,
        features=sparse.csr_array(places[order])
        if sparse.issparse(features)
        else pd.DataFrame(places[order], columns=features.columns),
        labels=labels[order],
        source_rows=numbers[order],
        n_train=int(np.sum(sides == 0)),
        provenance=replace(dataset.derived, edits=text, vacated=tuple(map(tuple, vacated))),
    )

"""The subset in the user's own terms: source columns, rows that are images, and what A's axes stand for."""

from math import isqrt

import numpy as np
import pandas as pd
from scipy import sparse

from sllc_core.arrays import Indices, Matrix, Rows, dense
from sllc_core.datasets.dataset import Dataset
from sllc_core.figures.figure import Spec
from sllc_core.figures.stage.subset import Subset, is_plane

_MOST_COLUMNS = 1024
_SMALLEST_SIDE = 5


def source_columns(subset: Subset) -> list[Spec]:
    """List the rows' cells by column: NaN if missing, and for a category a position in `categories`."""
    dataset = subset.run.dataset
    cells = dataset.take(subset.rows)
    if not sparse.issparse(cells):
        return [_column(str(name), column) for name, column in cells.iloc[:, :_MOST_COLUMNS].items()]
    kept = _fullest(cells)
    columns = zip(kept, dense(cells[:, kept]).T, strict=True)
    return [{"name": dataset.feature_names[index], "cells": column} for index, column in columns]


def _column(name: str, cells: pd.Series) -> Spec:
    if pd.api.types.is_numeric_dtype(cells):
        return {"name": name, "cells": cells.to_numpy(np.float64)}
    codes, categories = pd.factorize(cells, sort=True)
    return {
        "name": name,
        "cells": np.where(codes < 0, np.nan, codes),
        "categories": list(map(str, categories)),
    }


def _fullest(cells: Rows) -> Indices:
    """Of sparse columns, those that are most often not zero."""
    counts = np.bincount(cells.indices, minlength=cells.shape[1])
    return np.sort(np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), _MOST_COLUMNS)])


def image_layout(dataset: Dataset, columns: list[Spec]) -> Indices | None:
    """Each pixel's position among `columns`, or −1 where it is always blank. None unless rows are images.

    They are when the file's columns make a square in which a pixel follows the one below it, more than it
    follows the one half a line on. That tells an image from a table, or a spectrum, of a square width.
    """
    names = [name for name in dataset.layout.columns or dataset.feature_names if name != dataset.label_name]
    side = isqrt(len(names))
    if not _SMALLEST_SIDE <= side <= isqrt(_MOST_COLUMNS) or any("categories" in each for each in columns):
        return None
    known = pd.Index([column["name"] for column in columns])
    cells = pd.DataFrame(np.column_stack([column["cells"] for column in columns]))
    for square in (names[-(side**2) :], names[: side**2]):  # an identifier may stand at either end
        pixels = known.get_indexer(square)
        if np.count_nonzero(pixels >= 0) == len(columns):
            varying = np.nan_to_num((cells - cells.mean()).reindex(columns=pixels).to_numpy())
            below, aside = (np.sum(varying[:, lag:] * varying[:, :-lag]) for lag in (side, side // 2))
            if below - max(aside, 0) > 0.2 * np.sum(varying**2):
                return pixels
    return None


def axis_labels(subset: Subset, columns: list[Spec], *, images: bool) -> list[Spec]:
    """Say what each of A's axes stands for.

    A feature or a prototype goes by its name. A component gets a picture, or else the column that it follows.
    """
    data = subset.run.data
    labels: list[Spec] = [{"name": data.coordinate_names[index]} for index in subset.coordinates]
    if data.steps.kernel_map is None:
        return labels
    coordinates = subset.coordinates[subset.coordinates < len(data.steps.ball.factor)]
    components = dense(subset.embedded[:, coordinates])
    components = components - components.mean(axis=0)
    if is_plane(subset.run):
        return [label | {"field": True} for label in labels]
    if data.prototypes is not None:
        return labels
    if images:
        patterns = components.T @ np.nan_to_num(np.column_stack([column["cells"] for column in columns]))
        for label, pattern in zip(labels, patterns, strict=False):
            label["pattern"] = pattern
        return labels
    features = data.prepared(subset.rows)
    kept = _fullest(features) if sparse.issparse(features) else np.arange(features.shape[1])
    for label, follows in zip(labels, _correlations(components, dense(features[:, kept])), strict=False):
        if follows.any():
            label["follows"] = data.preparation.output_names[kept[np.abs(follows).argmax()]]
    return labels


def _correlations(centred: Matrix, features: Matrix) -> Matrix:
    """Correlate components with features, up to a factor for each component."""
    with np.errstate(all="ignore"):
        return np.nan_to_num(centred.T @ ((features - features.mean(axis=0)) / features.std(axis=0)))

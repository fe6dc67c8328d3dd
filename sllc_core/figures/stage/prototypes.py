"""The learned prototypes in the user's own terms, as if they were rows of the table."""

import numpy as np

from sllc_core.arrays import Matrix, dense
from sllc_core.datasets.preparation import CategoryInput
from sllc_core.figures.figure import Spec
from sllc_core.run.embedded import Embedded


def prototypes_of(data: Embedded, columns: list[Spec], *, is_plane: bool) -> Spec | None:
    """Describe the prototypes in the stage's `columns`. A blend of categories goes by its strongest."""
    if data.prototypes is None:
        return None
    points = dense(data.prototypes)
    cells = _by_column(data, points)
    return {
        "names": data.coordinate_names[: len(points)],
        "columns": [cells[column["name"]] | {"name": column["name"]} for column in columns],
        "places": [*np.pad(points, ((0, 0), (0, 2 - points.shape[1]))).T] if is_plane else None,
    }


def _by_column(data: Embedded, points: Matrix) -> dict[str, Spec]:
    inputs = data.preparation.inputs
    if not inputs:
        return {
            name: {"cells": cells} for name, cells in zip(data.dataset.feature_names, points.T, strict=True)
        }
    blocks = np.hsplit(points, np.cumsum([len(each.output_names) for each in inputs])[:-1])
    return {
        each.name: {"cells": block.argmax(axis=1), "categories": each.categories}
        if isinstance(each, CategoryInput)
        else {"cells": block[:, 0]}
        for each, block in zip(inputs, blocks, strict=True)
    }

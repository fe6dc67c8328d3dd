"""A fitted scikit-learn classifier that SLLC is compared with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from sllc_core.arrays import Indices, Rows, in_chunks

_PREDICTED_AT_ONCE = 5_000


@dataclass(frozen=True, eq=False)
class Rival:
    model: Any
    inputs: Callable[[Rows], Rows]
    """From the caller's rows to those that the model takes."""
    size: int
    """Weight vectors, support vectors or trees."""
    multiplications: int
    """For one prediction. Trees make none, so each comparison on the way to a leaf counts as one."""
    notes: tuple[str, ...] = ()
    """Any rows or columns that were left out, in plain text."""

    def predict(self, rows: Rows) -> Indices:
        """Predict in blocks, so that a long prediction can be stopped."""
        found = in_chunks(
            lambda part: self.model.predict(self.inputs(part))[:, None], rows, 1, _PREDICTED_AT_ONCE
        )
        return found[:, 0].astype(np.intp)

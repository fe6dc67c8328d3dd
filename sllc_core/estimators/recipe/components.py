"""Choose how many of the kernel's components to keep, by ridge's leave-one-out loss on them."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from sllc_core.arrays import Labels, Matrix, squared_norms
from sllc_core.estimators.one_against_rest import class_signs
from sllc_core.progress import checkpoint

_COSTS = (0.5, 5.0, 100.0)
MOST_COMPONENTS = 300
NEAR_BEST = 1.005
"""Fewer components are preferred while their loss is within this factor of the best."""
_NEGLIGIBLE = 0.001
_ROWS_FOR_ALL = 28_000
"""Above this many rows the components fall, to keep the cost within twice the paper's recipe's."""


def affordable_components(n_rows: int, papers: int) -> int:
    """Count the most components that the recipe keeps, given how many the paper's would."""
    return min(
        max(int(MOST_COMPONENTS * (_ROWS_FOR_ALL / n_rows) ** 1.5), 3 * papers // 2, 16), MOST_COMPONENTS
    )


def choose_components(
    components: Matrix, labels: Labels, cost: float | None, *, keep_all: bool
) -> tuple[int, float]:
    """Choose the fewest of 8, 16, 32, … components that do as well as the best. Also give the best loss."""
    width = components.shape[1]
    counts = [width] if keep_all else sorted({min(2**power, width) for power in range(3, 10)})
    losses = leave_one_out_losses(components, class_signs(labels), [cost] if cost else _COSTS, counts).min(
        axis=0
    )
    return counts[int(np.argmax(losses <= NEAR_BEST * losses.min() + _NEGLIGIBLE))], float(losses.min())


def leave_one_out_losses(
    components: Matrix, signs: Matrix, costs: Sequence[float], counts: Sequence[int]
) -> Matrix:
    """The mean squared hinge loss, costs × counts, on rows of about length 1 with a constant.

    The leading part of a Cholesky factor is the factor of the leading columns, so one serves every count.
    """
    length = np.sqrt(squared_norms(components).mean()) or 1.0
    rows = np.column_stack([np.full(len(signs), 0.5), components / length]) / np.sqrt(1.25)
    gram, losses = rows.T @ rows, np.empty((len(costs), len(counts)))
    for line, cost in zip(losses, costs, strict=True):
        checkpoint()
        factor = linalg.cholesky(gram + np.eye(len(gram)) / (2 * cost), lower=True, check_finite=False)
        whitened = linalg.solve_triangular(factor, rows.T, lower=True, check_finite=False)
        fitted, leverages = np.zeros_like(signs), np.zeros((len(signs), 1))
        for at, block in enumerate(np.split(whitened, np.add(counts, 1))[:-1]):
            fitted += block.T @ (block @ signs)
            leverages += squared_norms(block.T)[:, None]
            line[at] = np.mean(np.maximum(1 - signs * fitted, 0) ** 2 / (1 - leverages) ** 2)
    return losses

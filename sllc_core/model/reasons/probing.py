"""How many rows, and which columns, the reasons can try within a bound on the work."""

import numpy as np

from sllc_core.arrays import Indices, Matrix, Rows
from sllc_core.estimators.cost import embedding_cost
from sllc_core.model.model import Model

MOST_COLUMNS = 100
"""Wider data has its likeliest columns singled out."""
_MOST_ROWS, _FEWEST_ROWS = 10_000, 400
_MULTIPLICATIONS = 4e9
_COST_PER_VALUE = 400
"""Copying, scaling and normalising a value take about as long as this many multiplications in a product."""


def affordable_rows(model: Model, examples: Rows) -> int:
    """How many rows like these can be scored in a few tenths of a second."""
    values = examples.size / examples.shape[0]
    cost = embedding_cost(model.steps) + (_COST_PER_VALUE + 10 * model.n_scores) * max(values, 1)
    return int(np.clip(_MULTIPLICATIONS / cost, _FEWEST_ROWS, _MOST_ROWS))


def largest_columns(model: Model, merit: Matrix, count: int) -> Indices:
    """The source columns whose features have the most merit, best first."""
    return np.argsort(-np.bincount(model.preparation.sources, merit), kind="stable")[:count]


def sample(count: int, most: int) -> Indices:
    """Draw up to `most` positions, the same ones every time."""
    return np.sort(np.random.default_rng(0).choice(count, min(count, most), replace=False))

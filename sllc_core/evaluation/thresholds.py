"""Choose a two-class threshold from a wanted recall or from costs. The second class wins above it."""

import numpy as np

from sllc_core.arrays import Indices, Vector
from sllc_core.evaluation.probabilities import HeldOut


def for_recall(held: HeldOut, sought: int, recall: float) -> float:
    """Find at least that share of the class `sought`, with the fewest false alarms and then misses."""
    edges, misses, alarms = _errors(held, sought)
    size = misses.max()
    enough = size - misses >= recall * size - 1e-9
    return _within(edges, np.lexsort((misses, alarms, ~enough))[0])


def for_costs(held: HeldOut, sought: int, ratio: float) -> float:
    """Minimise the cost, where a miss costs `ratio` false alarms. Of equals, take the nearest to 0."""
    edges, misses, alarms = _errors(held, sought)
    from_zero = np.abs(np.clip(0, edges[:-1], edges[1:]))
    return _within(edges, np.lexsort((from_zero, ratio * misses + alarms))[0])


def count_above(rising: Vector, thresholds: Vector) -> Indices:
    """How many of the sorted scores lie above each threshold."""
    return len(rising) - np.searchsorted(rising, thresholds, side="right")


def _errors(held: HeldOut, sought: int) -> tuple[Vector, Indices, Indices]:
    """Count the misses and false alarms in each gap between scores. Class weights play no part."""
    scores = held.scores[:, 0]
    edges = np.unique([scores.min() - 1, *np.unique(scores), scores.max() + 1])
    first, second = (np.sort(scores[held.classes == at]) for at in (0, 1))
    wrong = count_above(first, edges[:-1]), len(second) - count_above(second, edges[:-1])
    return edges, wrong[sought], wrong[1 - sought]


def _within(edges: Vector, gap: int) -> float:
    """Pick a short number in a gap: 0 if it is there, or else the middle, rounded."""
    low, high = edges[gap : gap + 2].tolist()
    if low <= 0 < high:
        return 0.0
    rounded = (round((low + high) / 2, digits) for digits in range(1, 18))
    return next((each for each in rounded if low < each < high), low)

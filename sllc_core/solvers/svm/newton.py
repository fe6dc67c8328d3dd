"""The SVM by Newton steps on a smoothed hinge whose corner closes: the method of multipliers.

With a width h and current shares p, row i takes the share clip(pᵢ + shortfallᵢ / h, 0, 1). Only the rows
strictly between 0 and 1, the band, enter the Newton system, and there are soon about d of them. When v
nearly balances the shares, they become the new p and the band narrows.
"""

from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Vector
from sllc_core.progress import checkpoint
from sllc_core.solvers.hinge_terms import HingeTerms
from sllc_core.solvers.normal_equations import RidgeSolver
from sllc_core.solvers.svm.solution import overshoot


@dataclass(frozen=True)
class Start:
    """Where the method begins, and also where it ends, so that it can be resumed."""

    weights: Vector
    shares: Vector
    width: float
    """The width of the band: about as far as the scores are still expected to move."""


def newton(terms: HingeTerms, start: Start, tol: float, max_steps: int) -> Start:
    """Descend until the gap is within `tol`, or the steps or the allowance for their systems run out."""
    rows, caps, weights, width = terms.rows, terms.caps, start.weights, start.width
    extra = overshoot(terms, tol)
    shortfalls = terms.shortfalls(weights) + extra
    levels = start.shares + shortfalls / width
    shares, ridge = levels.clip(0.0, 1.0), RidgeSolver()
    inside, steps_at_width, unsettled = np.zeros(0, dtype=np.intp), 0, np.inf
    for step in range(max_steps):
        checkpoint()
        duals = caps * shares
        descent = duals @ rows - weights
        # The gap is the sum of two parts: v against Σ aᵢzᵢ, and the shares against the shortfalls.
        imbalance, loss, paid = descent.dot(descent) / 2, terms.loss(shortfalls), duals.dot(shortfalls)
        penalty = weights.dot(weights) / 2
        if step and imbalance <= tol * (penalty + loss):
            true_loss = terms.loss(shortfalls - extra)
            if imbalance + true_loss - paid + extra * duals.sum() <= 0.9 * tol * (penalty + true_loss):
                break
        if ridge.products_left < 0 or not imbalance < np.inf:
            break
        previous, inside = inside, (levels == shares).nonzero()[0]
        band_rows, band_caps = rows[inside], caps[inside]
        # Caps far above every dual, as on separable rows, must not make the second part look large.
        if step and min(imbalance, unsettled) <= 3 * (min(2 * shares.max(), 1.0) * loss - paid):
            width *= _narrowing(steps_at_width, inside.tobytes() == previous.tobytes())
            levels, steps_at_width = shares + shortfalls / width, 0
            # This step keeps the old band, a better guess than the rows that `levels` now puts in it.
            descent += (band_caps * shortfalls[inside] / width) @ band_rows
        direction = ridge.solve(band_rows, band_caps / width, descent)
        rates, decrement = rows @ direction, descent.dot(direction)
        slopes = weights.dot(direction), direction.dot(direction)
        length, levels, shares = _line_search(levels, rates / width, caps * rates, *slopes, decrement)
        weights = weights + length * direction
        shortfalls -= length * rates
        steps_at_width += 1
        unsettled = 30 * decrement if length > 0.5 else np.inf
    return Start(weights, shares, width)


def _narrowing(steps_taken: int, same_band: bool) -> float:
    """Give the factor by which the band narrows: the easier the last width was, the smaller."""
    if steps_taken == 1:
        return 0.03 if same_band else 0.2
    return 0.3 if steps_taken == 2 else 0.7


def _line_search(
    levels: Vector, speeds: Vector, pulls: Vector, offset: float, curvature: float, decrement: float
) -> tuple[float, Vector, Vector]:
    """A length t that nearly zeroes the slope, with the levels and shares there.

    The slope is offset + t·curvature − pulls·clip(levels − t·speeds). Newton's method runs within a bracket.
    """
    low, high, length, moved = 0.0, np.inf, 1.0, levels - speeds
    shares = moved.clip(0.0, 1.0)
    for _ in range(40):
        slope = offset + length * curvature - pulls.dot(shares)
        if abs(slope) <= 0.1 * decrement:
            break
        low, high = (low, length) if slope > 0 else (length, high)
        length -= slope / (curvature + (pulls * speeds).dot(moved == shares))
        if not low < length < high:
            length = (low + high) / 2 if high < np.inf else 2 * low
        moved = levels - length * speeds
        shares = moved.clip(0.0, 1.0)
    return length, moved, shares

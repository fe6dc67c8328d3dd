"""The SVM by Newton steps on a smoothed hinge whose corner closes: the method of multipliers.

With a width h and current shares p, row i takes the share clip(pᵢ + shortfallᵢ / h, 0, 1). Only the rows
strictly between 0 and 1, the band, enter the Newton system, and there are soon about d of them. When v
nearly balances the shares, they become the new p and the band narrows.
"""

from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Vector
from sllc_core.solvers.hinge_solution import HingeSolution, certify, overshoot
from sllc_core.solvers.hinge_terms import HingeTerms
from sllc_core.solvers.normal_equations import RidgeSolver


@dataclass(frozen=True)
class Start:
    weights: Vector
    shares: Vector
    width: float
    """The first width of the band: about as far as the scores are expected to move."""


def newton(terms: HingeTerms, start: Start, tol: float, max_steps: int) -> HingeSolution:
    """Descend until the gap is within `tol`, or the steps or the allowance for their systems run out."""
    rows, caps, weights, width = terms.rows, terms.caps, start.weights, start.width
    extra = overshoot(terms, tol)
    shortfalls = terms.shortfalls(weights) + extra
    levels = start.shares + shortfalls / width
    ridge = RidgeSolver()
    band, steps_at_width, unsettled = np.zeros(len(caps), dtype=bool), 0, np.inf
    for step in range(max_steps):
        shares = _clip(levels)
        duals = caps * shares
        descent = duals @ rows - weights
        # The gap is the sum of two parts: v against Σ aᵢzᵢ, and the shares against the shortfalls.
        true_shortfalls = shortfalls - extra
        imbalance, loss = descent @ descent / 2, terms.loss(true_shortfalls)
        gap = imbalance + loss - duals @ true_shortfalls
        if (step and not gap > 0.9 * tol * (weights @ weights / 2 + loss)) or ridge.products_left < 0:
            break
        previous, band = band, levels == shares
        inside = band.nonzero()[0]
        band_rows, band_caps = rows[inside], caps[inside]
        # Caps far above every dual, as on separable rows, must not make the second part look large.
        mismatch = min(2 * shares.max(), 1.0) * terms.loss(shortfalls) - duals @ shortfalls
        if step and min(imbalance, unsettled) <= 3 * mismatch:
            width *= _narrowing(steps_at_width, np.array_equal(band, previous))
            levels, steps_at_width = shares + shortfalls / width, 0
            # This step keeps the old band, a better guess than the rows that `levels` now puts in it.
            descent += (band_caps * shortfalls[inside] / width) @ band_rows
        direction = ridge.solve(band_rows, band_caps / width, descent)
        rates, decrement = rows @ direction, descent @ direction
        speeds = rates / width
        length = _step_length(
            levels, speeds, caps * rates, weights @ direction, direction @ direction, decrement
        )
        weights, levels = weights + length * direction, levels - length * speeds
        shortfalls -= length * rates
        steps_at_width += 1
        unsettled = 30 * decrement if length > 0.5 else np.inf
    return certify(terms, weights, _clip(levels))


def _clip(levels: Vector) -> Vector:
    return np.minimum(np.maximum(levels, 0.0), 1.0)


def _narrowing(steps_taken: int, same_band: bool) -> float:
    """The easier the last width was, the faster the band narrows."""
    if steps_taken == 1:
        return 0.03 if same_band else 0.2
    return 0.3 if steps_taken == 2 else 0.7


def _step_length(
    levels: Vector, speeds: Vector, pulls: Vector, offset: float, curvature: float, decrement: float
) -> float:
    """Roughly the t at which the slope, offset + t·curvature − pulls·clip(levels − t·speeds), is zero."""
    low, high, length = 0.0, np.inf, 1.0
    for _ in range(40):
        moved = levels - length * speeds
        shares = _clip(moved)
        slope = offset + length * curvature - pulls @ shares
        if abs(slope) <= 0.1 * decrement:
            break
        low, high = (low, length) if slope > 0 else (length, high)
        length -= slope / (curvature + (pulls * speeds) @ (moved == shares))
        if not low < length < high:
            length = (low + high) / 2 if high < np.inf else 2 * low
    return length

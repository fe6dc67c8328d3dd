"""The predictor-corrector step that both interior-point methods take."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Vector
from sllc_core.progress import checkpoint


@dataclass(frozen=True)
class Step:
    dual: Vector
    primal: Vector
    free: Vector
    """The change in the primal variables that have no sign constraint."""


def mehrotra_step(
    dual: Vector,
    primal: Vector,
    solve: Callable[[Vector], tuple[Vector, Vector]],
    *,
    same_length: bool,
    corrections: int = 0,
) -> Step:
    """A step that keeps both vectors positive and brings their products towards zero together.

    `solve(target)` gives the change in `dual` and in the free variables, under the linearised condition
    new primal = target − (primal / dual) · change in dual.
    Each of Gondzio's `corrections` costs one more solve, and recentres the products that cut the step short.
    """
    ratios = primal / dual

    def step_towards(target: Vector, caution: float) -> tuple[Step, float, float]:
        checkpoint()
        change, free = solve(target)
        step = Step(change, target - primal - ratios * change, free)
        lengths = _longest(dual, step.dual, caution), _longest(primal, step.primal, caution)
        return (step, min(lengths), min(lengths)) if same_length else (step, *lengths)

    step, dual_length, primal_length = step_towards(np.zeros(len(dual)), 1.0)
    total = dual @ primal
    predicted = (dual + dual_length * step.dual) @ (primal + primal_length * step.primal)
    centre = (predicted / total) ** 3 * total / len(dual)
    target = (centre - step.dual * step.primal) / dual
    step, dual_length, primal_length = step_towards(target, 0.99)
    for _ in range(corrections):
        if min(dual_length, primal_length) > 0.9:
            break
        products = dual + min(dual_length + 0.3, 1.0) * step.dual
        products *= primal + min(primal_length + 0.3, 1.0) * step.primal
        target = target + np.maximum(products.clip(centre / 10, 10 * centre) - products, -10 * centre) / dual
        corrected = step_towards(target, 0.99)
        if corrected[1] + corrected[2] < dual_length + primal_length:
            break
        step, dual_length, primal_length = corrected
    return Step(dual_length * step.dual, primal_length * step.primal, primal_length * step.free)


def _longest(values: Vector, change: Vector, caution: float) -> float:
    return 1 / max(1.0, -(change / values).min() / caution)

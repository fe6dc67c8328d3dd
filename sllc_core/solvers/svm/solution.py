"""An answer to the SVM, with the certificate of its accuracy.

primal   min  ½‖v‖² + Σ capᵢ [marginᵢ − zᵢ·v]₊
dual     max  Σ marginᵢ aᵢ − ½‖Σ aᵢzᵢ‖²        0 ≤ aᵢ ≤ capᵢ
"""

from dataclasses import dataclass

from sllc_core.arrays import Vector
from sllc_core.solvers.certificate import relative_gap
from sllc_core.solvers.hinge_terms import HingeTerms


@dataclass(frozen=True)
class HingeSolution:
    weights: Vector
    objective: float
    gap: float  # relative; certifies how far `objective` can be from the optimum
    shares: Vector  # the dual point behind `gap`: aᵢ / capᵢ, for the rows whose weight is not zero


def certify(terms: HingeTerms, weights: Vector, shares: Vector) -> HingeSolution:
    """Evaluate a primal and a dual point afresh, trusting nothing that a solver has accumulated."""
    duals = terms.caps * shares
    pull = duals @ terms.rows
    objective = float(weights @ weights / 2 + terms.loss(terms.shortfalls(weights)))
    return HingeSolution(
        weights, objective, relative_gap(objective, terms.margins @ duals - pull @ pull / 2), shares
    )


def overshoot(terms: HingeTerms, tol: float) -> float:
    """How far past each margin to aim, so that rounding leaves no loss for a huge cost to magnify."""
    return 0.1 * min(tol, 1e-8) * min(float(terms.margins.max()), 1.0)


def better(first: HingeSolution, second: HingeSolution) -> HingeSolution:
    return second if second.gap < first.gap else first

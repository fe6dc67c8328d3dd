"""The linear program that picks the landmarks, with K = F Lᵀ kept as factors.

primal   min  Σ capᵢ [1 − (Kα)ᵢ]₊ + λ‖α‖₁
dual     max  Σ aᵢ        0 ≤ aᵢ ≤ capᵢ,  |Kᵀa| ≤ λ
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sllc_core.arrays import Indices, Matrix, Rows, Vector, dense, row_norms
from sllc_core.solvers.certificate import relative_gap
from sllc_core.solvers.hinge_terms import HingeTerms

ROUNDING = 16 * np.finfo(float).eps


@dataclass(frozen=True)
class L1Point:
    """A primal and a dual point. Neither has to be optimal."""

    alpha: Vector
    shares: Vector


@dataclass(frozen=True)
class L1Problem:
    terms: HingeTerms
    """Its rows are those of F, and its margins are all 1."""
    landmarks: Rows | None
    """L, or None for the identity."""
    penalty: float

    @property
    def n_columns(self) -> int:
        return self.terms.rows.shape[1] if self.landmarks is None else self.landmarks.shape[0]

    def scores(self, alpha: Vector) -> Vector:
        """Kα."""
        return self.terms.rows @ (alpha if self.landmarks is None else alpha @ self.landmarks)

    def shortfalls(self, alpha: Vector) -> Vector:
        return self.terms.margins - self.scores(alpha)

    def objective(self, alpha: Vector) -> float:
        return self.terms.loss(self.shortfalls(alpha)) + self.penalty * float(np.abs(alpha).sum())

    def correlations(self, shares: Vector) -> Vector:
        """Kᵀa: how fast each landmark would lower the loss. It is worth having when this exceeds λ."""
        pull = (self.terms.caps * shares) @ self.terms.rows
        return pull if self.landmarks is None else self.landmarks @ pull

    def max_penalty(self) -> float:
        """The smallest λ at which α = 0 is optimal."""
        return float(np.abs(self.correlations(self.origin().shares)).max(initial=0.0))

    def origin(self) -> L1Point:
        """α = 0, where every row has a loss."""
        return L1Point(np.zeros(self.n_columns), np.ones(len(self.terms)))

    def block(self, rows: Indices | slice, columns: Indices) -> Matrix:
        """The given rows and columns of K."""
        if self.landmarks is None:
            return dense(self.terms.rows[rows][:, columns])
        return dense(self.terms.rows[rows] @ self.landmarks[columns].T)

    def restricted(self, columns: Indices) -> "L1Problem":
        """The same problem over some of the columns, dense, and factored only where that is smaller."""
        if self.landmarks is None or len(columns) <= self.landmarks.shape[1]:
            return L1Problem(replace(self.terms, rows=self.block(slice(None), columns)), None, self.penalty)
        terms = replace(self.terms, rows=dense(self.terms.rows))
        return L1Problem(terms, dense(self.landmarks[columns]), self.penalty)

    def gap(self, point: L1Point) -> float:
        """The relative duality gap, once the dual point has been shrunk until it is feasible."""
        objective = self.objective(point.alpha)
        total, largest = self.terms.caps @ point.shares, np.abs(self.correlations(point.shares)).max()
        excess = largest - self.penalty
        bound = total * self.penalty / largest if excess > 0 else total
        # With λ near 0, shrinking would make the mere rounding error of Kᵀa look like a wide gap.
        if excess > 1e-12 * self.penalty and excess <= self.rounding_error(point.shares):
            bound = max(bound, total - excess * np.abs(point.alpha).sum())
        return relative_gap(objective, float(bound))

    def rounding_error(self, shares: Vector) -> float:
        """About the most that rounding can change an entry of Kᵀa."""
        return float(ROUNDING * (np.abs(shares) @ self._largest_pulls))

    @cached_property
    def _largest_pulls(self) -> Vector:
        longest = 1.0 if self.landmarks is None else row_norms(self.landmarks).max()
        return longest * self.terms.caps * row_norms(self.terms.rows)

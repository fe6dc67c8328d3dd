"""SLLC on a stream: a running μ, and averaged stochastic subgradient steps on v.

Divided by N·C, the reduced problem is  E[1 − z·v]₊ + (ρ/2)‖v‖²  with ρ = 2βγ²/‖μ‖², which has no N in it.
"""

from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Rows, Vector, row_norms
from sllc_core.progress import checkpoint
from sllc_core.solvers.hinge_terms import Mask

STEP_ROWS = 8
"""How many rows share one step."""
RECENCY = 3
"""The average weights step t in proportion to about t to this power, so it forgets the first, poor steps."""


@dataclass
class OnlineState:
    """All that is remembered of the rows so far: four vectors of length d, and four numbers."""

    mean: Vector
    weights: Vector
    average: Vector
    squared_pulls: Vector
    n_rows: int = 0
    n_reasonable: int = 0
    longest_row: float = 0.0
    furthest: float = 0.0

    @classmethod
    def empty(cls, width: int) -> "OnlineState":
        return cls(np.zeros(width), np.zeros(width), np.zeros(width), np.zeros(width))

    def learn(self, signed_rows: Rows, reasonable: Mask, beta: float, gamma: float) -> None:
        """Take in some rows, in the order given. Those marked `reasonable` also join μ."""
        joining = int(np.count_nonzero(reasonable))
        if joining:
            self.n_reasonable += joining
            self.mean = (
                self.mean + (reasonable.astype(float) @ signed_rows - joining * self.mean) / self.n_reasonable
            )
        self.longest_row = max(self.longest_row, float(row_norms(signed_rows).max()))
        if self.mean @ self.mean <= 1e-26 * self.longest_row**2:  # the classes cancel, to within rounding
            self.mean = np.zeros_like(self.mean)
            self.n_rows += len(reasonable)
            return
        ridge = 2 * beta * gamma**2 / float(self.mean @ self.mean)
        for start in range(0, len(reasonable), STEP_ROWS):
            checkpoint()
            self._step(signed_rows[start : start + STEP_ROWS], ridge)

    def _step(self, rows: Rows, ridge: float) -> None:
        count = rows.shape[0]
        pull = (rows @ self.weights < 1).astype(float) @ rows
        self.n_rows += count
        self.squared_pulls = self.squared_pulls + pull**2
        self.furthest = max(self.furthest, float(np.sqrt(self.weights @ self.weights)), 1 / self.longest_row)
        # Each coordinate's rate begins as AdaGrad's, scaled by the distance travelled so that it needs no
        # tuning, and ends as 1/(ρt), which suits a strongly convex objective. The ridge is implicit.
        roughness = np.sqrt(self.squared_pulls * np.count_nonzero(self.squared_pulls)) / self.furthest
        rate = 1 / (roughness + ridge * self.n_rows)
        self.weights = (self.weights + rate * pull) / (1 + rate * ridge * count)
        share = (RECENCY + 1) * count / (self.n_rows + RECENCY * count)
        self.average = self.average + share * (self.weights - self.average)

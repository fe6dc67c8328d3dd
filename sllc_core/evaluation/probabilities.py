"""Probabilities from scores, fitted on scores of rows that the model did not learn from."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import optimize, special

from sllc_core.arrays import Indices, Matrix, Vector

_SLOPES = (1e-3, 50.0)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The training rows' scores, each from a model that was fitted without it."""

    scores: Matrix
    classes: Indices
    weights: Vector
    """How much each row counts: its own weight, times its class's."""


@dataclass(frozen=True)
class Calibration:
    """A softmax of the scores, each times one slope below 0 and another above.

    That keeps their order and leaves 0 at even odds, so the likeliest class is the one with the best score.
    """

    below: float
    above: float

    @classmethod
    def fit(cls, held: HeldOut) -> Self:
        """Minimise the log loss. Platt's soft targets keep the slopes finite when no row is wrong."""
        parts = _signed_parts(held.scores)
        count, n_classes = parts.shape[1:]
        targets = ((held.classes[:, None] == np.arange(n_classes)) * count + 1) / (count + n_classes)
        shares = held.weights[:, None] / held.weights.sum()

        def loss(slopes: Vector) -> tuple[float, Vector]:
            logs = special.log_softmax(np.tensordot(slopes, parts, 1), axis=1)
            return -np.sum(shares * targets * logs), np.tensordot(parts, shares * (np.exp(logs) - targets), 2)

        found = optimize.minimize(loss, np.ones(2), jac=True, method="L-BFGS-B", bounds=[_SLOPES] * 2)
        return cls(*found.x.tolist())

    def __call__(self, scores: Matrix) -> Matrix:
        return special.softmax(np.tensordot([self.below, self.above], _signed_parts(scores), 1), axis=1)


def _signed_parts(scores: Matrix) -> Matrix:
    """Each class's score below 0, then above. Of two classes, the first scores 0."""
    scores = np.pad(scores, ((0, 0), (int(scores.shape[1] == 1), 0)))
    return np.array([np.minimum(scores, 0), np.maximum(scores, 0)])

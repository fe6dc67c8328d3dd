"""How held-out scores are judged.

Accuracy on a few hundred rows moves in steps and ties often, so the best of many candidates is mostly the
luckiest. The search ranks by a smooth loss instead, which also sees how near each row came to an error.
"""

import numpy as np
from scipy.special import expit

from sllc_core.arrays import Indices, Matrix, Vector

_NEWTON_STEPS = 12
_NEGLIGIBLE = 0.01
"""Losses that sum to less than this share of one error tie, so separable data gets a simple model."""


def margins(scores: Matrix, positions: Indices) -> Matrix:
    """How far each row's own class is ahead. `scores` is candidates × rows × two-class problems."""
    if scores.shape[2] == 1:
        return scores[:, :, 0] * (2 * positions - 1)
    own = positions[:, None] == np.arange(scores.shape[2])
    return scores[:, own] - np.where(own, -np.inf, scores).max(axis=2)


def calibrated_loss(leads: Matrix, weights: Vector) -> Vector:
    """Each candidate's Brier score, after one factor has turned its margins into log-odds.

    The factor is fitted as in Platt scaling, with no offset, so it changes no prediction and the size of the
    scores does not matter. Platt's soft target keeps it finite when no row is wrong. Guessing scores 0.25.
    """
    shares = weights / weights.sum()
    return np.maximum(squared_errors(leads, shares) @ shares, _NEGLIGIBLE / len(shares))


def squared_errors(leads: Matrix, shares: Vector) -> Matrix:
    """The terms of `calibrated_loss`, one a row."""
    target = (len(shares) + 1) / (len(shares) + 2)
    leads = leads / np.maximum(np.abs(leads).max(axis=1, keepdims=True), np.finfo(float).tiny)
    factor = np.zeros((len(leads), 1))
    for _ in range(_NEWTON_STEPS):
        right = expit(factor * leads)
        slope = ((target - right) * leads) @ shares
        curvature = (right * (1 - right) * leads**2) @ shares
        factor = np.maximum(factor + (slope / (curvature + 1e-30))[:, None], 0)
    return (target - expit(factor * leads)) ** 2


def smoothed(losses: Vector) -> Vector:
    """Each loss averaged with its neighbours along a path, so that a broad valley beats a lucky dip."""
    return np.convolve(np.pad(losses, 1, mode="edge"), [0.25, 0.5, 0.25], mode="valid")

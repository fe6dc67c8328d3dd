"""Guarantees: the paper's bound from uniform stability, and the exact bound from held-out rows."""

import math
from dataclasses import dataclass
from numbers import Real

from sllc_core.errors import SettingsError


@dataclass(frozen=True)
class StabilityBound:
    """ε ≤ ε_T + κ/N + (2κ + 1) √(ln(1/δ) / 2N), with probability 1 − δ, term by term."""

    goodness: float
    n_train: float
    kappa: float
    delta: float

    @property
    def stability_term(self) -> float:
        return self.kappa / self.n_train

    @property
    def sampling_term(self) -> float:
        return (2 * self.kappa + 1) * math.sqrt(-math.log(self.delta) / (2 * self.n_train))

    @property
    def slack(self) -> float:
        """The largest gap between true and training goodness that the bound allows."""
        return self.stability_term + self.sampling_term

    @property
    def value(self) -> float:
        return self.goodness + self.slack

    @property
    def is_vacuous(self) -> bool:
        """Whether the bound is 1 or more, which says nothing, since A = 0 has ε = 1."""
        return self.value >= 1

    def rows_needed(self) -> int | None:
        """The least N that brings the bound below 1 at this ε_T, κ and δ. None when ε_T is 1 or more."""
        room = 1 - self.goodness
        if room <= 0:
            return None
        # room·s² − spread·s − κ = 0, for s = √N.
        spread = self.sampling_term * math.sqrt(self.n_train)
        root = (spread + math.sqrt(spread**2 + 4 * room * self.kappa)) / (2 * room)
        return math.floor(root**2) + 1


def stability_constant(beta: float, gamma: float, tau: float) -> float:
    """κ = (1/γ)(1/(βγ) + 2/τ), as published."""
    return (1 / beta / gamma + 2 / tau) / gamma


def stability_bound(
    goodness: float, n_train: int, beta: float, gamma: float, tau: float, delta: float = 0.05
) -> float:
    """The paper's upper bound on the hinge goodness ε of SLLC's similarity on unseen rows.

        ε ≤ ε_T + κ/N + (2κ + 1) √(ln(1/δ) / 2N),    κ = (1/γ)(1/(βγ) + 2/τ)

    It assumes ‖x‖ ≤ 1, the Frobenius regulariser, no class weights, and an embedding and settings that were
    fixed before the training rows were seen. A value of 1 or more says nothing, since A = 0 has ε = 1. κ is
    the published constant, which the replacement of a reasonable point can exceed when τ is small.

    Parameters
    ----------
    goodness : ε_T, as in `SLLC.goodness_`.
    n_train : N, the number of training rows.
    beta, gamma : as given to `SLLC`.
    tau : the share of the training rows that are reasonable points.
    delta : the chance that the bound fails.

    Examples
    --------
    >>> from sllc_core import stability_bound
    >>> round(stability_bound(goodness=0.1, n_train=10_000, beta=2, gamma=0.5, tau=0.5), 3)
    0.358
    """
    for name, value, allowed, holds in (
        ("goodness", goodness, "of 0 or more", lambda value: value >= 0),
        ("n_train", n_train, "of 1 or more", lambda value: value >= 1),
        ("beta", beta, "above 0", lambda value: value > 0),
        ("gamma", gamma, "above 0", lambda value: value > 0),
        ("tau", tau, "above 0 and at most 1", lambda value: 0 < value <= 1),
        ("delta", delta, "above 0 and below 1", lambda value: 0 < value < 1),
    ):
        if not (isinstance(value, Real) and math.isfinite(value) and holds(value)):
            raise SettingsError(f"{name} must be a number {allowed}, not {value!r}.")
    return float(StabilityBound(goodness, n_train, stability_constant(beta, gamma, tau), delta).value)


def held_out_bound(n_errors: int, n_rows: int, delta: float) -> float:
    """The exact binomial (Clopper–Pearson) upper bound on the true error, with probability 1 − δ."""
    from scipy.special import betaincinv

    return float(betaincinv(n_errors + 1, n_rows - n_errors, 1 - delta)) if n_errors < n_rows else 1.0

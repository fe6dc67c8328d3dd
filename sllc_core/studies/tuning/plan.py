"""Which models the sweeps need. Settings that must give the same classifier become one point."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sllc_core.evaluation.methods import IN_EVERY_RUN
from sllc_core.run.settings import Settings

FRACTIONS = (0.002, 0.01, 0.03, 0.1, 0.3, 1.0)
DRAWS = 5
PENALTIES = (0.001, 0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
GAMMA_POWERS = {"frobenius": 2, "symmetric": 2, "l21": 1}
"""The classifier depends on β and γ only through β times this power of γ. `identity` has no such power."""


@dataclass(frozen=True)
class Point:
    """One classifier to validate. The last five fields concern SLLC alone."""

    method: str
    l1_penalty: float
    regularizer: str = "frobenius"
    beta: float = 1.0
    gamma: float = 1.0
    reasonable_fraction: float = 1.0
    draw: int = 0
    """Which draw of the reasonable points."""


@dataclass(frozen=True)
class Plan:
    """The landscape and three curves, each of which varies some of the settings and keeps the rest."""

    settings: Settings
    methods: tuple[str, ...] = IN_EVERY_RUN
    beta_range: tuple[float, float] = (1e-8, 1e2)
    gamma_range: tuple[float, float] = (1e-2, 1.0)

    @cached_property
    def betas(self) -> list[float]:
        return _log_steps(*self.beta_range, per_decade=2)

    @cached_property
    def gammas(self) -> list[float]:
        """Half the step of `betas`, so that cells on a diagonal share their βγ² exactly."""
        return _log_steps(*self.gamma_range, per_decade=4)

    @cached_property
    def landscape(self) -> dict[tuple[float, float], Point]:
        return {(beta, gamma): self._sllc(beta, gamma) for gamma in self.gammas for beta in self.betas}

    @cached_property
    def along_beta(self) -> dict[float, Point]:
        return {beta: self._sllc(beta, self.settings.gamma) for beta in self.betas}

    @cached_property
    def along_fraction(self) -> dict[float, list[Point]]:
        """Several draws of the reasonable points at each fraction, except at 1, where there is no choice."""
        return {
            fraction: [
                replace(self._present, reasonable_fraction=fraction, draw=draw)
                for draw in range(DRAWS if fraction < 1 else 1)
            ]
            for fraction in FRACTIONS
        }

    @cached_property
    def along_penalty(self) -> dict[str, list[Point]]:
        penalties = sorted({*PENALTIES, self.settings.l1_penalty})
        return {
            method: [
                replace(self._present, l1_penalty=penalty) if method == "SLLC" else Point(method, penalty)
                for penalty in penalties
            ]
            for method in self.methods
        }

    @cached_property
    def points(self) -> list[Point]:
        """Each distinct point once, with the slow baselines last."""
        curves = [*self.along_fraction.values(), *self.along_penalty.values()]
        rest = [point for curve in curves for point in curve]
        return list(dict.fromkeys([*self.along_beta.values(), *self.landscape.values(), *rest]))

    @cached_property
    def _present(self) -> Point:
        return self._sllc(self.settings.beta, self.settings.gamma)

    def _sllc(self, beta: float, gamma: float) -> Point:
        settings = self.settings
        if power := GAMMA_POWERS.get(settings.regularizer):
            beta, gamma = float(f"{beta * gamma**power:.9g}"), 1.0
        return Point(
            "SLLC", settings.l1_penalty, settings.regularizer, beta, gamma, settings.reasonable_fraction
        )


def _log_steps(low: float, high: float, per_decade: int) -> list[float]:
    steps = np.arange(round(per_decade * math.log10(low)), round(per_decade * math.log10(high)) + 1)
    return [10 ** (int(step) / per_decade) for step in steps]

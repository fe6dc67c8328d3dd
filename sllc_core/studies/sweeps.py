"""How the settings matter: which models the sweeps need, and their validation on the training rows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

import numpy as np

from sllc_core.arrays import Labels
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.split import split_rows
from sllc_core.estimators.embedding import check_prototypes
from sllc_core.estimators.parameters import from_attributes
from sllc_core.estimators.search.space import Candidate, Embedder
from sllc_core.estimators.sllc import SLLC
from sllc_core.evaluation.folds import MOST_ROWS, Folds, fold_positions, make_folds
from sllc_core.evaluation.methods import IN_EVERY_RUN
from sllc_core.evaluation.scores import PooledScore, accuracy
from sllc_core.progress import Progress, silent
from sllc_core.run.setting import decades
from sllc_core.run.settings import Settings
from sllc_core.studies.failures import Failure, attempt
from sllc_core.studies.learned import Learned, baseline, learn
from sllc_core.studies.tuning import training_rows

FRACTIONS = (0.002, 0.01, 0.03, 0.1, 0.3, 1.0)
DRAWS = 5
PENALTIES = (0.001, 0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
GAMMA_POWERS = {"frobenius": 2, "symmetric": 2, "l21": 1}
"""The classifier depends on β and γ only through β times this power of γ. `identity` has no such power."""
N_FOLDS = 5
_SIGMA_STOPS = decades(-6, 9, (1, 2, 5))
_SIGMAS_EACH_WAY = 3
"""A decade, below and above the automatic σ."""


@dataclass(frozen=True)
class Point:
    """One classifier to validate. The fields from `regularizer` to `draw` concern SLLC alone."""

    method: str
    l1_penalty: float
    regularizer: str = "frobenius"
    beta: float = 1.0
    gamma: float = 1.0
    reasonable_fraction: float = 1.0
    draw: int = 0
    """Which draw of the reasonable points."""
    sigma: float | None = None
    """None leaves it to the recipe, in each fold."""


Results: TypeAlias = dict[Point, PooledScore | Failure]


@dataclass(frozen=True)
class Plan:
    """Two landscapes and three curves, each of which varies some of the settings and keeps the rest.

    Settings that must give the same classifier become one point.
    """

    settings: Settings
    """The present settings, with a number for β."""
    methods: tuple[str, ...] = IN_EVERY_RUN
    beta_range: tuple[float, float] = (1e-8, 1e2)
    gamma_range: tuple[float, float] = (1e-2, 1.0)
    sigmas: tuple[float, ...] = ()
    """Empty with no kernel."""

    @cached_property
    def betas(self) -> list[float]:
        return _log_steps(*self.beta_range, per_decade=2)

    @cached_property
    def gammas(self) -> list[float]:
        """The values of γ, at half the step of `betas`, so that cells on a diagonal share their βγ²."""
        return _log_steps(*self.gamma_range, per_decade=4)

    @cached_property
    def landscape(self) -> dict[tuple[float, float], Point]:
        return {(beta, gamma): self._sllc(beta, gamma) for gamma in self.gammas for beta in self.betas}

    @cached_property
    def sigma_betas(self) -> list[float]:
        """The values of β that are tried at each σ. Every σ needs fits of its own, so they are fewer."""
        return _log_steps(*self.beta_range, per_decade=1)

    @cached_property
    def sigma_landscape(self) -> dict[tuple[float, float], Point]:
        return {
            (beta, sigma): replace(self._sllc(beta, self.settings.gamma), sigma=sigma)
            for sigma in self.sigmas
            for beta in self.sigma_betas
        }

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
                replace(self._present, l1_penalty=penalty)
                if method == "SLLC"
                else Point(method, penalty, sigma=self.settings.sigma)
                for penalty in penalties
            ]
            for method in self.methods
        }

    @cached_property
    def points(self) -> list[Point]:
        """Each distinct point once, with those of one σ together, and the slow baselines last."""
        curves = [*self.along_fraction.values(), *self.along_penalty.values()]
        rest = [point for curve in curves for point in curve]
        grids = (self.sigma_landscape, self.along_beta, self.landscape)
        return list(dict.fromkeys([*(point for grid in grids for point in grid.values()), *rest]))

    @cached_property
    def _present(self) -> Point:
        assert self.settings.beta is not None
        return self._sllc(self.settings.beta, self.settings.gamma)

    def _sllc(self, beta: float, gamma: float) -> Point:
        settings = self.settings
        if power := GAMMA_POWERS.get(settings.regularizer):
            beta, gamma = float(f"{beta * gamma**power:.9g}"), 1.0
        parameters = (settings.regularizer, beta, gamma, settings.reasonable_fraction)
        return Point("SLLC", settings.l1_penalty, *parameters, sigma=settings.sigma)


def sigmas_around(sigma: float) -> tuple[float, ...]:
    """Give the round values of σ on both sides of one."""
    middle = int(np.abs(np.log(np.divide(_SIGMA_STOPS, sigma))).argmin())
    return _SIGMA_STOPS[max(middle - _SIGMAS_EACH_WAY, 0) : middle + _SIGMAS_EACH_WAY + 1]


def _log_steps(low: float, high: float, per_decade: int) -> list[float]:
    steps = np.arange(round(per_decade * math.log10(low)), round(per_decade * math.log10(high)) + 1)
    return [10 ** (int(step) / per_decade) for step in steps]


def sweep(
    dataset: Dataset, settings: Settings, points: Sequence[Point], progress: Progress = silent
) -> Iterator[Results]:
    """Each point's result in turn, on the folds of the settings' training rows. A `Failure` ends nothing.

    Each fold is embedded by the settings, at the point's σ, and from its own training rows.
    """
    rows, labels = training_rows(dataset, settings)
    if settings.n_prototypes:
        check_prototypes(settings.kernel, rows)
    folds = make_folds(rows, labels, N_FOLDS, settings.seed, keep_copies=settings.recipe == "auto")
    embedder = Embedder(settings.embedding())

    @lru_cache(maxsize=1)
    def embedded(sigma: float | None) -> Folds:
        candidate = from_attributes(Candidate, settings, sigma=sigma)
        return folds.transformed(
            lambda fold: embedder.in_ball(embedder.components(fold, candidate)[0], candidate)
        )

    @lru_cache(maxsize=1)  # a curve along λ learns its similarity once
    def learned(point: Point) -> list[Learned]:
        return embedded(point.sigma).each(lambda fold: learn(_learner(point, settings), fold))

    def validate(point: Point) -> PooledScore:
        return _score(learned(replace(point, l1_penalty=0.0)), point.l1_penalty, settings)

    for done, point in enumerate(points):
        progress(done / len(points), f"Validating {point.method}: model {done + 1} of {len(points)}")
        yield {point: attempt(validate, point)}


def _learner(point: Point, settings: Settings) -> Any:
    seed = (settings.seed + point.draw) % 2**32
    if point.method != "SLLC":
        return baseline(point.method, seed)
    parameters = (point.beta, point.gamma, point.reasonable_fraction, point.regularizer)
    return SLLC(*parameters, random_state=seed, class_weight=settings.class_weight)


def _score(learned: list[Learned], l1_penalty: float, settings: Settings) -> PooledScore:
    fits = [(each.linear(l1_penalty, settings.class_weight), each.fold) for each in learned]

    def pooled(answers_and_labels: list[tuple[Labels, Labels]]) -> float:
        answers, labels = np.hstack(answers_and_labels)
        return accuracy(answers, labels, settings.balanced)

    return PooledScore(
        pooled([(fit.predict(fold.train), fold.train_labels) for fit, fold in fits]),
        pooled([(fit.predict(fold.held), fold.held_labels) for fit, fold in fits]),
        float(np.mean([fit.n_landmarks for fit, _ in fits])),
    )


def describe_folds(dataset: Dataset, settings: Settings) -> str:
    train = split_rows(dataset, settings.test_share, settings.seed, settings.recipe).train
    folds = fold_positions(dataset.labels[train], N_FOLDS, settings.seed)
    sample = f"a sample of about {MOST_ROWS:,} of " if len(train) > MOST_ROWS else ""
    return (
        f"Cross-validated in {len(folds)} folds on {sample}the {len(train):,} training rows. "
        "The test rows play no part."
    )

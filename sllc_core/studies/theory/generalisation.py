"""What the bounds promise, beside what is measured on test rows."""

from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Indices, Vector
from sllc_core.bounds import StabilityBound, held_out_bound, stability_constant
from sllc_core.goodness import hinge_goodness
from sllc_core.run.fit import Run
from sllc_core.run.outcome import Outcome
from sllc_core.run.settings import Settings
from sllc_core.studies.theory.dimensions import widths
from sllc_core.studies.theory.problem import Problem, Sample, counts_up_to, learn_image

DRAWS = 4
_MOST_COMPONENTS = 128


@dataclass(frozen=True, eq=False)
class Gaps:
    """The measured |ε on test rows − ε_T|, along some count."""

    unit: str
    counts: Indices
    gaps: Vector


@dataclass(frozen=True, eq=False)
class HeldOut:
    """A classifier's error on more and more of the test rows, and the binomial bound from each."""

    name: str
    counts: Indices
    errors: Indices
    bounds: Vector


def outside_the_bound(settings: Settings) -> str:
    """Why the theorem does not cover these settings, or nothing if it does."""
    if settings.regularizer != "frobenius":
        return f"The theorem is for the Frobenius regulariser, not for {settings.regularizer}"
    return "The theorem is for unweighted losses, not for balanced classes" if settings.balanced else ""


def published_bound(problem: Problem, delta: float) -> StabilityBound | None:
    settings = problem.settings
    if outside_the_bound(settings):
        return None
    kappa = stability_constant(settings.beta, settings.gamma, problem.tau)
    return StabilityBound(problem.learner.goodness_, len(problem.train), kappa, delta)


def held_out_goodness(problem: Problem) -> float:
    """ε in the hinge definition, on all the test rows."""
    return hinge_goodness(problem.test.margins(problem.image), problem.settings.gamma)


def gaps_by_size(problem: Problem) -> Gaps:
    """The mean over a few subsamples of each size, then the run itself. The embedding stays as it is."""

    def compute() -> Gaps:
        total = len(problem.train)
        sizes = [size for size in counts_up_to(10, len(problem.few_train), 6) if size < total]
        gaps = [
            np.mean(
                [_gap(problem, problem.train.at_most(n, seed), problem.few_test) for seed in range(DRAWS)]
            )
            for n in sizes
        ]
        own = abs(held_out_goodness(problem) - problem.learner.goodness_)
        return Gaps("training rows, N", np.array([*sizes, total]), np.array([*gaps, own]))

    return problem.cached("gaps by size", compute)


def gaps_by_dimension(problem: Problem) -> Gaps:
    def compute() -> Gaps:
        wide = widths(problem, len(problem.few_train), _MOST_COMPONENTS)
        counts = wide.counts(7)
        return Gaps(wide.unit, counts, np.array([_gap(problem, *wide.leading(count)) for count in counts]))

    return problem.cached("gaps by dimension", compute)


def held_out(run: Run, outcome: Outcome, delta: float) -> HeldOut:
    wrong = np.random.default_rng(0).permutation(outcome.predictions != run.data.test_labels)
    counts = counts_up_to(5, len(wrong), 25)
    errors = np.cumsum(wrong)[counts - 1]
    bounds = [held_out_bound(*pair, delta) for pair in zip(errors, counts, strict=True)]
    return HeldOut(outcome.name, counts, errors, np.array(bounds))


def _gap(problem: Problem, train: Sample, test: Sample) -> float:
    image, gamma = learn_image(train, problem.settings), problem.settings.gamma
    return abs(hinge_goodness(test.margins(image), gamma) - hinge_goodness(train.margins(image), gamma))

"""What the bounds promise, beside what is measured: the gap to the test rows, and the stability behind it."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from sllc_core.arrays import Indices, Vector, stack_rows
from sllc_core.bounds import StabilityBound, held_out_bound, stability_constant
from sllc_core.estimators.sllc import draw_reasonable, signed_mean
from sllc_core.goodness import hinge_goodness, hinge_losses
from sllc_core.run.data import builtin_dataset
from sllc_core.run.fit import Outcome, Run, fit_sllc
from sllc_core.run.settings import Settings
from sllc_core.studies.theory.problem import (
    Problem,
    Sample,
    cached,
    counts_up_to,
    learn_image,
    wide_embedding,
)

DRAWS = 4
_MOST_COMPONENTS = 128
TRIALS = 6
"""How many replacements of each kind are tried."""
COUNTER_EXAMPLE = Settings(
    beta=0.2, gamma=1.0, reasonable_fraction=0.05, regularizer="frobenius", recipe="paper"
)


@dataclass(frozen=True, eq=False)
class Gaps:
    """The measured |ε on test rows − ε_T|, along some count."""

    unit: str
    counts: Indices
    gaps: Vector


@dataclass(frozen=True, eq=False)
class HeldOutCurve:
    """A classifier's error on more and more of the test rows, and the binomial bound from each."""

    name: str
    counts: Indices
    errors: Indices
    bounds: Vector


def outside_the_bound(settings: Settings) -> str:
    """Why the theorem does not cover these settings, or nothing if it does."""
    if settings.n_prototypes:
        return "The theorem is for a fixed embedding, not for prototypes learned from the labels"
    if settings.recipe != "paper":
        return "The theorem is for a fixed embedding, not for our recipe, which learns it from the labels"
    if settings.regularizer != "frobenius":
        return f"The theorem is for the Frobenius regulariser, not for {settings.regularizer}"
    return "The theorem is for unweighted losses, not for balanced classes" if settings.balanced else ""


def published_bound(problem: Problem, delta: float) -> StabilityBound | None:
    settings = problem.settings
    if outside_the_bound(settings):
        return None
    kappa = stability_constant(problem.learner.beta, settings.gamma, problem.tau)
    return StabilityBound(problem.learner.goodness_, len(problem.train), kappa, delta)


def held_out_goodness(problem: Problem) -> float:
    """ε in the hinge definition, on all the test rows."""
    return hinge_goodness(problem.test.margins(problem.image), problem.settings.gamma)


@cached()
def gaps_by_size(problem: Problem) -> Gaps:
    """Measure the gap on a few subsamples of each size, then on the run itself, under one embedding."""
    total = len(problem.train)
    sizes = [size for size in counts_up_to(10, len(problem.few_train), 6) if size < total]
    gaps = [
        np.mean([_gap(problem, problem.train.at_most(n, seed), problem.few_test) for seed in range(DRAWS)])
        for n in sizes
    ]
    own = abs(held_out_goodness(problem) - problem.learner.goodness_)
    return Gaps("training rows, N", np.array([*sizes, total]), np.array([*gaps, own]))


@cached()
def gaps_by_dimension(problem: Problem) -> Gaps:
    wide = wide_embedding(problem, len(problem.few_train), _MOST_COMPONENTS)
    counts = wide.counts(7)
    return Gaps(wide.unit, counts, np.array([_gap(problem, *wide.leading(count)) for count in counts]))


def held_out(run: Run, outcome: Outcome, delta: float) -> HeldOutCurve:
    wrong = np.random.default_rng(0).permutation(outcome.predictions != run.data.test_labels)
    counts = counts_up_to(5, len(wrong), 25)
    errors = np.cumsum(wrong)[counts - 1]
    bounds = [held_out_bound(*pair, delta) for pair in zip(errors, counts, strict=True)]
    return HeldOutCurve(outcome.name, counts, errors, np.array(bounds))


def _gap(problem: Problem, train: Sample, test: Sample) -> float:
    image, gamma = learn_image(train, problem.settings), problem.settings.gamma
    return abs(hinge_goodness(test.margins(image), gamma) - hinge_goodness(train.margins(image), gamma))


@dataclass(frozen=True)
class Replacement:
    in_reasonable: bool
    """The new row also takes the old one's place in R."""
    flipped: bool
    """The new row is the old one with the other label, rather than an unseen row."""
    change: float


@dataclass(frozen=True)
class Stability:
    replacements: tuple[Replacement, ...]
    limit: float | None
    """κ/N, where the theorem applies."""

    def largest(self, *, in_reasonable: bool) -> float:
        return max(each.change for each in self.replacements if each.in_reasonable == in_reasonable)


@cached()
def measure_stability(problem: Problem) -> Stability:
    return replace_rows(problem.few_train, problem.few_test, problem.settings)


def effect_of_edits(problem: Problem) -> tuple[int, float]:
    """Count the test answers that edits to a built-in set change, and find the largest change in loss."""
    run, settings = problem.run, problem.run.settings.reset(["edits"])
    unedited = fit_sllc(builtin_dataset(settings, run.stages.cache), settings, run.stages.cache)
    before, after = (each.test.margins(each.image) for each in (Problem(unedited, problem.index), problem))
    changes = [
        np.ptp([hinge_losses(sign * each, settings.gamma) for each in (before, after)], axis=0)
        for sign in (1, -1)
    ]
    return int(np.sum(unedited.sllc.predictions != run.sllc.predictions)), float(np.max(changes))


def counter_example() -> Stability:
    """Measure a case that exceeds κ/N: one feature, with yx = +1 for 80% of 1,000 rows and of R."""
    rows = Sample(np.ones((1000, 1)), np.repeat([1.0, -1.0], [800, 200]))
    return replace_rows(rows, rows, COUNTER_EXAMPLE)


def replace_rows(train: Sample, unseen: Sample, settings: Settings) -> Stability:
    """Replace one training row, learn again, and find the largest change in loss.

    When every row is reasonable, a trial that must leave R alone keeps the old row in it.
    """
    generator = np.random.default_rng(settings.seed)
    reasonable = draw_reasonable(train.signs, settings.reasonable_fraction, settings.seed)
    others = np.setdiff1d(np.arange(len(train)), reasonable)
    mean = signed_mean(train.signed, reasonable)
    both = Sample(stack_rows([train.rows, unseen.rows]), np.concatenate([train.signs, unseen.signs]))

    def losses(image: Vector) -> Vector:
        """Give every row's loss with either label, since stability must hold at any point."""
        margins = both.margins(image)
        return hinge_losses(np.concatenate([margins, -margins]), settings.gamma)

    before, replacements = losses(learn_image(train, settings, mean)), []
    for in_reasonable, flipped, _ in product((False, True), (False, True), range(TRIALS)):
        position = generator.choice(reasonable if in_reasonable or not len(others) else others)
        order: Indices = np.arange(len(train))
        order[position] = position if flipped else len(train) + generator.integers(len(unseen))
        changed = both.take(order)
        changed.signs[position] *= -1 if flipped else 1
        new_mean = signed_mean(changed.signed, reasonable) if in_reasonable else mean
        change = np.abs(losses(learn_image(changed, settings, new_mean)) - before).max()
        replacements.append(Replacement(in_reasonable, flipped, float(change)))
    kappa = stability_constant(settings.learner().beta, settings.gamma, len(reasonable) / len(train))
    return Stability(tuple(replacements), None if outside_the_bound(settings) else kappa / len(train))

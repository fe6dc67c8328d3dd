"""Stability as an experiment: replace one training row, learn again, and find the largest change in loss."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import sparse

from sllc_core.arrays import Indices, Vector
from sllc_core.bounds import stability_constant
from sllc_core.estimators.reasonable import draw_reasonable, signed_mean
from sllc_core.goodness import hinge_losses
from sllc_core.run.settings import Settings
from sllc_core.studies.theory.generalisation import outside_the_bound
from sllc_core.studies.theory.problem import Problem, Sample, learn_image

TRIALS = 6
"""Of each kind of replacement."""
COUNTER_EXAMPLE = Settings(beta=0.2, gamma=1.0, reasonable_fraction=0.05, regularizer="frobenius")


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


def measure_stability(problem: Problem) -> Stability:
    return problem.cached(
        "stability", lambda: replace_rows(problem.few_train, problem.few_test, problem.settings)
    )


def counter_example() -> Stability:
    """One feature, with yx = +1 for 800 of 1,000 rows and −1 for the rest, in R too. It exceeds κ/N."""
    rows = Sample(np.ones((1000, 1)), np.repeat([1.0, -1.0], [800, 200]))
    return replace_rows(rows, rows, COUNTER_EXAMPLE)


def replace_rows(train: Sample, unseen: Sample, settings: Settings) -> Stability:
    """When every row is reasonable, a trial that must leave R alone keeps the old row in it."""
    generator = np.random.default_rng(settings.seed)
    reasonable = draw_reasonable(train.signs, settings.reasonable_fraction, settings.seed)
    others = np.setdiff1d(np.arange(len(train)), reasonable)
    mean = signed_mean(train.signed, reasonable)
    both = _joined(train, unseen)

    def losses(image: Vector) -> Vector:
        """With either label, since stability must hold at any point."""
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
    kappa = stability_constant(settings.beta, settings.gamma, len(reasonable) / len(train))
    return Stability(tuple(replacements), None if outside_the_bound(settings) else kappa / len(train))


def _joined(first: Sample, second: Sample) -> Sample:
    parts = [first.rows, second.rows]
    rows = sparse.vstack(parts, format="csr") if sparse.issparse(first.rows) else np.vstack(parts)
    return Sample(rows, np.concatenate([first.signs, second.signs]))

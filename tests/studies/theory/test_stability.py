from dataclasses import replace

import numpy as np
import pytest

from sllc_core import SLLC
from sllc_core.bounds import stability_constant
from sllc_core.goodness import hinge_losses
from sllc_core.run.settings import Settings
from sllc_core.studies.theory.generalisation import counter_example, measure_stability


@pytest.mark.parametrize(
    ("dataset", "beta", "gamma", "fraction"),
    [
        ("moons", 1e-3, 0.1, 1.0),
        ("moons", 0.05, 1.0, 0.1),
        ("blobs", 1.0, 0.5, 0.5),
        ("breast", 0.01, 1.0, 0.05),
    ],
)
def test_with_r_unchanged_the_loss_moves_by_less_than_kappa_over_n(fitted, dataset, beta, gamma, fraction):
    problem = fitted(Settings(dataset, beta=beta, gamma=gamma, reasonable_fraction=fraction, recipe="paper"))
    stability, rows = measure_stability(problem), len(problem.train)
    assert stability.limit == pytest.approx(stability_constant(beta, gamma, problem.tau) / rows)
    svm_limit = 1 / (beta * gamma**2 * rows)
    assert 0 < stability.largest(in_reasonable=False) <= svm_limit < stability.limit


def test_flipping_a_reasonable_point_exceeds_the_published_constant():
    # Every row is inside the margin, so v = C Σ yx with C = μ² / (2Nβγ²) = μ² / 400.
    # Before: μ = 0.6 and Σ yx = 600, so v = 0.54. After: μ = 0.56 and Σ yx = 598, so v = 0.468832.
    rows, signs = np.ones((1000, 1)), np.repeat([1, -1], [800, 200])
    learner = SLLC(beta=0.2, gamma=1, reasonable_fraction=0.05, random_state=0)
    before = learner.fit(rows, signs).A_ @ learner.mean_
    # Negating x flips yx and leaves the labels, and so the draw of R, as they were.
    rows[learner.reasonable_indices_[0]] = -1
    after = learner.fit(rows, signs).A_ @ learner.mean_
    assert (before[0], after[0]) == pytest.approx((0.54, 0.468832), rel=1e-5)
    assert hinge_losses(after, 1) - hinge_losses(before, 1) == pytest.approx(0.071168, rel=1e-3)
    assert stability_constant(0.2, 1, 0.05) / 1000 == pytest.approx(0.045)


def test_the_counter_example_on_the_page_finds_the_same():
    stability = counter_example()
    flips = [each.change for each in stability.replacements if each.in_reasonable and each.flipped]
    assert min(flips) == pytest.approx(0.071168, rel=1e-3)
    assert stability.largest(in_reasonable=False) < stability.limit < min(flips)


@pytest.mark.parametrize("change", [{"regularizer": "l21"}, {"balanced": True}, {"recipe": "auto"}])
def test_no_limit_is_claimed_outside_the_theorem(fitted, change):
    assert measure_stability(fitted(replace(Settings(n_samples=100, recipe="paper"), **change))).limit is None

"""Uniform stability, measured."""

from functools import cache

from sllc_core.figures.theory.bounds import stability_strips
from sllc_core.studies.theory.generalisation import (
    Stability,
    counter_example,
    measure_stability,
    outside_the_bound,
)
from sllc_core.studies.theory.problem import Problem
from sllc_ui.pages.theory.exhibit import Exhibit, rounded

IDEA = (
    "The bound rests on *uniform stability*: replace any one training row, learn again, and the hinge loss "
    "V should change by at most κ/N at every point z. Here rows are really replaced. A reasonable point is "
    "shown apart, because replacing it also changes what every other row is compared with."
)
FORMULAS = (r"\sup_z\, \big|\,V(A, z, R) - V(A', z, R')\,\big| \le \frac{\kappa}{N}",)
_counter_example = cache(counter_example)


def section(problem: Problem) -> Exhibit:
    own, counter = measure_stability(problem), _counter_example()
    items = [
        stability_strips(
            own, "Your data: one row replaced", "Each marker is one replacement and one new fit."
        ),
        stability_strips(
            counter,
            "A counter-example to the published κ",
            "One feature; yx is +1 for 80% of 1,000 rows and −1 for the rest; τ = 0.05, β = 0.2, γ = 1.",
        ),
    ]
    limit = (
        "The published constant does not always hold: in the counter-example, replacing a reasonable point "
        f"changes the loss by {rounded(counter.largest(in_reasonable=True))}, against κ/N = "
        f"{counter.limit:.3g}."
    )
    note = (
        "The change is the largest over the training and test rows, under either label. A few trials can "
        "refute a limit, but never prove one. When every row is reasonable, “R unchanged” keeps the old "
        f"row in R. {problem.sampling_note()}"
    )
    return Exhibit(items, [_verdict(problem, own), limit], note)


def _verdict(problem: Problem, stability: Stability) -> str:
    fixed, moved = (stability.largest(in_reasonable=inside) for inside in (False, True))
    measured = (
        f"On your data the loss changed by at most **{rounded(fixed)}** with R unchanged, and by "
        f"**{rounded(moved)}** with a reasonable point replaced."
    )
    if stability.limit is None:
        return f"{measured} {outside_the_bound(problem.settings)}, so there is no κ/N to compare with."
    verdict = "Both are within" if max(fixed, moved) <= stability.limit else "That **exceeds**"
    return f"{measured} {verdict} κ/N = **{rounded(stability.limit)}**."

"""The paper's bound, the stability behind it, and the bound from held-out rows."""

import math
from dataclasses import replace
from functools import cache

from sllc_core.course.controls import Control, buttons, point, slider
from sllc_core.course.slide import DELTAS, Exhibit, Lesson, Viewed, pinned
from sllc_core.course.words import rounded
from sllc_core.datasets.edits import edited_rows
from sllc_core.datasets.entries import CATALOGUE
from sllc_core.figures.charts import Table
from sllc_core.figures.stage.subset import is_plane
from sllc_core.figures.theory import bounds as figures
from sllc_core.messages import counted
from sllc_core.run.setting import decades
from sllc_core.studies.theory import generalisation as study
from sllc_core.studies.theory.problem import Problem

DELTA = Control("delta", "Risk δ", {f"{100 * float(each):g}%": {"delta": each} for each in DELTAS})
KNOBS = (
    slider("beta", (0.001, 0.01, 0.05, 0.1, 0.2, 0.5, 1.0, 10.0), "β"),
    slider("gamma", (0.1, 0.2, 0.5, 1.0), "γ"),
)
EASY_ROWS = {"dataset": "blobs", "n_samples": 20_000, "noise": 0.1, "kernel": "none"}
_counter_example = cache(study.counter_example)


def promise(problem: Viewed) -> Exhibit:
    """Show the gap that the paper's bound allows, beside the one that is measured."""
    bound = study.published_bound(problem, problem.delta)
    if bound is None:
        said = f"{study.outside_the_bound(problem.settings)}, so **no bound is shown**."
    else:
        needed = bound.rows_needed()
        remedy = f"It would take {rounded(needed)} rows." if needed else "No number of rows would help."
        said = (
            f"The bound allows a gap of **{rounded(bound.slack)}**. With the training ε of "
            f"{rounded(bound.goodness)}, that promises ε ≤ **{rounded(bound.value)}**, which "
            + (f"**says nothing**. {remedy}" if bound.is_vacuous else "**says something**.")
        )
    return Exhibit(
        f"{said} On test rows, ε is {rounded(study.held_out_goodness(problem))}.",
        [figures.gap_against_size(study.gaps_by_size(problem), bound)],
        problem.sampling_note(),
    )


def _terms(problem: Viewed) -> Exhibit:
    bound = study.published_bound(problem, problem.delta)
    train, test = problem.learner.goodness_, study.held_out_goodness(problem)
    values, caption = {"training ε": train}, ""
    if bound:
        values["+ κ/N"] = bound.stability_term
        values["+ (2κ + 1)√(ln(1/δ)/2N)"] = bound.sampling_term
        values["= the bound on ε"] = bound.value
        caption = f"κ = {rounded(bound.kappa)}, N = {bound.n_train:,}, τ = {rounded(problem.tau)}."
        bound = replace(bound, n_train=len(problem.few_train))
    values |= {"measured test ε": test, "measured gap": test - train}
    table = Table(
        "Term by term", ["", "value"], [[name, rounded(each)] for name, each in values.items()], caption
    )
    return Exhibit("", [table, figures.gap_against_dimension(study.gaps_by_dimension(problem), bound)])


BOUND = Lesson(
    name="bound",
    question="What does the paper's theorem promise?",
    terms={
        "Gap": "how far ε on new rows is from ε on the N training rows",
        "Bound": "the theorem's limit on the gap, wrong with a chance of δ",
    },
    task="The bound is news only under the dashes. Can β and γ bring it there at your N?",
    settings=pinned(dataset="pima", n_components=24),
    controls=(
        buttons("Data", {"Pima": {}, "20,000 easy rows": EASY_ROWS}),
        *KNOBS,
        DELTA,
    ),
    exhibit=promise,
    answer="That the gap closes as rows are added. But on a few hundred rows, no β or γ makes it say "
    "anything.",
    why="Learning nothing scores ε = 1, so only a bound below 1 is news. A large βγ² makes κ small, but "
    "pushes the training ε towards 1. The dimension is not in the bound. It assumes independent rows of "
    "length at most 1, and an embedding and settings fixed beforehand, which holds only roughly here.",
    formulas=(
        r"\varepsilon \le \varepsilon_T + \frac{\kappa}{N} + (2\kappa + 1)\sqrt{\frac{\ln(1/\delta)}{2N}}",
        r"\kappa = \frac{1}{\gamma}\left(\frac{1}{\beta\gamma} + \frac{2}{\tau}\right)",
    ),
    evidence=_terms,
)


def _moved(problem: Viewed) -> Exhibit:
    """Say what the moved row has done, beside what the theorem allows."""
    settings, said = problem.run.settings, []
    if len(edited_rows(settings.edits)) == 1 and settings.dataset in CATALOGUE:
        changed, loss = study.effect_of_edits(problem)
        said.append(
            f"The move changes **{counted(changed, 'answer')}** of {len(problem.test):,} test rows, and a "
            f"row's loss by up to **{rounded(loss)}**."
        )
    bound = study.published_bound(problem, problem.delta)
    if bound:
        said.append(f"The theorem allows the loss to move by κ/N = **{rounded(bound.stability_term)}**.")
    else:
        said.append(f"{study.outside_the_bound(settings)}.")
    note = "The coordinates are learned again too, which the theorem leaves out." * bool(settings.edits)
    return Exhibit(
        " ".join(said), note=note if is_plane(problem.run) else "Only data in a plane can be dragged."
    )


def _replaced(problem: Problem) -> Exhibit:
    own, counter = study.measure_stability(problem), _counter_example()
    fixed, moved = (own.largest(in_reasonable=inside) for inside in (False, True))
    return Exhibit(
        f"Each marker is one replaced row. Here the loss moved by at most **{rounded(fixed)}**, or "
        f"**{rounded(moved)}** for a reasonable point. The counter-example has one feature, with yx = +1 for "
        "80% of 1,000 rows and −1 for the rest; τ = 0.05, β = 0.2, γ = 1. Its loss moves by "
        f"**{rounded(counter.largest(in_reasonable=True))}**, against κ/N = **{counter.limit:.3g}**.",
        [figures.stability_strips(own, "This data"), figures.stability_strips(counter, "A counter-example")],
        problem.sampling_note(),
    )


STABILITY = Lesson(
    name="stability",
    question="How much can one row change what is learned?",
    terms={
        "Loss": "how far a row falls short of γ",
        "Stability": "one replaced row moves no row's loss by more than a constant κ over N",
    },
    task="Drag the ringed row into the other class. Then raise β: how far can it pull the boundary now?",
    settings=pinned(dataset="moons", n_samples=60, noise=0.2, sigma=0.7, n_components=8, beta=1e-4),
    controls=(
        slider("beta", decades(-5, 0, (1,))),
        point(26, 1, (-1.4, -0.7, 0, 0.7, 1.4), (-0.7, -0.2, 0.3, 0.8)),
    ),
    panels=(("decision", "SLLC", "SLLC's boundary"),),
    exhibit=_moved,
    answer="A lot under a light penalty, and little under a heavy one. Here it is always far less than κ/N.",
    why="The paper's bound rests on this limit. But the published κ can be exceeded when one of few "
    "reasonable points is replaced, since that changes what every other row is compared with.",
    formulas=(r"\sup_z\, |\,V(A, z, R) - V(A', z, R')\,| \le \kappa / N",),
    evidence=_replaced,
)


def held_out_bounds(problem: Viewed) -> Exhibit:
    """Show what the test rows guarantee of each method's true error."""
    both = [study.held_out(problem.run, outcome, problem.delta) for outcome in problem.run.outcomes]
    said = "; ".join(
        f"{each.name}, with {counted(int(each.errors[-1]), 'error')} in {each.counts[-1]:,}, errs on "
        f"**at most {math.ceil(1000 * each.bounds[-1]) / 1000:.1%}**"  # down would overstate it
        for each in both
    )
    return Exhibit(
        f"With {100 * (1 - problem.delta):g}% confidence: {said}.", list(map(figures.held_out_curve, both))
    )


HELD_OUT = Lesson(
    name="held-out",
    question="Is there a guarantee that we can use?",
    task="How high could the true error be, given the errors seen on test rows?",
    settings=pinned(dataset="pima", n_components=24),
    controls=(DELTA,),
    exhibit=held_out_bounds,
    answer="Yes, from the test rows alone. It is void if they guided the settings: fix those, then look "
    "once.",
    why="Each test row is a toss of a biased coin. After k errors in n rows, every true error rate above p "
    "is ruled out, with confidence 1 − δ (Clopper and Pearson).",
    formulas=(r"\sum_{i=0}^{k} \binom{n}{i}\, p^i (1 - p)^{n-i} = \delta",),
    by_class=False,
)

"""The paper's bound, the stability behind it, and the bound from held-out rows."""

import math
from dataclasses import replace
from functools import cache

import streamlit as st

from sllc_core.figures.theory import bounds as figures
from sllc_core.messages import counted
from sllc_core.studies.theory import generalisation as study
from sllc_core.studies.theory.problem import Problem
from sllc_ui.components import charts, widgets
from sllc_ui.pages.lessons.lesson import MOONS, Exhibit, Lesson, pinned, rounded
from sllc_ui.session import state

_DELTAS = ("0.001", "0.01", "0.05", "0.1", "0.5")
_counter_example = cache(study.counter_example)


def _delta() -> float:
    return float(state.view("delta") if state.view("delta") in _DELTAS else 0.05)


def _delta_control() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("δ, the chance that it fails", width="content")
        delta = str(_delta())
        chosen = widgets.linked("delta", delta)
        st.segmented_control(
            "δ", _DELTAS, default=delta, required=True, label_visibility="collapsed", **chosen
        )


def _promise(problem: Problem) -> Exhibit:
    bound = study.published_bound(problem, _delta())
    if bound is None:
        said = f"{study.outside_the_bound(problem.settings)}, so **no bound is shown**."
    elif not bound.is_vacuous:
        said = f"The bound is ε ≤ **{rounded(bound.value)}**, which **says something**."
    else:
        needed = bound.rows_needed()
        remedy = f"It would take **{rounded(needed)}** rows." if needed else "No number of rows would help."
        said = f"The bound is ε ≤ **{rounded(bound.value)}**, which **says nothing**. {remedy}"
    return Exhibit(
        f"{said} On test rows, ε is {rounded(study.held_out_goodness(problem))}.",
        [figures.gap_against_size(study.gaps_by_size(problem), bound)],
        problem.sampling_note(),
    )


def _terms(problem: Problem) -> Exhibit:
    _delta_control()
    bound = study.published_bound(problem, _delta())
    train, test = problem.learner.goodness_, study.held_out_goodness(problem)
    values, caption = {"training ε": train}, ""
    if bound:
        values["+ κ/N"] = bound.stability_term
        values["+ (2κ + 1)√(ln(1/δ)/2N)"] = bound.sampling_term
        values["= the bound on ε"] = bound.value
        caption = f"κ = {rounded(bound.kappa)}, N = {bound.n_train:,}, τ = {rounded(problem.tau)}."
        bound = replace(bound, n_train=len(problem.few_train))
    values |= {"measured test ε": test, "measured gap": test - train}
    table = charts.Table(
        "Term by term", ["", "value"], [[name, rounded(each)] for name, each in values.items()], caption
    )
    return Exhibit("", [table, figures.gap_against_dimension(study.gaps_by_dimension(problem), bound)])


BOUND = Lesson(
    name="bound",
    question="What does the paper's theorem promise?",
    terms={
        "Gap": "how much worse ε is on new rows than on the N training rows",
        "Bound": "the theorem's limit on the gap",
    },
    task="The bound is news only under the dashes. Can β and γ bring it there at your N?",
    settings=pinned(dataset="pima", n_components=24),
    tries={
        "β = 0.1, γ = 1": {"beta": 0.1, "gamma": 1.0},
        "β = 10, γ = 1": {"beta": 10.0, "gamma": 1.0},
        "20,000 easy rows": {
            "dataset": "blobs",
            "n_samples": 20_000,
            "noise": 0.1,
            "kernel": "none",
            "beta": 0.2,
            "gamma": 1.0,
        },
    },
    exhibit=_promise,
    answer="That the gap closes as rows are added. But on a few hundred rows, no β or γ makes it say "
    "anything.",
    why="Learning nothing scores ε = 1, so only a bound below 1 is news. A large βγ² makes κ small, but "
    "pushes the training ε towards 1. The dimension is not in the bound. It assumes independent rows of "
    "length at most 1, and an embedding and settings fixed beforehand, which holds only roughly here.",
    formulas=(
        r"\varepsilon \le \varepsilon_T + \frac{\kappa}{N} + (2\kappa + 1)\sqrt{\frac{\ln(1/\delta)}{2N}}",
        r"\kappa = \frac{1}{\gamma}\Big(\frac{1}{\beta\gamma} + \frac{2}{\tau}\Big)",
    ),
    evidence=_terms,
)


def _replaced(problem: Problem) -> Exhibit:
    own = study.measure_stability(problem)
    fixed, moved = (own.largest(in_reasonable=inside) for inside in (False, True))
    if own.limit is None:
        verdict = f"{study.outside_the_bound(problem.settings)}."
    else:
        verb = "is within" if max(fixed, moved) <= own.limit else "**exceeds**"
        verdict = f"That {verb} κ/N = {rounded(own.limit)}."
    return Exhibit(
        f"The loss moved by at most **{rounded(fixed)}**, or **{rounded(moved)}** for a reasonable "
        f"point. {verdict}",
        [figures.stability_strips(own, "One row replaced")],
        problem.sampling_note(),
    )


def _exceeded(problem: Problem) -> Exhibit:
    counter = _counter_example()
    return Exhibit(
        "Take one feature, with yx = +1 for 80% of 1,000 rows and −1 for the rest; τ = 0.05, β = 0.2, γ = 1. "
        f"The loss moves by **{rounded(counter.largest(in_reasonable=True))}**, against κ/N = "
        f"**{counter.limit:.3g}**.",
        [figures.stability_strips(counter, "A counter-example to the published κ")],
    )


STABILITY = Lesson(
    name="stability",
    question="How much can one row change what is learned?",
    terms={
        "Stability": "one replaced row moves no row's shortfall, or loss, by more than a constant κ over N"
    },
    task="Each marker is one replacement and a new fit. Does any cross the line?",
    settings=pinned(**MOONS),
    tries={"β = 1": {"beta": 1.0}, "5% reasonable": {"reasonable_fraction": 0.05}},
    exhibit=_replaced,
    answer="Here, far less than κ/N. But the published κ can be exceeded, when one of few reasonable points "
    "is replaced.",
    why="Replacing a reasonable point also changes what every other row is compared with. A few trials can "
    "refute a limit, but never prove one.",
    formulas=(r"\sup_z\, \big|\,V(A, z, R) - V(A', z, R')\,\big| \le \kappa / N",),
    evidence=_exceeded,
)


def _held_out(problem: Problem) -> Exhibit:
    _delta_control()
    both = [study.held_out(problem.run, outcome, _delta()) for outcome in problem.run.outcomes]
    said = "; ".join(
        f"{each.name}, with {counted(int(each.errors[-1]), 'error')} in {each.counts[-1]:,}, errs on "
        f"**at most {math.ceil(1000 * each.bounds[-1]) / 1000:.1%}**"  # down would overstate it
        for each in both
    )
    return Exhibit(
        f"With {100 * (1 - _delta()):g}% confidence: {said}.", list(map(figures.held_out_curve, both))
    )


HELD_OUT = Lesson(
    name="held-out",
    question="Is there a guarantee that we can use?",
    task="How high could the true error be, given the errors seen on test rows?",
    settings=pinned(dataset="pima", n_components=24),
    exhibit=_held_out,
    answer="Yes, from the test rows alone. It is void if they guided the settings: fix those, then look "
    "once.",
    why="Each test row is a toss of a biased coin. After k errors in n rows, every true error rate above p "
    "is ruled out, with confidence 1 − δ (Clopper and Pearson).",
    formulas=(r"\sum_{i=0}^{k} \binom{n}{i}\, p^i (1 - p)^{n-i} = \delta",),
    by_class=False,
)

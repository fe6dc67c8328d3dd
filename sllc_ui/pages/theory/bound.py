"""The paper's generalisation bound, and the bound from held-out rows."""

import math
from dataclasses import replace

import streamlit as st

from sllc_core.bounds import StabilityBound
from sllc_core.figures.theory.bounds import gap_against_dimension, gap_against_size, held_out_curve
from sllc_core.messages import counted
from sllc_core.studies.theory import generalisation
from sllc_core.studies.theory.generalisation import HeldOut, held_out_goodness
from sllc_core.studies.theory.problem import Problem
from sllc_ui.components import charts, widgets
from sllc_ui.pages.theory.exhibit import Exhibit, Item, rounded
from sllc_ui.session import state

DELTA = 0.05
_DELTAS = ("0.001", "0.01", "0.05", "0.1", "0.5")

IDEA = (
    "SLLC makes the hinge goodness $\\varepsilon_T$ small on N training rows. The theorem limits how much "
    "worse the true ε can be, with probability 1 − δ, and so, through Balcan's theorem, the error of a "
    "classifier. Doing nothing (A = 0) scores ε = 1, so only a bound below 1 says something."
)
FORMULAS = (
    r"\varepsilon \le \varepsilon_T + \frac{\kappa}{N} + (2\kappa + 1)\sqrt{\frac{\ln(1/\delta)}{2N}}",
    r"\kappa = \frac{1}{\gamma}\Big(\frac{1}{\beta\gamma} + \frac{2}{\tau}\Big)",
)
ASSUMPTIONS = (
    "The bound assumes independent rows of length at most 1, the Frobenius regulariser, and an embedding "
    "and settings that were fixed before the rows were seen; Balcan's theorem also needs |K| ≤ 1. Here the "
    "embedding is fitted on the training rows, and then held fixed with the settings as N varies. κ is as "
    "published, and Theory's Stability section shows a case that exceeds it."
)
HELD_OUT_IDEA = (
    "Each test row is a toss of a biased coin: the classifier is right or wrong. After k errors in n rows, "
    "the binomial distribution rules out every true error rate above p, with confidence 1 − δ (Clopper and "
    "Pearson). It needs only independent rows that played no part in making the classifier."
)
HELD_OUT_FORMULAS = (r"\sum_{i=0}^{k} \binom{n}{i}\, p^i (1 - p)^{n-i} = \delta",)
VOID = "**Tuning by eye on these test rows voids this guarantee**: fix the settings first, then look once."


def section(problem: Problem) -> Exhibit:
    bound = generalisation.published_bound(problem, _delta_control())
    on_sample = replace(bound, n_train=len(problem.few_train)) if bound else None
    items: list[Item] = [
        terms(problem, bound),
        gap_against_size(generalisation.gaps_by_size(problem), bound),
        gap_against_dimension(generalisation.gaps_by_dimension(problem), on_sample),
    ]
    note = f"{ASSUMPTIONS if bound else ''} {problem.sampling_note()}".strip()
    return Exhibit(items, verdict(problem, bound), note, columns=3)


def held_out_section(problem: Problem) -> Exhibit:
    delta, run = _delta_control(), problem.run
    both = [generalisation.held_out(run, outcome, delta) for outcome in run.outcomes]
    findings = ["  \n".join([*(guarantee(each, delta) for each in both), VOID])]
    note = "These are the errors of the whole classifier, over all the classes." * (len(run.similarities) > 1)
    return Exhibit([held_out_curve(each) for each in both], findings, note)


def verdict(problem: Problem, bound: StabilityBound | None) -> list[str]:
    measured = (
        f"The measured ε is **{rounded(held_out_goodness(problem))}** on test rows, and "
        f"{rounded(problem.learner.goodness_)} on training rows."
    )
    if bound is None:
        return [f"{generalisation.outside_the_bound(problem.settings)}, so **no bound is shown**. {measured}"]
    promise = f"The bound is ε ≤ **{rounded(bound.value)}**, which"
    if not bound.is_vacuous:
        return [f"{promise} is below 1, so it **says something**. {measured}"]
    needed = bound.rows_needed()
    remedy = (
        f"At the same training ε, it would fall below 1 at **N ≈ {rounded(needed)}** rows; you have "
        f"{bound.n_train:,}."
        if needed
        else "No N would help, because nothing was learned: the training ε is 1."
    )
    return [f"{promise} **says nothing**. {remedy}", measured]


def guarantee(errors: HeldOut, delta: float) -> str:
    most = math.ceil(1000 * errors.bounds[-1]) / 1000  # rounding down would overstate it
    return (
        f"{errors.name} makes {counted(int(errors.errors[-1]), 'error')} in {errors.counts[-1]:,} test "
        f"rows, so its true error is **at most {most:.1%}**, with {100 * (1 - delta):g}% confidence."
    )


def terms(problem: Problem, bound: StabilityBound | None) -> charts.Table:
    train, test = problem.learner.goodness_, held_out_goodness(problem)
    values, caption = {"training ε": train}, ""
    if bound:
        values["+ κ/N"] = bound.stability_term
        values["+ (2κ + 1)√(ln(1/δ)/2N)"] = bound.sampling_term
        values["= the bound on ε"] = bound.value
        caption = (
            f"κ = {rounded(bound.kappa)}, N = {bound.n_train:,}, τ = {rounded(problem.tau)}, δ = "
            f"{bound.delta:g}."
        )
    values |= {"measured test ε": test, "measured gap": test - train}
    rows = [[name, rounded(value)] for name, value in values.items()]
    return charts.Table("Term by term", ["term", "value"], rows, caption=caption)


def _delta_control() -> float:
    chosen = state.view("delta") if state.view("delta") in _DELTAS else str(DELTA)
    if not state.presenting():
        st.select_slider(
            "δ, the chance that the guarantee fails",
            _DELTAS,
            help="A smaller δ gives a surer but weaker guarantee.",
            width=320,
            **widgets.linked("delta", chosen),
        )
    return float(chosen)

"""(ε, γ, τ)-goodness, and Balcan's theorem about it."""

import streamlit as st

from sllc_core.figures.theory.goodness import hinge_curves, landmark_errors, margin_curves, margin_histogram
from sllc_core.goodness import hinge_goodness, margin_goodness
from sllc_core.messages import counted
from sllc_core.studies.theory.goodness import Goodness, measure_goodness, random_landmarks
from sllc_core.studies.theory.problem import Problem
from sllc_ui.components import charts, widgets
from sllc_ui.pages.lessons.lesson import MOONS, Exhibit, Lesson, pinned, rounded
from sllc_ui.session import state


def _shown(problem: Problem) -> Goodness:
    measured = measure_goodness(problem)
    return measured.rescaled() if state.view("rescale") == "1" else measured


def _margins(problem: Problem) -> Exhibit:
    is_rescaled = state.view("rescale") == "1"
    st.toggle(
        "Rescale",
        is_rescaled,
        help="Shrink SLLC's similarity into [−1, 1], and γ with it.",
        **widgets.linked("rescale", is_rescaled, lambda on: "1" if on else None),
    )
    shown = _shown(problem)
    sllc, cosine = (margin_goodness(method.test, shown.gamma) for method in shown.methods)
    return Exhibit(
        f"At γ = {rounded(shown.gamma)}, **{sllc:.1%}** of test rows miss under SLLC, and **{cosine:.1%}** "
        "under cosine.",
        [margin_histogram(method, shown.gamma) for method in (shown.cosine, shown.sllc)],
    )


def _definitions(problem: Problem) -> Exhibit:
    measured, shown = measure_goodness(problem), _shown(problem)
    fair, gamma = measured.rescaled(), shown.gamma
    rows = [
        [method.name, side, f"{margin_goodness(margins, gamma):.1%}", rounded(hinge_goodness(margins, gamma))]
        for method in shown.methods
        for side, margins in method.sides.items()
    ]
    table = charts.Table(
        f"ε at γ = {rounded(gamma)}, τ = {rounded(shown.tau)}", ["", "rows", "share", "hinge"], rows
    )
    return Exhibit(
        f"SLLC's |K| reaches **{rounded(measured.peak)}**. Within [−1, 1] its margin is "
        f"**{rounded(fair.gamma)}**, which cosine misses on "
        f"{margin_goodness(fair.cosine.test, fair.gamma):.1%} of test rows.",
        [margin_curves(shown), hinge_curves(shown), table],
    )


GOODNESS = Lesson(
    name="goodness",
    question="What makes a similarity good?",
    terms={
        "Reasonable points": "the rows that serve as a yardstick",
        "Margin": "how much more a row is like the yardstick of its own class than of the other",
        "γ": "the margin that we ask for",
        "ε": "how much the rows fall short of γ",
    },
    task="Rows left of γ fall short. Raise γ: which similarity keeps up?",
    settings=pinned(dataset="ionosphere", n_components=32, beta=2e-3),
    tries={"γ = 0.5": {"gamma": 0.5}, "A tiny β": {"beta": 1e-6}},
    exhibit=_margins,
    answer="A small ε. SLLC learns to make it so, and cosine cannot. A tiny β only looks better, by "
    "stretching the scale.",
    why="This is the (ε, γ, τ)-goodness of Balcan and others, where τ is the share of rows that are "
    "reasonable. ε is the share that miss γ, or their mean hinge loss, where [t]₊ = max(t, 0). Multiplying K "
    "by ten improves nothing, so the definition asks for |K| ≤ 1.",
    formulas=(
        r"g(x) = \operatorname{mean}_{k \in R}\; y_k\, K(x, x_k), \quad y = \pm 1",
        r"\varepsilon = \Pr[\,y\,g(x) < \gamma\,] \quad\text{or}\quad \mathbb{E}\,[\,1 - y\,g(x)/\gamma\,]_+",
    ),
    evidence=_definitions,
)


def _drawn_at_random(problem: Problem) -> Exhibit:
    curves, said = random_landmarks(problem), []
    for curve in curves:
        errors = curve.learned.mean(axis=1)
        within = curve.counts[errors <= curve.epsilon + 1e-12]
        verdict = (
            f"reaches ε with **{counted(int(within[0]), 'landmark')}**" if len(within) else "stays above ε"
        )
        said.append(
            f"{curve.name} errs on {errors[0]:.1%} with one, {errors[-1]:.1%} with {curve.counts[-1]}, "
            f"and {verdict}."
        )
    return Exhibit(" ".join(said), landmark_errors(curves), problem.sampling_note())


LANDMARKS = Lesson(
    name="landmarks",
    question="Will landmarks drawn at random do?",
    terms={"Plain vote": "each reasonable landmark counts for its own class, and no weight is learned"},
    task="How many does it take to bring the error under ε?",
    settings=pinned(**MOONS, n_components=8, l1_penalty=0.01),
    tries={"10% reasonable": {"reasonable_fraction": 0.1}},
    exhibit=_drawn_at_random,
    answer="Yes, if the similarity is good: with enough of them, the error is about ε or less.",
    why="This is Balcan's theorem, and the reason to learn a similarity with a small ε. The plain vote is "
    "its proof; the linear program looks for better weights. Fewer reasonable points need more draws.",
)

"""Why β and γ are one knob."""

import numpy as np

from sllc_core.figures.lessons import knob_curves
from sllc_core.figures.surface import decision_surface
from sllc_core.studies.lessons import accuracy_by_product
from sllc_core.studies.theory.problem import Problem
from sllc_ui.pages.lessons.lesson import MOONS, Lesson, pinned
from sllc_ui.pages.theory.exhibit import BY_SIGN, Exhibit, rounded


def exhibit(problem: Problem) -> Exhibit:
    run, settings, accuracy = problem.run, problem.settings, accuracy_by_product(problem)
    spread = 100 * np.ptp(accuracy, axis=0).max()
    curves = "**coincide**" if spread == 0 else f"differ by up to **{rounded(spread)} points**"
    findings = [
        f"βγ² = **{rounded(settings.beta * settings.gamma**2)}** and C = "
        f"**{rounded(problem.learner.cost_)}**. Test accuracy is **{run.sllc.accuracy:.1%}**, and ‖A‖ = "
        f"{rounded(problem.learner.matrix_.norm())}.",
        f"Against βγ², the curves for the three margins {curves}.",
    ]
    items = [
        decision_surface(run, run.sllc, problem.index),
        *knob_curves(accuracy, settings.beta, settings.gamma),
    ]
    note = f"{BY_SIGN} {problem.sampling_note()}"
    return Exhibit(items, findings, note, columns=3)


LESSON = Lesson(
    name="one-knob",
    title="β and γ are one knob",
    summary="Two sliders, one effect: only βγ² changes the classifier.",
    idea=(
        "Put the rank-one form of A back into SLLC's problem, and what is left is a linear SVM for v, "
        "without an intercept. Its only setting is the cost C of missing the margin: a large C follows the "
        "training rows closely, and a small one smooths."
    ),
    formulas=(
        r"\min_v\; \tfrac12 \lVert v \rVert^2 + C \textstyle\sum_i [\,1 - y_i\, x_i^\top v\,]_+",
        r"C = \lVert\mu\rVert^2 \,/\, (2 N \beta \gamma^2)",
    ),
    settings=pinned(**MOONS, n_components=8),
    question="Multiply β by 100, and the boundary stiffens. Which γ brings the first boundary back exactly?",
    tries={
        "β × 100": {"beta": 0.1},
        "β × 100, γ × 10": {"beta": 0.1, "gamma": 1.0},
        "β × 100, γ ÷ 10": {"beta": 0.1, "gamma": 0.01},
        "The l21 regulariser": {"regularizer": "l21"},
    },
    exhibit=exhibit,
    explanation=(
        "A tenth of the old γ. Dividing A and γ by ten leaves the loss as it was and divides ‖A‖² by a "
        "hundred, which a hundredfold β restores. A shrinks, but no prediction changes. So a grid search "
        "over both β and γ solves the same problems many times: search over C.\n\n"
        "This comes from the squared penalty. With l21 the knob is βγ instead, and with the identity "
        "regulariser the two really differ."
    ),
)

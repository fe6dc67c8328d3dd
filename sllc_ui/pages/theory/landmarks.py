"""Balcan's theorem, tried on landmarks drawn at random."""

from sllc_core.figures.theory.goodness import landmark_errors
from sllc_core.messages import counted
from sllc_core.studies.theory.goodness import LandmarkCurve, random_landmarks
from sllc_core.studies.theory.problem import Problem
from sllc_ui.pages.theory.exhibit import Exhibit, rounded

IDEA = (
    "Describe each row by its similarities to some *landmarks*. Balcan's theorem says that if K is good "
    "and enough landmarks are drawn, some linear separator in that space errs little more than ε. A plain "
    "vote of the reasonable landmarks is one such separator; a linear program looks for a better and "
    "sparser one."
)
FORMULAS = (
    r"h(x) = \operatorname{sign} \textstyle\sum_j \alpha_j\, K(x, x_j)",
    r"\min_\alpha \textstyle\sum_i \big[\,1 - y_i \sum_j \alpha_j K(x_i, x_j)\big]_+"
    r" + \lambda \lVert\alpha\rVert_1",
)


def section(problem: Problem) -> Exhibit:
    curves = random_landmarks(problem)
    return Exhibit(landmark_errors(curves), ["  \n".join(map(finding, curves))], note(problem))


def note(problem: Problem) -> str:
    return (
        f"ε is the share of test rows that miss the margin γ = {rounded(problem.settings.gamma)}. In the "
        "plain vote, α is a reasonable landmark's label, and 0 for any other, so a small τ needs more "
        f"draws. {problem.sampling_note()}"
    )


def finding(curve: LandmarkCurve) -> str:
    errors = curve.learned.mean(axis=1)
    within = curve.counts[errors <= curve.epsilon + 1e-12]
    verdict = (
        f"it reaches ε with **{counted(int(within[0]), 'landmark')}**"
        if len(within)
        else "it **stays above ε**"
    )
    return (
        f"{curve.name} has ε = {curve.epsilon:.1%}. Its learned separator errs on {errors[0]:.1%} with one "
        f"random landmark and {errors[-1]:.1%} with {curve.counts[-1]}; {verdict}."
    )

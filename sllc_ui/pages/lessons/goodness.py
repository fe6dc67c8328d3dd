"""What makes a similarity good."""

from sllc_core.figures.theory.goodness import margin_curves, margin_histogram
from sllc_core.studies.theory.goodness import measure_goodness
from sllc_core.studies.theory.problem import Problem
from sllc_ui.pages.lessons.lesson import Lesson, pinned
from sllc_ui.pages.theory import goodness
from sllc_ui.pages.theory.exhibit import Exhibit


def exhibit(problem: Problem) -> Exhibit:
    measured = measure_goodness(problem)
    histograms = [margin_histogram(method, measured.gamma) for method in (measured.cosine, measured.sllc)]
    findings = [f"{goodness.comparison(measured)} {goodness.range_of_k(measured)}"]
    return Exhibit([*histograms, margin_curves(measured)], findings, columns=3)


LESSON = Lesson(
    name="goodness",
    title="What makes a similarity good",
    summary="(ε, γ, τ)-goodness, for cosine and for a learned similarity.",
    idea=goodness.IDEA,
    formulas=goodness.FORMULAS,
    settings=pinned(dataset="ionosphere", n_components=32, beta=2e-3),
    question=(
        "Cosine is fixed, while SLLC is trained to reach γ. What happens to each one's ε when you ask for "
        "a wider margin? And does a tiny β make SLLC's similarity as good as it then looks?"
    ),
    tries={"Wider margin, γ = 0.5": {"gamma": 0.5}, "Tiny penalty, β = 1e-6": {"beta": 1e-6}},
    exhibit=exhibit,
    explanation=(
        "A wider margin can only raise cosine's ε, since its margins stay where they are. SLLC can enlarge "
        "A to follow γ, but pays β‖A‖² for it.\n\n"
        "A tiny β makes that nearly free, and nearly all training rows clear the margin. But multiplying "
        "any K by ten multiplies its margins by ten and improves nothing, which is why the definition asks "
        "for |K| ≤ 1. Judge a similarity on test rows, and by its margin after rescaling."
    ),
)

"""Overfitting as dimensions grow."""

from sllc_core.figures.lessons import growth_curves
from sllc_core.studies.lessons import few_rows, growth
from sllc_core.studies.theory.problem import Problem
from sllc_ui.pages.lessons.lesson import Lesson, pinned
from sllc_ui.pages.theory.exhibit import Exhibit


def exhibit(problem: Problem) -> Exhibit:
    grown = growth(problem)
    last = {name: entries[-1] for name, entries in grown.entries.items()}
    gaps = {name: 100 * (entry.linear_train - entry.linear_test) for name, entry in last.items()}
    listed = ", ".join(f"{name} **{gap:.1f}**".replace("-", "−") for name, gap in gaps.items())
    worst = last[max(gaps, key=gaps.__getitem__)]
    findings = [
        f"At {grown.counts[-1]:,} dimensions and with nothing tuned, training minus test accuracy is, in "
        f"points: {listed}.",
        f"{worst.name} has the largest gap, with {worst.linear_train:.1%} on training rows and "
        f"{worst.linear_test:.1%} on test rows.",
    ]
    note = (
        f"The linear classifier, on one split with {len(problem.few_test):,} test rows. LMNN and ITML keep "
        "their default settings; Compare repeats this with every method tuned. "
        f"{problem.sampling_note(few_rows(problem))}"
    )
    return Exhibit(growth_curves(grown), findings, note, columns=4)


LESSON = Lesson(
    name="overfitting",
    title="Overfitting as dimensions grow",
    summary="More components give a matrix more room to learn the noise.",
    idea=(
        "Each kernel component adds a row and a column to the matrix, so d components give it d² entries "
        "to fit, from the same N rows. The slides report that LMNN and ITML then overfit, while SLLC's "
        "bound does not depend on d. Overfitting shows as training accuracy that rises while test accuracy "
        "falls."
    ),
    formulas=(r"\varepsilon - \varepsilon_T = O\big(\kappa / \sqrt{N}\big) \quad \text{for any } d",),
    settings=pinned(dataset="ionosphere", n_components=100),
    question=(
        "Is SLLC protected by its form, or by its penalty? Take the penalty nearly away, and watch its "
        "curves."
    ),
    tries={"β = 1e-8": {"beta": 1e-8}, "β = 0.1": {"beta": 0.1}, "Another split": {"seed": 1}},
    exhibit=exhibit,
    explanation=(
        "By its penalty. The bound is free of d only because β limits the size of A, and κ grows as 1/β. "
        "Without the penalty, SLLC is a hard-margin SVM, which can fit noise like any other method.\n\n"
        "Nothing holds LMNN near a simple matrix, while ITML is pulled towards the identity, which can "
        "protect it in the same way. Read the slides' claim as one about regularisation, and check it for "
        "ITML in its chart."
    ),
)

"""Mahalanobis distances, and why SLLC drops positive semi-definiteness."""

from sllc_core.figures.lessons import eigenvalue_bars, similarity_fields
from sllc_core.messages import counted
from sllc_core.studies.lessons import few_rows, spectra
from sllc_core.studies.theory.problem import Problem
from sllc_ui.pages.lessons.lesson import MOONS, Lesson, pinned
from sllc_ui.pages.theory.exhibit import Exhibit, rounded


def exhibit(problem: Problem) -> Exhibit:
    found, rows = spectra(problem), few_rows(problem)
    negative = int((found.of_similarity < 0).sum())
    spectrum = (
        f"SLLC's A has **{counted(negative, 'negative eigenvalue')}**, of relative size "
        f"**{rounded(-found.of_similarity.min())}**, so it could not define a distance."
        if negative
        else "Here SLLC's A has **no negative eigenvalue**, though nothing forbids one."
    )
    constraints = (
        f"On {len(rows):,} rows, LMNN weighs **{found.triplets:,}** local constraints and SLLC "
        f"**{len(rows):,}**, one a row."
    )
    items = [*similarity_fields(problem, found), eigenvalue_bars(found)]
    note = "Contours bend at any place so far out that it is pulled back into the unit ball."
    return Exhibit(items, [spectrum, constraints], f"{note} {problem.sampling_note(rows)}", columns=3)


LESSON = Lesson(
    name="mahalanobis",
    title="From distances to similarities",
    summary="Mahalanobis distances, and why SLLC drops positive semi-definiteness.",
    idea=(
        "Methods such as LMNN and ITML learn a *Mahalanobis distance*, so that each row's neighbours share "
        "its class. Its matrix M must be positive semi-definite (no negative eigenvalue), which is costly "
        "to enforce, and nothing ties M to a classifier's error. SLLC learns a *similarity* instead, where "
        "A is any matrix, kept small by a penalty β."
    ),
    formulas=(
        r"d_M^2(x, x') = (x - x')^\top M\, (x - x'), \quad M \succeq 0",
        r"K_A(x, x') = x^\top A\, x', \quad \text{any } A",
    ),
    settings=pinned(**MOONS, scaling="none", kernel="none", normalization="global", intercept=False),
    question=(
        "Nothing keeps the eigenvalues of A above 0. Will it use that freedom more, or less, when a kernel "
        "gives the rows more coordinates? And under a heavy penalty?"
    ),
    tries={
        "A Gaussian kernel": {"kernel": "gaussian", "n_components": 8},
        "The kernel, and β = 100": {"kernel": "gaussian", "n_components": 8, "beta": 100.0},
    },
    exhibit=exhibit,
    explanation=(
        "With the paper's regulariser, A is one vector v times another, μ, the signed mean of the "
        "reasonable points. It has a negative eigenvalue whenever the two point different ways. A kernel "
        "gives v more ways to point, and a heavy penalty turns it back towards μ.\n\n"
        "A distance is *local*: its contours close around the row. SLLC's similarity is *global*: without "
        "a kernel its contours are parallel lines, which is all that a linear classifier needs.\n\n"
        "The freedom buys a simpler problem rather than accuracy. The loss sees only w = Aμ, and whenever "
        "wᵀμ > 0, the positive semi-definite matrix wwᵀ/wᵀμ has the same loss."
    ),
)

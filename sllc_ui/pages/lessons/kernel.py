"""Why rings need a kernel."""

import numpy as np

from sllc_core.figures.lessons import class_coordinates
from sllc_core.figures.maps import similarity_map
from sllc_core.figures.surface import decision_surface
from sllc_core.messages import counted
from sllc_core.studies.theory.problem import Problem
from sllc_ui.pages.lessons.lesson import Lesson, pinned
from sllc_ui.pages.theory.exhibit import Exhibit, rounded


def exhibit(problem: Problem) -> Exhibit:
    run, mapped = problem.run, problem.run.data.steps.kernel_map
    embedding = (
        f"With {counted(len(mapped.shift), 'component')} of kernel PCA" if mapped else "With no kernel"
    )
    findings = [
        f"{embedding}, SLLC's test accuracy is **{run.sllc.accuracy:.1%}**; always giving one answer scores "
        f"{run.data.majority_rate:.1%}.",
        "The classes' signed mean has length ‖μ‖ = "
        f"**{rounded(float(np.linalg.norm(problem.learner.mean_)))}**.",
    ]
    items = [
        decision_surface(run, run.sllc, problem.index),
        class_coordinates(problem),
        similarity_map(run, run.sllc, problem.index),
    ]
    return Exhibit(items, findings, columns=3)


LESSON = Lesson(
    name="kernel",
    title="Why rings need a kernel",
    summary="A linear similarity draws a straight line, unless kernel PCA bends the space first.",
    idea=(
        "SLLC's similarity is linear in x, and so is the classifier built on it, so the boundary is a "
        "straight line. *Kernel PCA* first gives each row new coordinates, the main directions of "
        "variation in a kernel's feature space. SLLC then runs on those, unchanged."
    ),
    formulas=(
        r"k(x, x') = \exp\!\big(-\lVert x - x' \rVert^2 / 2\sigma^2\big)",
        r"K(x, x') = \varphi(x)^\top A\, \varphi(x'), \quad \varphi = \text{kernel PCA}",
    ),
    settings=pinned(dataset="rings", n_samples=1000, noise=0.1, kernel="none", normalization="global"),
    question=(
        "One ring lies inside the other. Will a tiny β separate them? If it takes a kernel, how many "
        "components?"
    ),
    tries={
        "β = 1e-8": {"beta": 1e-8},
        "Gaussian, 2 components": {"kernel": "gaussian", "n_components": 2},
        "Gaussian, 3 components": {"kernel": "gaussian", "n_components": 3},
    },
    exhibit=exhibit,
    explanation=(
        "No β helps, because no straight line parts two rings; they even share a centre, so μ is close to "
        "0. On rings, the first two components are little more than the two original axes again. The third "
        "follows the distance from the centre, and lifts one ring clear of the other.\n\n"
        "The kernel does that work, and SLLC finds which components matter. The price is a larger A, and "
        "more room to overfit."
    ),
)

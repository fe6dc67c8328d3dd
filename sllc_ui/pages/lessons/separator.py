"""From similarities to a linear separator."""

import numpy as np

from sllc_core.figures.maps import similarity_map
from sllc_core.figures.surface import decision_surface
from sllc_core.figures.theory.goodness import landmark_errors
from sllc_core.messages import counted
from sllc_core.studies.theory.goodness import random_landmarks
from sllc_core.studies.theory.problem import Problem
from sllc_ui.pages.lessons.lesson import MOONS, Lesson, pinned
from sllc_ui.pages.theory import landmarks
from sllc_ui.pages.theory.exhibit import Exhibit


def exhibit(problem: Problem) -> Exhibit:
    run, curves = problem.run, random_landmarks(problem)[1:]
    items = [
        decision_surface(run, run.cosine, problem.index),
        similarity_map(run, run.cosine, problem.index, _typical_rows(problem)),
        *landmark_errors(curves),
    ]
    sparsity = (
        f"At λ = {problem.settings.l1_penalty:g}, the linear program keeps "
        f"**{counted(len(run.cosine.landmarks), 'landmark')}** of {len(problem.train):,} training rows, for "
        f"a test accuracy of **{run.cosine.accuracy:.1%}**."
    )
    return Exhibit(items, [sparsity, *map(landmarks.finding, curves)], landmarks.note(problem), columns=3)


def _typical_rows(problem: Problem) -> tuple[int, int]:
    """The source numbers of two training rows, one from either side of μ."""
    along, run = problem.train.rows @ (problem.train.signs @ problem.train.rows), problem.run
    first, second = run.dataset.source_rows[run.data.split.train[np.argsort(along)[[len(along) // 4, -1]]]]
    return int(first), int(second)


LESSON = Lesson(
    name="separator",
    title="From similarities to a linear separator",
    summary="The similarity map, Balcan's theorem, and the linear program that keeps few landmarks.",
    idea=landmarks.IDEA,
    formulas=landmarks.FORMULAS,
    settings=pinned(**MOONS, n_components=8, l1_penalty=0.01),
    question=(
        "The similarity here is cosine, on the coordinates that a kernel gives, and only α is learned. Any "
        "training row may be a landmark (☆), and λ charges for each. How many survive as λ grows, and what "
        "does the thinning cost in accuracy?"
    ),
    tries={"λ = 1": {"l1_penalty": 1.0}, "λ = 50": {"l1_penalty": 50.0}, "λ = 500": {"l1_penalty": 500.0}},
    exhibit=exhibit,
    explanation=(
        "The middle chart is the *similarity map* for just two rows: each point is placed by how similar "
        "it is to them. With more landmarks the map has more axes, and a flat separator there can be a "
        "curve in the data.\n\n"
        "The L1 penalty sets most of α to exactly 0, so a prediction compares with a few landmarks, where "
        "k-NN searches every training row. A larger λ trades accuracy for fewer of them, until none is "
        "left. The theorem ties this classifier's error to ε, so it pays to *learn* a similarity with a "
        "small ε: that is SLLC."
    ),
)

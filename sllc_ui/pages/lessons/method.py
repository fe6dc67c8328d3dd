"""The first lessons: the whole method in a picture, the kernel, and landmarks."""

import numpy as np

from sllc_core.messages import counted
from sllc_core.run.fit import Outcome
from sllc_core.studies.theory.problem import Problem
from sllc_ui.pages.lessons.lesson import MOONS, Exhibit, Lesson, pinned, rounded


def score(outcome: Outcome) -> str:
    return (
        f"{outcome.name} gets **{outcome.accuracy:.1%}** right with "
        f"**{counted(len(outcome.landmarks), 'landmark')}**."
    )


PICTURE = Lesson(
    name="picture",
    question="How does SLLC tell two classes apart?",
    terms={
        "Row": "one example; its colour is its class",
        "Test row": "one held back, to check what the training rows taught",
        "Similarity": "a score for how alike two rows are",
        "Landmark ★": "a row that new rows are compared with",
        "Regularisation β": "a penalty on detail",
    },
    task="Point at a row to follow it. Then drag β.",
    settings=pinned(dataset="moons", n_samples=300, noise=0.2, sigma=0.7, n_components=8),
    panels=(
        ("given", "SLLC", "1 · Take rows of two classes"),
        ("embedded", "SLLC", "2 · Give them new coordinates"),
        ("similarity", "SLLC", "3 · Learn what is like the ringed row"),
        ("decision", "SLLC", "4 · Draw the boundary"),
    ),
    sliders=("beta",),
    exhibit=lambda problem: Exhibit(score(problem.run.sllc)),
    answer="It learns a similarity under which each class is like itself and unlike the other. How like the "
    "landmark a new row is then decides its class.",
    why="SLLC is Similarity Learning for Linear Classification. The classifier is linear: it adds up "
    "weighted similarities. Its boundary is flat in the new coordinates, of which two are drawn, and so can "
    "curve in the old ones.",
    by_class=False,
)

KERNEL = Lesson(
    name="kernel",
    question="Can SLLC part one ring from another?",
    terms={"Kernel": "a measure of closeness, from which the new coordinates are made"},
    task="Here there is no kernel. Will a tiny β do instead? If not, how many coordinates does it take?",
    settings=pinned(dataset="rings", n_samples=1000, noise=0.1, kernel="none", normalization="global"),
    tries={
        "A tiny β": {"beta": 1e-8},
        "Kernel, 2 coordinates": {"kernel": "gaussian", "n_components": 2},
        "Kernel, 3 coordinates": {"kernel": "gaussian", "n_components": 3},
    },
    panels=(("embedded", "SLLC", "What SLLC is given"), ("decision", "SLLC", "Its boundary")),
    exhibit=lambda problem: Exhibit(
        f"{score(problem.run.sllc)} Guessing gets {problem.run.data.majority_rate:.1%}."
    ),
    answer="Only with a kernel, since SLLC itself draws straight lines. The third coordinate follows the "
    "distance from the centre, and lifts one ring clear.",
    why="The coordinates φ are kernel PCA's components. On rings, the first two are little more than the old "
    "axes. The picture shows the two in which the classes differ most.",
    formulas=(r"k(x, x') = \exp\!\big(-\lVert x - x' \rVert^2 / 2\sigma^2\big)", r"x \mapsto \varphi(x)"),
    evidence=lambda problem: Exhibit(
        f"The classes' signed mean has length ‖μ‖ = {rounded(float(np.linalg.norm(problem.learner.mean_)))}."
    ),
)


def _separator(problem: Problem) -> Exhibit:
    return Exhibit(f"At λ = {problem.settings.l1_penalty:g}: {score(problem.run.cosine)}")


SEPARATOR = Lesson(
    name="separator",
    question="How many landmarks does a fixed similarity need?",
    terms={
        "Cosine": "a similarity K that is not learned: it goes by the angle between two rows",
        "Similarity map": "each row, placed by how like a few other rows it is",
        "λ": "the price of a landmark",
    },
    task="Raise λ. How many landmarks can go before accuracy falls?",
    settings=pinned(**MOONS, n_components=8, l1_penalty=0.01),
    tries={"λ = 1": {"l1_penalty": 1.0}, "λ = 50": {"l1_penalty": 50.0}, "λ = 500": {"l1_penalty": 500.0}},
    panels=(("map", "Cosine", "The map, by the two boxed rows"), ("decision", "Cosine", "Cosine's boundary")),
    exhibit=_separator,
    answer="Several. Each landmark is an axis of the map, and a higher price trades accuracy for fewer, "
    "until none is left.",
    why="The classifier is a flat boundary in the map. A linear program finds a weight α for every training "
    "row, and its penalty sets most to exactly 0. The rest are the landmarks.",
    formulas=(
        r"h(x) = \operatorname{sign} \textstyle\sum_j \alpha_j\, K(x, x_j)",
        r"\min_\alpha \textstyle\sum_i \big[\,1 - y_i \sum_j \alpha_j K(x_i, x_j)\big]_+"
        r" + \lambda \lVert\alpha\rVert_1",
    ),
)

"""The first lessons: the whole method in a picture, the kernel and its width, and landmarks."""

import numpy as np

from sllc_core.course.controls import Control, slider
from sllc_core.course.slide import MOONS, Exhibit, Lesson, pinned
from sllc_core.course.words import rounded, score
from sllc_core.figures.lessons import decision_pictures, width_curves
from sllc_core.run.setting import decades
from sllc_core.run.settings import LIVE_SLIDERS
from sllc_core.studies.lessons import MOST_ROWS, WIDTHS, accuracy_by_width
from sllc_core.studies.theory.problem import Problem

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
    controls=(slider("beta", LIVE_SLIDERS["beta"].stops),),
    exhibit=lambda problem: Exhibit(score(problem.run.sllc)),
    answer="It learns a similarity under which each class is like itself and unlike the other. How like the "
    "landmark a new row is then decides its class.",
    why="SLLC is Similarity Learning for Linear Classification. The classifier is linear: it adds up "
    "weighted similarities. Its boundary is flat in the new coordinates, of which two are drawn, and so can "
    "curve in the old ones.",
    by_class=False,
)


def _between_centres(problem: Problem) -> float:
    first, second = (problem.train.rows[problem.train.signs == sign].mean(axis=0) for sign in (1, -1))
    return float(np.linalg.norm(first - second))


KERNEL = Lesson(
    name="kernel",
    question="Can SLLC part one ring from another?",
    terms={"Kernel": "a measure of closeness, from which the new coordinates are made"},
    task="Here there is no kernel. Will a tiny β do instead? If not, how many coordinates does it take?",
    settings=pinned(dataset="rings", n_samples=1000, noise=0.1, kernel="none", normalization="global"),
    controls=(
        slider("beta", decades(-8, 0, (1,))),
        Control(
            "n_components",
            "Kernel coordinates",
            {"no kernel": {}}
            | {str(count): {"kernel": "gaussian", "n_components": count} for count in range(1, 5)},
        ),
    ),
    panels=(("embedded", "SLLC", "What SLLC is given"), ("decision", "SLLC", "Its boundary")),
    exhibit=lambda problem: Exhibit(
        f"{score(problem.run.sllc)} Guessing gets {problem.run.data.majority_rate:.1%}."
    ),
    answer="Only with a kernel, since SLLC itself draws straight lines. The third coordinate follows the "
    "distance from the centre, and lifts one ring clear.",
    why="The coordinates φ are kernel PCA's components. On rings, the first two are little more than the old "
    "axes. The picture shows the two in which the classes differ most.",
    formulas=(r"k(x, x') = \exp(-\| x - x' \|^2 / 2\sigma^2)", r"x \mapsto \varphi(x)"),
    evidence=lambda problem: Exhibit(
        f"The two classes' centres are **{rounded(_between_centres(problem))}** apart."
    ),
)


def train_and_test(problem: Problem) -> Exhibit:
    """Show the boundary, and the accuracy on both kinds of row."""
    sllc = problem.run.sllc
    scores = sllc.classifiers[problem.index].decision_function
    train, test = (
        each.accuracy(scores(each.rows) - sllc.threshold) for each in (problem.train, problem.test)
    )
    return Exhibit(
        f"SLLC gets **{train:.1%}** of training rows right, and **{test:.1%}** of test rows.",
        decision_pictures(problem, sllc),
    )


def _widths(problem: Problem) -> Exhibit:
    shown = train_and_test(problem)
    curves = width_curves(accuracy_by_width(problem), problem.run.data.steps.sigma)
    return Exhibit(
        shown.reading, [*shown.charts, curves], problem.sampling_note(problem.train.at_most(MOST_ROWS))
    )


WIDTH = slider("sigma", WIDTHS)
SIGMA = Lesson(
    name="sigma",
    question="How far should the kernel reach?",
    terms={
        "Width σ": "how far apart two rows can be and still count as close",
        "Overfitting": "training accuracy rises while test accuracy falls",
    },
    task="Shrink σ until every training row is right. What happens to the test rows?",
    settings=pinned(dataset="moons", n_samples=600, noise=0.3, test_share=0.75, sigma=10.0, n_components=150),
    controls=(WIDTH,),
    exhibit=_widths,
    answer="Neither too far nor too little. A wide kernel is too smooth to follow the classes. A narrow one "
    "overfits: it draws islands round the training rows.",
    why="Rows much closer than σ get nearly the same coordinates, so the boundary cannot bend between them. "
    "With a tiny σ no row is close to any other, and a new row is like nothing that was learned. In "
    "practice, choose σ on training rows that are set aside, and look at the test rows only once.",
    formulas=(r"k(x, x') = \exp(-\| x - x' \|^2 / 2\sigma^2)",),
)


def _separator(problem: Problem) -> Exhibit:
    return Exhibit(
        f"At λ = {problem.settings.l1_penalty:g}: {score(problem.run.cosine)}",
        note="The classifier compares a row with every ★. The map uses only the two boxed rows, so its line "
        "can give other answers.",
    )


PRICE = slider("l1_penalty", (0.01, 0.1, 0.2, 0.5, 1.0, 5.0, 20.0, 50.0, 100.0, 500.0), "Price λ")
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
    controls=(PRICE,),
    panels=(
        ("map", "Cosine", "The map: likeness to two rows □"),
        ("decision", "Cosine", "Cosine's boundary"),
    ),
    exhibit=_separator,
    answer="Several. A higher price trades accuracy for fewer, until none is left.",
    why="Give a map one axis for each landmark, and the classifier is a flat boundary in it. A linear "
    "program finds a weight α for every training row, and its penalty sets most to exactly 0. The rest "
    "are the landmarks.",
    formulas=(
        r"h(x) = \operatorname{sign} \sum_j \alpha_j\, K(x, x_j)",
        r"\min_\alpha \sum_i [\,1 - y_i \sum_j \alpha_j K(x_i, x_j)]_+"
        r" + \lambda \| \alpha\|_1",
    ),
)

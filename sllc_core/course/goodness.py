"""(ε, γ, τ)-goodness, and Balcan's theorem about it."""

from sllc_core.course.controls import Control, slider
from sllc_core.course.slide import MOONS, Exhibit, Lesson, Viewed, pinned
from sllc_core.course.words import rounded
from sllc_core.figures.charts import Table
from sllc_core.figures.theory.goodness import hinge_curves, landmark_errors, margin_curves, margin_histograms
from sllc_core.goodness import hinge_goodness, margin_goodness
from sllc_core.messages import counted
from sllc_core.run.setting import decades
from sllc_core.studies.theory.goodness import (
    LEARNED_DRAWS,
    VOTED_DRAWS,
    Goodness,
    measure_goodness,
    random_landmarks,
)
from sllc_core.studies.theory.problem import Problem


def _shown(problem: Viewed) -> Goodness:
    measured = measure_goodness(problem)
    return measured.rescaled() if problem.rescale else measured


def margins(problem: Viewed) -> Exhibit:
    """Show how each similarity's margins lie about γ."""
    shown = _shown(problem)
    sllc, cosine = (margin_goodness(method.test, shown.gamma) for method in shown.methods)
    return Exhibit(
        f"At γ = {rounded(shown.gamma)}, **{sllc:.1%}** of test rows miss under SLLC, and **{cosine:.1%}** "
        "under cosine.",
        margin_histograms(shown),
        columns=1,
    )


def _definitions(problem: Viewed) -> Exhibit:
    measured, shown = measure_goodness(problem), _shown(problem)
    fair, gamma = measured.rescaled(), shown.gamma
    rows = [
        [method.name, side, f"{margin_goodness(each, gamma):.1%}", rounded(hinge_goodness(each, gamma))]
        for method in shown.methods
        for side, each in method.sides.items()
    ]
    table = Table(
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
    controls=(
        slider("gamma", decades(-2, 0, (1, 2, 5))),
        slider("beta", (1e-6, 1e-5, 1e-4, 5e-4, 2e-3)),
        Control("rescale", "Rescale to [−1, 1]", {"off": {}, "on": {"rescale": "1"}}, "switch"),
    ),
    exhibit=margins,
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


_MEANS = f"Each marker is a mean: of {VOTED_DRAWS} tries for the vote, and {LEARNED_DRAWS} for the weights."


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
    return Exhibit(
        f"With learned weights: {' '.join(said)}",
        landmark_errors(curves),
        f"{_MEANS} {problem.sampling_note()}",
    )


LANDMARKS = Lesson(
    name="landmarks",
    question="Will landmarks drawn at random do?",
    terms={"Plain vote": "each reasonable landmark counts for its own class, and no weight is learned"},
    task="How many does it take to bring the error under ε?",
    settings=pinned(**MOONS, n_components=8, l1_penalty=0.01),
    controls=(slider("reasonable_fraction", (0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0)),),
    exhibit=_drawn_at_random,
    answer="Yes, if the similarity is good: with enough of them, the error is about ε or less.",
    why="This is Balcan's theorem, and the reason to learn a similarity with a small ε. The plain vote is "
    "its proof; the linear program looks for better weights. With fewer reasonable points the plain vote "
    "needs more landmarks, since the others have no say in it.",
)

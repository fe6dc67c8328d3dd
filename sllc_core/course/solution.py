"""What SLLC's problem comes down to: rank one, one knob, and hardly any reasonable points."""

import numpy as np

from sllc_core.course.controls import buttons, slider
from sllc_core.course.slide import MOONS, Exhibit, Lesson, pinned
from sllc_core.course.words import rounded, score
from sllc_core.figures.lessons import knob_curves, reasonable_curves
from sllc_core.messages import counted
from sllc_core.run.setting import decades
from sllc_core.run.settings import LIVE_FRACTIONS
from sllc_core.studies import lessons as study
from sllc_core.studies.theory.problem import Problem

_STEPS = (1, 1.5, 2, 3, 5, 7)


def _rank(problem: Problem) -> Exhibit:
    matrix, kept = problem.learner.matrix_, problem.run.sllc.classifiers[problem.index].landmark_indices_
    return Exhibit(
        f"A has **rank {matrix.rank():,}** of a possible {matrix.size:,}, and needs "
        f"**{counted(len(kept), 'landmark')}**."
    )


def _neighbours(problem: Problem) -> Exhibit:
    vote = study.neighbour_vote(problem)
    return Exhibit(
        f"The test rows have **{counted(vote.distinct_sets, 'different set')}** of neighbours between them. "
        f"{study.NEIGHBOURS}-NN scores {vote.accuracy:.1%} and the linear classifier "
        f"{vote.linear_accuracy:.1%}; they agree on **{vote.agreement:.1%}**."
    )


PENALTY = buttons("Penalty", {"The paper's": {}, "Stay near cosine": {"regularizer": "identity"}})
RANK_ONE = Lesson(
    name="rank-one",
    question="Will SLLC ever need a second landmark?",
    terms={
        "A": "the table of weights that SLLC learns; the similarity is xᵀAx′",
        "Rank": "how many of a table's lines it takes to make up all the others",
    },
    task="Try to break the stripes in A, and to get a second ★.",
    settings=pinned(dataset="ionosphere", n_components=24),
    controls=(
        slider("beta", decades(-6, 0, (1, 2, 5)), "β"),
        slider("reasonable_fraction", (0.01, 0.1, 0.5, 1.0), "Reasonable"),
        PENALTY,
    ),
    panels=(("matrix", "SLLC", "A: {shown} of its {size:,} lines"), ("map", "SLLC", "The similarity map")),
    exhibit=_rank,
    answer="Not with the paper's penalty. The best A always has rank one, hence the stripes. So the map is a "
    "line, and one landmark says as much as all of them.",
    why="SLLC makes ε plus a penalty smallest, a convex problem. ε sees A only through Aμ, where μ is the "
    "signed mean of the reasonable points; anything else in A costs penalty and gains nothing. So all rows "
    "on one side have the same nearest neighbours, and k-NN repeats the linear classifier, as it does on "
    "five of the authors' six sets.",
    formulas=(
        r"\min_A\; \tfrac{1}{N} \sum_i [\,1 - y_i\, x_i^\top A \mu / \gamma\,]_+"
        r" + \beta \| A \|_F^2",
        r"A = \gamma\, v \mu^\top / \| \mu\|^2",
    ),
    evidence=_neighbours,
)


def _product(problem: Problem) -> Exhibit:
    product = problem.learner.beta * problem.settings.gamma**2
    return Exhibit(f"βγ² = **{rounded(product)}**. {score(problem.run.sllc)}")


def _knob(problem: Problem) -> Exhibit:
    learner, accuracy = problem.learner, study.accuracy_by_product(problem)
    spread = 100 * np.ptp(accuracy, axis=0).max()
    return Exhibit(
        f"C = {rounded(learner.cost_)} and ‖A‖ = {rounded(learner.matrix_.norm())}. Against βγ², the three "
        f"curves {f'differ by up to **{rounded(spread)} points**' if spread else '**coincide**'}.",
        knob_curves(accuracy, problem.learner.beta, problem.settings.gamma),
        problem.sampling_note(),
    )


ONE_KNOB = Lesson(
    name="one-knob",
    question="Can γ undo what β does?",
    task="Multiply β by 100, and the boundary stiffens. Now move γ: can you get the first boundary back?",
    settings=pinned(**MOONS, n_components=8),
    controls=(slider("beta", decades(-5, 0, _STEPS)), slider("gamma", decades(-2, 0, _STEPS))),
    panels=(("decision", "SLLC", "SLLC's boundary"),),
    exhibit=_product,
    answer="Yes, exactly, with a tenth of γ. Only βγ² matters, so the two sliders are one knob.",
    why="With A of rank one, what is left is a linear SVM on the new coordinates, whose only setting is C. "
    "So search over C, not over β and γ. With the l21 penalty, which selects features, the knob is βγ "
    "instead.",
    formulas=(
        r"\min_v\; \tfrac12 \| v \|^2 + C \sum_i [\,1 - y_i\, x_i^\top v\,]_+",
        r"C = \| \mu\|^2 \,/\, (2 N \beta \gamma^2)",
    ),
    evidence=_knob,
)


def _kept(problem: Problem) -> Exhibit:
    count = len(problem.learner.reasonable_indices_)
    return Exhibit(f"With **{count:,}** of {len(problem.train):,} rows reasonable, {score(problem.run.sllc)}")


def _draws(problem: Problem) -> Exhibit:
    learner, draws = problem.learner, study.reasonable_draws(problem)
    return Exhibit(
        f"μ has turned **{study.mean_angle(problem, learner.mean_):.0f}°**, and C = "
        f"{rounded(learner.cost_)}. A single point gives at worst {draws.accuracy[0].min():.1%}, and all the "
        f"rows {draws.accuracy[-1, 0]:.1%}.",
        reasonable_curves(draws, len(learner.reasonable_indices_)),
        problem.sampling_note(),
    )


REASONABLE = Lesson(
    name="reasonable",
    question="How many reasonable points does SLLC need?",
    task="Filled rows are reasonable. How far will accuracy fall as you take them away?",
    settings=pinned(**MOONS, n_components=8),
    controls=(slider("reasonable_fraction", LIVE_FRACTIONS),),
    panels=(("decision", "SLLC", "SLLC's boundary"),),
    exhibit=_kept,
    answer="One will do. Accuracy hardly moves, because A makes up for whichever points it is given.",
    why="They enter only through their signed mean μ, and A can turn any μ into the Aμ that it wants. Only "
    "the length of μ reaches the classifier, through C. They do matter to the bound, which grows as 1/τ.",
    formulas=(r"\mu = \operatorname{mean}_{k \in R}\; y_k\, x_k", r"\tau = N_R / N"),
    evidence=_draws,
)

"""Why A has rank one, one landmark is enough, and k-NN agrees with the linear classifier."""

from sllc_core.figures.maps import similarity_map
from sllc_core.figures.matrix import matrix_heatmap
from sllc_core.messages import counted
from sllc_core.studies.lessons import NEIGHBOURS, neighbour_vote
from sllc_core.studies.theory.problem import Problem
from sllc_ui.pages.lessons.lesson import Lesson, pinned
from sllc_ui.pages.theory.exhibit import Exhibit


def exhibit(problem: Problem) -> Exhibit:
    run, matrix, vote = problem.run, problem.learner.matrix_, neighbour_vote(problem)
    kept = len(run.sllc.classifiers[problem.index].landmark_indices_)
    findings = [
        f"A is {matrix.size:,} × {matrix.size:,} and has **rank {matrix.rank():,}**. The classifier keeps "
        f"**{counted(kept, 'landmark')}**, and {NEIGHBOURS}-NN agrees with it on **{vote.agreement:.1%}** "
        "of the test rows.",
        f"Those {len(problem.few_test):,} rows have **{counted(vote.distinct_sets, 'different set')}** of "
        f"neighbours between them. Accuracy is {vote.linear_accuracy:.1%} for the linear classifier and "
        f"{vote.accuracy:.1%} for {NEIGHBOURS}-NN.",
    ]
    maps = [similarity_map(run, outcome, problem.index) for outcome in run.outcomes]
    return Exhibit([matrix_heatmap(run, problem.index), *maps], findings, columns=3)


LESSON = Lesson(
    name="rank-one",
    title="Why one landmark is enough",
    summary="SLLC's problem, its solution of rank one, and why k-NN agrees with the linear classifier.",
    idea=(
        "SLLC learns the A that makes the hinge ε on the training rows, plus a penalty on the size of A, "
        "smallest. It is a convex problem with one constraint a row. Each row is compared only with the "
        "signed *average* of the reasonable points, μ, so the loss sees A only through the vector Aμ."
    ),
    formulas=(
        r"\min_A\; \tfrac{1}{N} \textstyle\sum_i \big[\,1 - y_i\, x_i^\top A \mu / \gamma\,\big]_+"
        r" + \beta \lVert A \rVert_F^2",
        r"\mu = \operatorname{mean}_{k \in R}\; y_k x_k \qquad A = \gamma\, v \mu^\top / \lVert\mu\rVert^2",
    ),
    settings=pinned(dataset="ionosphere", n_components=24),
    question=(
        "Every entry of A is free. Can a smaller β, or fewer reasonable points, raise its rank above one?"
    ),
    tries={
        "β = 1e-6": {"beta": 1e-6},
        "10% reasonable": {"reasonable_fraction": 0.1},
        "Penalise A − I instead": {"regularizer": "identity"},
    },
    exhibit=exhibit,
    explanation=(
        "Not with the paper's regulariser. Whatever A does away from μ costs penalty and gains nothing, so "
        "the best A is one vector v times μ. Then K(x, x′) is a multiple of (xᵀv)(μᵀx′): all of a row's "
        "similarities follow from one number, the map is a line, and one landmark says as much as all of "
        "them. SLLC's sparsity is built in: it is a linear SVM, written as a similarity.\n\n"
        "For the same reason, all rows on one side have the same most similar rows, from one end of the "
        "line, so k-NN repeats the linear classifier whenever those few carry the expected label. The "
        "slides' two SLLC rows are equal on five of six sets. Only another regulariser changes the rank."
    ),
)

"""How few reasonable points suffice."""

from sllc_core.figures.lessons import reasonable_curves
from sllc_core.figures.surface import decision_surface
from sllc_core.messages import counted
from sllc_core.studies.lessons import DRAWS, reasonable_draws, turn
from sllc_core.studies.theory.problem import Problem
from sllc_ui.pages.lessons.lesson import MOONS, Lesson, pinned
from sllc_ui.pages.theory.exhibit import BY_SIGN, Exhibit, rounded


def exhibit(problem: Problem) -> Exhibit:
    run, learner, draws = problem.run, problem.learner, reasonable_draws(problem)
    count = len(learner.reasonable_indices_)
    findings = [
        f"With **{counted(count, 'reasonable point')}** of {len(problem.train):,}, test accuracy is "
        f"**{run.sllc.accuracy:.1%}**. μ is **{turn(problem, learner.mean_):.0f}°** away from that of all "
        f"the rows, and C = {rounded(learner.cost_)}.",
        f"Over {DRAWS} draws, a single reasonable point gives at worst {draws.accuracy[0].min():.1%}; all "
        f"the rows give {draws.accuracy[-1, 0]:.1%}.",
    ]
    items = [decision_surface(run, run.sllc, problem.index), *reasonable_curves(draws, count)]
    note = f"The dotted line is the slider. {BY_SIGN} {problem.sampling_note()}"
    return Exhibit(items, findings, note, columns=3)


LESSON = Lesson(
    name="reasonable",
    title="How few reasonable points suffice",
    summary="Shrink R to a single point, and see what changes and what does not.",
    idea=(
        "The reasonable points R are the yardstick: a row should be more like those of its own class. SLLC "
        "takes a share τ of the training rows, the *reasonable fraction*. They enter its problem only "
        "through their signed mean μ, while every training row still has its own loss."
    ),
    formulas=(r"\mu = \frac{1}{N_R} \sum_{k \in R} y_k\, x_k \qquad \tau = \frac{N_R}{N}",),
    settings=pinned(**MOONS, n_components=8),
    question=(
        "Filled markers are reasonable. How far does accuracy fall if you keep only 2% of them, or only one?"
    ),
    tries={"2% reasonable": {"reasonable_fraction": 0.02}, "A single point": {"reasonable_fraction": 0.002}},
    exhibit=exhibit,
    explanation=(
        "With the paper's regulariser, hardly at all. A small R makes μ noisy, but A can turn any μ into "
        "the Aμ that it wants. Only the *length* of μ reaches the classifier, through C, and β can undo "
        "that.\n\n"
        "So R matters much less to the classifier than the theory's wording suggests. It does matter to "
        "the guarantee, whose constant grows as 1/τ."
    ),
)

"""The online learner, one frame of its stream at a time."""

from dataclasses import replace

from sllc_core.course.controls import Control
from sllc_core.course.slide import MOONS, Exhibit, Lesson, Viewed, pinned
from sllc_core.figures.stage.subset import is_plane
from sllc_core.figures.theory.stream import boundaries, matrices, progress
from sllc_core.run.fit import fit_sllc
from sllc_core.studies.theory.problem import Problem
from sllc_core.studies.theory.stream import FRAMES, Frame, Stream, stream


def streamed(asked: Viewed) -> tuple[Problem, Stream, Frame]:
    """Give the batch problem that the online learner can match, its stream, and the frame in view."""
    run, paper = asked.run, replace(asked.settings, regularizer="frobenius", balanced=False)
    problem = Problem(
        run if paper == asked.settings else fit_sllc(run.dataset, paper, run.stages.cache), asked.index
    )
    return problem, stream(problem), stream(problem).frames[asked.frame]


def _exhibit(asked: Viewed) -> Exhibit:
    problem, arrivals, frame = streamed(asked)
    accuracy, distance = progress(arrivals, frame)
    picture = boundaries(problem, arrivals, frame) if is_plane(problem.run) else accuracy
    notes = [
        "Online, there is only the Frobenius regulariser, unweighted; both use it."
        * (problem.settings != asked.settings),
        "The stream draws its own reasonable points, so the two will not quite meet." * (problem.tau < 1),
        problem.sampling_note(problem.train),
    ]
    return Exhibit(
        f"After **{frame.seen:,} rows** ({frame.seen / len(problem.train):.2f} passes), test accuracy is "
        f"**{frame.accuracy:.1%}** against the batch's {arrivals.batch_accuracy:.1%}, and A is "
        f"**{frame.distance:.0%}** away.",
        [picture, distance],
        " ".join(filter(None, notes)),
    )


def _evidence(asked: Viewed) -> Exhibit:
    problem, arrivals, frame = streamed(asked)
    return Exhibit("", [*matrices(problem, frame), progress(arrivals, frame)[0]])


ONLINE = Lesson(
    name="online",
    question="Can SLLC learn from one row at a time?",
    terms={
        "Batch": "learned from all rows at once",
        "Online": "updated as each row arrives, then forgetting it",
    },
    task="Press Play. Which settles first: the answers, or A?",
    settings=pinned(**MOONS, beta=0.01),
    controls=(
        Control("frame", "Step", {str(each + 1): {"frame": each} for each in range(FRAMES)}, "player"),
    ),
    exhibit=_exhibit,
    answer="Yes, and its answers are good long before A has settled.",
    why="The authors left this as future work. Only A's two factors are kept, so memory does not grow. The "
    "smaller βγ² is, the more rows A needs. The embedding was fitted beforehand.",
    formulas=(
        r"A_t = \gamma\, \bar v_t\, \mu_t^\top / \| \mu_t \|^2",
        r"\bar v_t = \text{a running average of } v_1, \dots, v_t",
    ),
    evidence=_evidence,
)

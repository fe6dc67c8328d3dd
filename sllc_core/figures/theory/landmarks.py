"""Error against the number of landmarks drawn at random."""

from collections.abc import Sequence

from sllc_core.figures import style
from sllc_core.figures.curves import WARNING, curve, level, log_axis, with_legend
from sllc_core.figures.figure import Figure
from sllc_core.studies.theory.random_landmarks import LEARNED_DRAWS, VOTED_DRAWS, LandmarkCurve


def landmark_errors(curves: Sequence[LandmarkCurve]) -> list[Figure]:
    """One figure a similarity, all on one scale."""
    highest = max(max(each.epsilon, *each.voted.mean(axis=1), *each.learned.mean(axis=1)) for each in curves)
    return [_figure(each, 115 * max(highest, 0.05)) for each in curves]


def _figure(errors: LandmarkCurve, top: float) -> Figure:
    voted, learned = 100 * errors.voted.mean(axis=1), 100 * errors.learned.mean(axis=1)
    traces = [
        curve("plain vote", errors.counts, voted, style.MUTED, dash="dash", symbol="diamond"),
        curve("learned α", errors.counts, learned, style.METHOD_COLOURS[errors.name], symbol="circle"),
    ]
    layout = with_legend(
        log_axis("landmarks drawn at random", errors.counts),
        style.axis("test error (%)", range=[-0.02 * top, top]),
        level(100 * errors.epsilon, f"ε = {errors.epsilon:.1%}", WARNING),
    )
    caption = f"Means of {VOTED_DRAWS} draws for the vote, and of {LEARNED_DRAWS} for the learned α."
    return Figure(f"{errors.name}: error against landmarks", traces, layout, caption)

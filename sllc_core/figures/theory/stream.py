"""One moment of the online learner, beside the batch solution."""

import numpy as np

from sllc_core.figures import style
from sllc_core.figures.curves import GREEN, curve, log_axis, with_legend
from sllc_core.figures.figure import Figure
from sllc_core.figures.matrix import heatmap, heaviest_coordinates
from sllc_core.figures.surface import Backdrop
from sllc_core.studies.theory.problem import Problem
from sllc_core.studies.theory.stream import Frame, Stream


def boundaries(problem: Problem, stream: Stream, frame: Frame) -> Figure:
    backdrop = Backdrop.of(problem.run)
    probes = backdrop.plane.probes
    lines = [
        backdrop.boundary("batch", probes @ problem.image, {"color": style.INK, "width": 2, "dash": "dash"}),
        backdrop.boundary("online", probes @ frame.image, {"color": GREEN, "width": 3.5}),
    ]
    return backdrop.figure(
        "The boundary", lines, "Filled rows have arrived.", filled=stream.order[: frame.seen]
    )


def matrices(problem: Problem, frame: Frame) -> list[Figure]:
    batch, names = problem.learner.matrix_, problem.run.data.coordinate_names
    rows = heaviest_coordinates(batch, 12)  # in the whole of a wide A, the few large entries are specks
    return [heatmap(frame.matrix, names, "Online A", rows), heatmap(batch, names, "Batch A", rows)]


def progress(stream: Stream, frame: Frame) -> list[Figure]:
    """The curves end at `frame`, on axes that hold the whole stream."""
    seen, accuracy, distance = np.array(
        [(each.seen, each.accuracy, each.distance) for each in stream.frames]
    ).T
    so_far, across = seen <= frame.seen, log_axis("rows seen", seen)
    batch = 100 * stream.batch_accuracy
    accuracies = [
        curve("batch", seen[[0, -1]], [batch, batch], style.INK, dash="dash"),
        curve("online", seen[so_far], 100 * accuracy[so_far], GREEN, symbol="circle"),
    ]
    percent = style.axis("accuracy (%)", range=[min(100 * accuracy.min(), batch) - 3, 101])
    distances = [curve("online", seen[so_far], 100 * distance[so_far], GREEN, symbol="circle")]
    relative = style.axis("% of the batch A's norm", range=[0, 105 * max(distance.max(), 1)])
    return [
        Figure("Test accuracy", accuracies, with_legend(across, percent)),
        Figure("Distance from the batch A", distances, with_legend(across, relative)),
    ]

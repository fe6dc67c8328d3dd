"""One moment of the online learner, beside the batch solution."""

import numpy as np

from sllc_core.figures import style
from sllc_core.figures.curves import GREEN, curve, log_axis, with_legend
from sllc_core.figures.figure import Figure
from sllc_core.figures.stage.pictures import Picture, boundary, marked_rows, matrix_picture, plane_picture
from sllc_core.figures.stage.scene import plane_of
from sllc_core.figures.stage.subset import heaviest_coordinates
from sllc_core.studies.theory.problem import Problem
from sllc_core.studies.theory.stream import Frame, Stream


def boundaries(problem: Problem, stream: Stream, frame: Frame) -> Picture:
    plane = plane_of(problem.run)
    lines = [
        boundary(plane.probes @ problem.image, "batch"),
        boundary(plane.probes @ frame.image, "online", stroke=GREEN, width=3.5),
    ]
    arrived = marked_rows(problem.run.data, filled=stream.order[: frame.seen])
    title = f"After {frame.seen:,} rows"
    return plane_picture(title, problem.run, arrived, "Filled rows have arrived.", boundaries=lines)


def matrices(problem: Problem, frame: Frame) -> list[Picture]:
    batch, names = problem.learner.matrix_, problem.run.data.coordinate_names
    rows = heaviest_coordinates(batch, 12)  # in the whole of a wide A, the few large entries are specks
    return [
        matrix_picture("Online A", frame.matrix, names, rows),
        matrix_picture("Batch A", batch, names, rows),
    ]


def progress(stream: Stream, frame: Frame) -> list[Figure]:
    """Accuracy and distance up to `frame`, on axes that hold the whole stream."""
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

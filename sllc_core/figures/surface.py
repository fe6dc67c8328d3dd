"""Data of at most two features, under a method's decision surface or the contour lines of any score."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from sllc_core.arrays import Indices, Matrix, Vector
from sllc_core.estimators.one_against_rest import class_scores
from sllc_core.figures import style
from sllc_core.figures.figure import Figure, Spec
from sllc_core.figures.points import Marks, drawn_rows, marks, threshold_of
from sllc_core.run.fit import Outcome, Run
from sllc_core.run.plane import Plane, fit_plane

_NONE = np.empty(0, dtype=np.intp)


def decision_surface(
    run: Run, outcome: Outcome, problem: int = 0, *, square: tuple[float, float] | None = None
) -> Figure:
    """`problem` picks whose reasonable points are marked. `square` fixes the range of both axes."""
    backdrop = Backdrop.of(run, square)
    plane = backdrop.plane
    shown = marks(run.data, outcome, run.similarities[problem].reasonable_indices_)
    scores = class_scores(outcome.classifiers, plane.probes).T.reshape(-1, len(plane.y), len(plane.x))
    scores = scores - threshold_of(run, outcome)
    regions = _two_class_regions(scores[0]) if len(scores) == 1 else _many_class_regions(scores)
    traces = [backdrop.grid | region for region in regions] + backdrop.points(shown)
    xaxis, yaxis = backdrop.axes()
    layout = style.layout(xaxis, yaxis | {"showticklabels": bool(plane.axis_names[1])})
    return Figure(f"{outcome.name}: decision surface", traces, layout, key=shown.key())


def _two_class_regions(scores: Matrix) -> list[Spec]:
    """Each side in its class's colour, and the boundary at 0."""
    sides = [style.faded(style.class_colour(position), 0.16) for position in (0, 1)]
    if not scores.any():
        return [_region(scores + 1, sides[0])]
    return [_region(-scores, sides[0]), _region(scores, sides[1], width=2)]


def _many_class_regions(scores: Matrix) -> list[Spec]:
    """Each class's region is where its score leads all the others."""
    second, first = np.sort(scores, axis=0)[-2:]
    return [
        _region(
            own - np.where(own == first, second, first), style.faded(style.class_colour(position), 0.16), 1
        )
        for position, own in enumerate(scores)
        if (own > second).any()
    ]


def _region(lead: Matrix, colour: str, width: float = 0) -> Spec:
    """Filled where `lead` is above 0: Plotly shades the side that breaks a constraint."""
    return {
        "z": lead,
        "contours": {"type": "constraint", "operation": "<", "value": 0},
        "fillcolor": colour,
        "line": {"color": style.INK, "width": width},
    }


@dataclass(frozen=True, eq=False)
class Backdrop:
    """Scores are given for `plane.probes`, which are embedded points."""

    run: Run
    plane: Plane

    @classmethod
    def of(cls, run: Run, square: tuple[float, float] | None = None) -> "Backdrop":
        fit = partial(fit_plane, run.data, drawn_rows(run.data), square)
        return cls(run, run.stages.get(("plane", square), fit))

    @property
    def grid(self) -> Spec:
        """A contour trace, but for its heights and its look."""
        quiet = {"hoverinfo": "skip", "showscale": False, "showlegend": False}
        return {"type": "contour", "x": self.plane.x, "y": self.plane.y, **quiet}

    def points(self, shown: Marks) -> list[Spec]:
        data = self.run.data
        rows = (data.split.train[shown.landmarks], data.split.test[shown.errors])
        return shown.traces(self.plane.places, *(self.plane.place(data, each) for each in rows))

    def axes(self) -> list[Spec]:
        return [
            style.axis(name, range=[float(nodes[0]), float(nodes[-1])], showgrid=False)
            for name, nodes in zip(self.plane.axis_names, (self.plane.x, self.plane.y), strict=True)
        ]

    def boundary(self, name: str, scores: Vector, line: Spec) -> Spec:
        """Where the scores cross 0."""
        levels = {"start": 0, "end": 0, "size": 1, "coloring": "none"}
        return self._contour(scores) | {
            "name": name,
            "contours": levels,
            "line": line,
            "showlegend": bool(name),
        }

    def shading(self, scores: Vector, colour: str) -> Spec:
        """Deeper where the scores are higher."""
        scale = [[0, style.faded(style.MUTED, 0)], [1, style.faded(style.MUTED, 0.2)]]
        lines = {"color": style.faded(colour, 0.8), "width": 1}
        return self._contour(scores) | {"colorscale": scale, "ncontours": 16, "line": lines}

    def figure(
        self,
        title: str,
        lines: list[Spec],
        caption: str,
        *,
        filled: Indices | None = None,
        star: Indices = _NONE,
    ) -> Figure:
        """`filled` and `star` are positions among the training rows. By default every row is filled."""
        data = self.run.data
        drawn = drawn_rows(data)
        points = self.points(Marks(data, drawn, drawn if filled is None else filled, star, _NONE))
        named = any(line["showlegend"] for line in lines)
        xaxis, yaxis = self.axes()
        layout = style.layout(xaxis, yaxis, {"t": 30} if named else None, showlegend=named)
        if len(drawn) < len(data.split.train):
            caption += f" {len(drawn):,} of {len(data.split.train):,} rows are drawn."
        unnamed = {"showlegend": False, "hovertemplate": "row %{customdata}<extra></extra>"}
        return Figure(title, [*lines, *(each | unnamed for each in points)], layout, caption)

    def _contour(self, scores: Vector) -> Spec:
        plane = self.plane
        heights = scores.reshape(len(plane.y), len(plane.x)) / (np.abs(scores).max() or 1.0)
        return self.grid | {"z": heights}

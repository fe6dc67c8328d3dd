"""Pictures of rows and matrices that follow no slider. The stage's `picture.js` draws them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sllc_core.arrays import Indices, Matrix, Vector
from sllc_core.datasets.sketch import SIDE
from sllc_core.estimators.one_against_rest import class_scores
from sllc_core.figures.figure import Spec, packed_json
from sllc_core.figures.stage.scene import plane_of, plane_spec, row_set
from sllc_core.figures.stage.subset import drawn_rows, drawn_test_rows
from sllc_core.figures.stage.words import row_words
from sllc_core.run.embedded import Embedded
from sllc_core.run.fit import Outcome, Run
from sllc_core.run.similarity_map import principal_view
from sllc_core.similarity import FactoredMatrix

_NONE = np.empty(0, dtype=np.intp)
_SQUARE = (-0.02 * SIDE, 1.02 * SIDE)
"""A little wider than a drawing's points can be, so that none is cut in half."""


@dataclass(frozen=True, eq=False)
class Picture:
    """A still picture, whose text is all plain. `spec` is a `PictureSpec` of `scripts/types.d.ts`."""

    title: str
    spec: Spec
    caption: str = ""

    @cached_property
    def json(self) -> str:
        return packed_json(self.spec)


def marked_rows(
    data: Embedded, stars: Indices = _NONE, filled: Indices | None = None, answers: Indices | None = None
) -> Spec:
    """Describe a `RowsPicture`. `stars` and `filled`, by default all, are positions among the training rows.

    With `answers` for the test rows, it holds those rows too, and marks the errors.
    """
    split, dataset, sample = data.split, data.dataset, drawn_rows(data)
    train, test = np.union1d(sample, stars), _NONE if answers is None else drawn_test_rows(data)
    ids = np.r_[split.train[train], split.test[test]]
    is_test, is_drawn = np.isin(ids, split.test), ~np.isin(ids, split.train[np.setdiff1d(train, sample)])
    wrong = _NONE if answers is None else np.flatnonzero(answers[test] != data.test_labels[test])
    scene = row_set(dataset.classes, dataset.source_rows[ids], dataset.labels[ids], is_test, is_drawn)
    sampled = (
        f"{is_drawn.sum():,} of {len(split.train) + len(split.test) * bool(len(test)):,} rows are drawn."
    )
    return {
        "scene": scene | {"words": row_words(data.scored_rows)},
        "ids": ids,
        "hollow": (~np.isin(ids, split.train[train if filled is None else filled])).astype(int),
        "marks": {"errors": len(train) + wrong, "landmarks": np.searchsorted(train, stars)},
        "sampled": sampled * (len(sample) < len(split.train) or 0 < len(test) < len(split.test)),
    }


def message(title: str, text: str) -> Picture:
    """An empty frame, in place of a picture that is missing."""
    return Picture(title, {"kind": "message", "text": text})


def matrix_picture(name: str, matrix: FactoredMatrix, names: Sequence[str], shown: Indices) -> Picture:
    """A at the coordinates `shown`."""
    axes, entries = [{"name": names[index]} for index in shown], matrix.block(shown, shown).ravel()
    return Picture(
        f"{name}: rank {matrix.rank():,}, norm {matrix.norm():.3g}",
        {"kind": "matrix", "axes": axes, "entries": entries},
        f"The {len(shown)} heaviest of {matrix.size:,} rows and columns." * (len(shown) < matrix.size),
    )


def map_picture(title: str, data: Embedded, outcome: Outcome, reasonable: Indices) -> Picture:
    """A method's similarity map, by its principal components."""
    view = principal_view(outcome.classifiers, data.train, data.train_labels, reasonable)
    assert view.explained is not None
    rows = marked_rows(data, outcome.landmarks, reasonable, outcome.predictions)
    held = np.argsort(np.r_[data.split.train, data.split.test])[rows["ids"]]
    scores = np.vstack([class_scores(outcome.classifiers, side) for side in (data.train, data.test)])
    places = {
        "places": [*np.vstack([view(data.train), view(data.test)])[held].T],
        "names": [f"direction {axis} ({share:.0%})" for axis, share in enumerate(view.explained, 1)],
        "isLine": view.is_line,
        "isRankOne": view.weights.shape[0] == 1,
    }
    spec = {"kind": "map", "map": places, "scores": [*each_class(scores[held] - outcome.threshold)]}
    return Picture(title, rows | spec | {"key": ["landmark", "error"]}, rows["sampled"])


def each_class(scores: Matrix) -> Matrix:
    """A line of scores for each class. With two classes, the first scores 0."""
    return (np.pad(scores, ((0, 0), (1, 0))) if scores.shape[1] == 1 else scores).T


def boundary(scores: Vector, name: str = "", **line: object) -> Spec:
    """The line where scores at the plane's nodes cross 0. `line` is a `Paint`, in ink by default."""
    return {"name": name, "scores": scores, "line": {"width": 2} | line}


def plane_picture(title: str, run: Run, rows: Spec, caption: str = "", **layers: object) -> Picture:
    """Describe rows of at most two features, over the `layers` that a `PlanePicture` may have."""
    spec = rows | {"kind": "plane", "plane": plane_spec(run.data, plane_of(run), rows["ids"])} | layers
    return Picture(title, spec, f"{caption} {rows['sampled']}".strip())

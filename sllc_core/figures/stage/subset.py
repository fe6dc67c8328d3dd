"""The rows and coordinates that the browser is given, and so can draw and take dot products with."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from sllc_core.arrays import Indices, Matrix, Rows, dense, squared_norms
from sllc_core.datasets.edits import edited_rows
from sllc_core.figures.stage.view import View, first_anchors, nearest_rows
from sllc_core.run.embedded import Embedded
from sllc_core.run.fit import Outcome, Run
from sllc_core.run.slider_path import has_path, held_fixed, reasonable_sets
from sllc_core.similarity import FactoredMatrix

_MOST_DRAWN = 2000
"""More training rows than this are sampled."""
_SAMPLE = 1200
_TEST_ROWS = 1000
_MOST_WHOLE = 320
"""Embedded rows with more coordinates than this are wide: fewer are drawn, in a basis of their own."""
_WIDE_ROWS = (300, 150)
"""Training and test."""
_WIDE_COORDINATES = 60
_MOST_LANDMARKS = 150
_CELL_EXAMPLES, _MOST_OF_A_CELL = 3, 300


@dataclass(frozen=True, eq=False)
class Subset:
    """The part of a run's rows and coordinates that the stage holds."""

    run: Run
    sample: Indices
    """The rows that are always drawn, as positions in the dataset."""
    rows: Indices
    """Those, and the rows that a user can reach otherwise: landmarks, anchors and rare errors. Sorted."""
    coordinates: Indices
    """Those of A that can be shown."""
    is_coarse: bool = False
    """Whether the plane has few nodes, since the scene will soon be replaced."""

    @cached_property
    def key(self) -> str:
        """Tells scenes apart, in the caches of the server and of the browser."""
        run, held = self.run, (self.rows.tobytes(), self.coordinates.tobytes())
        return digest((model_key(run), run.fitted.threshold, run.has_cosine, self.is_coarse, *held))

    @cached_property
    def is_test(self) -> np.ndarray:
        return np.isin(self.rows, self.run.data.split.test)

    @cached_property
    def train_positions(self) -> Indices:
        """Where the subset's training rows stand among all the training rows."""
        return np.searchsorted(self.run.data.split.train, self.rows[~self.is_test])

    @cached_property
    def embedded(self) -> Rows:
        data = self.run.data
        parts = [
            data.train[self.train_positions],
            data.test[_among(data.split.test, self.rows[self.is_test])],
        ]
        stacked = sparse.vstack(parts, format="csr") if sparse.issparse(data.train) else np.vstack(parts)
        return stacked[np.argsort(np.argsort(self.is_test, kind="stable"))]

    def places(self, train_positions: Indices) -> Indices:
        """Where some training rows stand in the subset, or −1."""
        return _among(self.rows, self.run.data.split.train[train_positions])

    def project(self, vectors: Rows) -> Matrix:
        """Shorten vectors for the browser, keeping their dot products with the subset's rows."""
        shown = dense(vectors[:, self.coordinates])
        if len(self.coordinates) == vectors.shape[1]:
            return shown
        rest, whitening = self.run.stages.get(("stage basis", self.key), self._basis_of_the_rest)
        return np.hstack([shown, dense(vectors @ rest.T) @ whitening])

    def _basis_of_the_rest(self) -> tuple[Rows, Matrix]:
        """restᵀ @ whitening is an orthonormal basis of what the rows hold in the coordinates not shown."""
        hidden = np.ones(self.embedded.shape[1])
        hidden[self.coordinates] = 0
        rest = self.embedded @ sparse.diags_array(hidden)
        values, vectors = np.linalg.eigh(dense(rest @ rest.T))
        kept = values > 1e-10
        return rest, vectors[:, kept] / np.sqrt(values[kept])


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def model_key(run: Run) -> str:
    """Identify the run's model, wherever the sliders and the threshold stand."""
    return digest((run.stages.key, *held_fixed(run)))


def is_plane(run: Run) -> bool:
    return run.data.preparation.n_filled <= 2


def subset_of(run: Run, view: View) -> Subset:
    """Choose the rows and coordinates that the stage gets for this view."""
    data = run.data
    coordinates = np.arange(data.train.shape[1])
    sample = run.stages.get("stage sample", lambda: _sample(run))
    if _is_wide(run):
        count = max(_WIDE_COORDINATES // len(run.similarities), 12)
        coordinates = np.unique([heaviest_coordinates(each.matrix_, count) for each in run.similarities])
    if len(sample) == len(run.dataset):
        return Subset(run, sample, sample, coordinates)
    landmarks = [_heaviest_landmarks(outcome) for outcome in run.ready_outcomes]
    landmarks += [each.landmarks for each in reasonable_sets(run)] if has_path(run) else []
    reachable = [
        data.split.train[np.concatenate(landmarks)],
        first_anchors(run),
        nearest_rows(run, view.anchors or ()),
        *(_missed_answers(run, outcome, sample, view.cell) for outcome in run.ready_outcomes),
    ]
    return Subset(run, sample, np.unique(np.concatenate([sample, *reachable])), coordinates)


def drawn_rows(data: Embedded) -> Indices:
    """Positions among the training rows: all of them, or a fixed sample."""
    return _positions(len(data.split.train), _MOST_DRAWN, _SAMPLE)


def drawn_test_rows(data: Embedded) -> Indices:
    return _positions(len(data.split.test), _TEST_ROWS, _TEST_ROWS)


def _positions(count: int, most: int, size: int) -> Indices:
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, size, replace=False))


def heaviest_coordinates(matrix: FactoredMatrix, count: int) -> Indices:
    """Pick in turn the coordinates with the longest rows and columns of A, or of A − I. Sorted."""
    sides = (matrix.left, matrix.right @ np.linalg.qr(matrix.left).R.T)
    in_turn = np.column_stack([np.argsort(-squared_norms(side), kind="stable")[:count] for side in sides])
    return np.sort(list(dict.fromkeys(in_turn.ravel()))[:count])


def _is_wide(run: Run) -> bool:
    return run.data.train.shape[1] > _MOST_WHOLE and not is_plane(run)


def _sample(run: Run) -> Indices:
    split = run.data.split
    sides = (split.train[drawn_rows(run.data)], split.test[drawn_test_rows(run.data)])
    if not _is_wide(run):
        edited = np.isin(run.dataset.source_rows[split.train], edited_rows(run.settings.edits))
        return np.union1d(np.union1d(*sides), split.train[edited])
    shuffled = map(np.random.default_rng(0).permutation, sides)
    return np.union1d(*(rows[:most] for rows, most in zip(shuffled, _WIDE_ROWS, strict=True)))


def _heaviest_landmarks(outcome: Outcome) -> Indices:
    weights = sum(np.abs(each.alpha_[outcome.landmarks]) for each in outcome.classifiers)
    return outcome.landmarks[np.argsort(np.negative(weights), kind="stable")[:_MOST_LANDMARKS]]


def _missed_answers(run: Run, outcome: Outcome, sample: Indices, wanted: str) -> Indices:
    """The `wanted` cell's test rows, and a few for each cell of the confusion matrix that has none."""
    test = run.data.split.test
    cells = run.data.test_labels * len(outcome.confusion) + outcome.predictions
    drawn = _among(test, sample)
    missed = np.setdiff1d(np.flatnonzero(outcome.confusion), cells[drawn[drawn >= 0]])[:_MOST_LANDMARKS]
    names = [f"{outcome.name} {truth} {answer}" for truth, answer in np.ndindex(outcome.confusion.shape)]
    asked = test[cells == names.index(wanted)][:_MOST_OF_A_CELL] if wanted in names else test[:0]
    return np.concatenate([asked, *(test[cells == cell][:_CELL_EXAMPLES] for cell in missed)])


def _among(rising: Indices, wanted: Indices) -> Indices:
    """The position of each wanted value in a sorted array, or −1."""
    positions = np.searchsorted(rising, wanted).clip(max=len(rising) - 1)
    return np.where(rising[positions] == wanted, positions, -1)

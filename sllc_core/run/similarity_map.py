"""The similarity map, φ(x) = (K(x, r) for each reasonable point r), seen in two dimensions.

φ is never formed: with K = F Lᵀ, every linear view of it is F times a small matrix.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, eigsh
from scipy.special import softmax

from sllc_core.arrays import Indices, Matrix, Rows, Vector, dense, squared_norms
from sllc_core.errors import SettingsError
from sllc_core.estimators.sparse_classifier import SparseSimilarityClassifier
from sllc_core.run.embedded import Embedded
from sllc_core.run.fit import Outcome, Run

_MAX_DENSE_RANK = 600
_MAX_ROWS, _MAX_WIDE_ROWS = 5000, 1500
_FLAT = 1e-10
"""A component with less than this share of the variance is rounding noise, not a dimension."""


@dataclass(frozen=True)
class MapView:
    """Two linear coordinates of the map. Call it on embedded rows."""

    classifiers: Sequence[SparseSimilarityClassifier]
    weights: Matrix
    shift: Vector
    explained: Vector | None
    """Each axis's share of the map's variance; None when the axes are not principal components."""
    is_line: bool

    def __call__(self, points: Rows) -> Matrix:
        return _queries(self.classifiers, points) @ self.weights - self.shift


def map_view(run: Run, outcome: Outcome, problem: int = 0, anchors: tuple[int, int] | None = None) -> MapView:
    """Principal components, or with `anchors` the similarity to the two rows with those source numbers."""
    data = run.data
    if anchors is None:
        reasonable = run.similarities[problem].reasonable_indices_
        return principal_view(outcome.classifiers, data.train, data.train_labels, reasonable)
    rows = np.array([_row_numbered(data, number) for number in anchors])
    return anchored_view(outcome.classifiers[problem], data.steps(data.prepared(rows)), data.train)


def _row_numbered(data: Embedded, number: int) -> int:
    matches = np.flatnonzero(data.dataset.source_rows == number)
    if not len(matches):
        raise SettingsError(f"Row {number} is not among the rows in use. Pick another.")
    return int(matches[0])


def principal_view(
    classifiers: Sequence[SparseSimilarityClassifier], train: Rows, labels: Indices, reasonable: Indices
) -> MapView:
    """The two principal components of the training rows' map. A line gets a second coordinate of zeros.

    With a similarity for each class, the map is theirs side by side. Large data uses evenly spaced rows.
    """
    classifiers = _distinct(classifiers)
    most = _MAX_WIDE_ROWS if train.shape[1] > _MAX_DENSE_RANK else _MAX_ROWS
    rows, references = _spaced(len(labels), most), train[reasonable[_spaced(len(reasonable), most)]]
    queries, labels = _queries(classifiers, train[rows]), labels[rows]
    blocks = [
        each.similarity_.landmark_factor(references) / np.sqrt(references.shape[0]) for each in classifiers
    ]
    mean = np.asarray(queries.mean(axis=0)).ravel()
    small = queries.shape[1] <= _MAX_DENSE_RANK
    weights, variances, total = (_components if small else _wide_components)(queries, mean, blocks)
    real = variances > max(_FLAT * total, 1e-24)
    weights = weights * real
    # A component's sign is arbitrary. Tying it to the labels stops the picture from flipping as β moves.
    weights *= np.where((labels - labels.mean()) @ (queries @ weights) < 0, -1.0, 1.0)
    return MapView(classifiers, weights, mean @ weights, variances * real / (total or 1.0), not real[1])


def anchored_view(classifier: SparseSimilarityClassifier, anchors: Rows, train: Rows) -> MapView:
    """The similarity to each of two embedded points."""
    weights = dense(classifier.similarity_.landmark_factor(anchors)).T
    rank_one = classifier.similarity_.query_factor(train[:1]).shape[1] == 1
    return MapView([classifier], weights, np.zeros(2), None, rank_one)


def corner_places(scores: Matrix, typical: Indices) -> Matrix:
    """Place rows among the classes' corners by the softmax of their scores, as the stage's `cornerMap` does.

    The middle one of the `typical` rows gives its best class about two thirds of the weight.
    """
    count = scores.shape[1]
    gaps = np.sort(np.diff(np.sort(scores[typical])[:, -2:]).ravel())
    sharpness = np.log(1.5 * count) / (gaps[len(gaps) // 2] or 1.0)
    angles = 2 * np.pi * np.arange(count) / count
    return softmax(sharpness * scores, axis=1) @ np.column_stack([np.sin(angles), np.cos(angles)])


def _distinct(classifiers: Sequence[SparseSimilarityClassifier]) -> list[SparseSimilarityClassifier]:
    """One classifier for each similarity: cosine's classes all share one."""
    learners = (getattr(each.similarity_, "estimator", each.similarity_) for each in classifiers)
    return list(dict(zip(map(id, learners), classifiers, strict=True)).values())


def _spaced(count: int, most: int) -> Indices:
    return np.linspace(0, count - 1, min(count, most)).astype(np.intp)


def _queries(classifiers: Sequence[SparseSimilarityClassifier], points: Rows) -> Rows:
    blocks = [each.similarity_.query_factor(points) / each.scale_ for each in classifiers]
    return sparse.hstack(blocks, format="csr") if sparse.issparse(blocks[0]) else np.hstack(blocks)


def _components(queries: Rows, mean: Vector, blocks: list[Rows]) -> tuple[Matrix, Vector, float]:
    """Find the principal axes as weights on F, with their variances and the total, through F (LᵀL)^½."""
    values, vectors = np.linalg.eigh(linalg.block_diag(*(dense(block.T @ block) for block in blocks)))
    root = vectors * np.sqrt(np.maximum(values, 0))
    covariance = dense(queries.T @ queries) / queries.shape[0] - np.outer(mean, mean)
    variances, axes = np.linalg.eigh(root.T @ covariance @ root)
    weights, leading = np.zeros((len(root), 2)), np.zeros(2)
    count = min(len(root), 2)
    weights[:, :count], leading[:count] = root @ axes[:, ::-1][:, :count], variances[::-1][:count]
    return weights, leading, float(variances.sum())


def _wide_components(queries: Rows, mean: Vector, blocks: list[Rows]) -> tuple[Matrix, Vector, float]:
    """Find the principal axes from the sampled rows' map itself, for factors with too many columns."""
    references = sparse.block_diag(blocks, format="csr")
    centred = dense(queries @ references.T) - references @ mean
    total = float(squared_norms(centred).mean())
    size = centred.shape[1]
    if size < 4 or total == 0:
        variances, axes = np.linalg.eigh(np.pad(centred.T @ centred, (0, 1)))
    else:
        gram = LinearOperator((size, size), lambda vector: centred.T @ (centred @ vector), dtype=float)
        variances, axes = eigsh(gram, k=2, v0=np.linspace(1, 2, size))
    return references.T @ axes[:size, :-3:-1], variances[:-3:-1] / len(centred), total

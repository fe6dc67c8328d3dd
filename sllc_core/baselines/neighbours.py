"""k-NN by largest similarity, over any fitted similarity, in bounded memory."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from sllc_core.arrays import Indices, Matrix, Rows, dense, row_norms, squared_norms, unit_rows
from sllc_core.baselines.mahalanobis import MahalanobisSimilarity
from sllc_core.estimators.checks import check_count
from sllc_core.similarity import Similarity

BLOCK_CELLS = 2_000_000
"""The most similarities held at once."""
TREE_ROWS, TREE_WIDTH = 2_000, 48
"""A k-d tree repays its cost from this many stored rows, and up to this many columns."""


@dataclass(frozen=True)
class Neighbours:
    """For each query, the most similar stored rows, the most similar first."""

    indices: Indices
    similarities: Matrix

    def without_self(self) -> "Neighbours":
        """Drop each row's match with itself, or else its last one, when the queries are the stored rows."""
        own = self.indices == np.arange(len(self.indices))[:, None]
        own[~own.any(axis=1), -1] = True
        shape = (len(own), own.shape[1] - 1)
        return Neighbours(self.indices[~own].reshape(shape), self.similarities[~own].reshape(shape))

    def votes(self, codes: Indices, n_classes: int) -> Matrix:
        """Each class's number of neighbours, plus less than one vote that gives a tie to the most similar."""
        queries, count = self.indices.shape
        votes, bonus = np.zeros((queries, n_classes)), np.zeros((queries, n_classes))
        every = np.arange(queries)
        for place in reversed(range(count)):
            voted = codes[self.indices[:, place]]
            votes[every, voted] += 1
            bonus[every, voted] = 0.5 + np.arctan(self.similarities[:, place]) / 4
        return votes + bonus


def most_similar(similarity: Similarity, queries: Rows, stored: Rows, count: int = 3) -> Neighbours:
    """The `count` rows z of `stored` with the largest K(x, z), for each query x. The search is exact."""
    check_count("The number of neighbours", count)
    count = min(count, stored.shape[0])
    left, right = similarity.query_factor(queries), similarity.landmark_factor(stored)
    if right.shape[1] == 1:
        return _rank_one_neighbours(dense(left), dense(right), count)
    if sparse.issparse(right) or len(right) < TREE_ROWS or right.shape[1] > TREE_WIDTH:
        return _in_blocks(left, right, count)
    if isinstance(similarity, MahalanobisSimilarity):
        indices = _nearest(similarity.scaled_points(queries), similarity.scaled_points(stored), count)
    else:
        indices = _nearest(*_lift_to_sphere(dense(left), right), count)
    scores = [np.einsum("ij,ij->i", dense(left), right[column]) for column in indices.T]
    return Neighbours(indices, np.column_stack(scores))


def _rank_one_neighbours(left: Matrix, right: Matrix, count: int) -> Neighbours:
    """Find neighbours under rank one, where a query's sign decides which end of the line they are at."""
    values = right[:, 0]
    highest, lowest = (np.argsort(sign * values, kind="stable")[:count] for sign in (-1, 1))
    indices = np.where(left >= 0, highest, lowest)
    return Neighbours(indices, left * values[indices])


def _in_blocks(left: Rows, right: Rows, count: int) -> Neighbours:
    indices = np.empty((left.shape[0], count), dtype=np.intp)
    similarities = np.empty(indices.shape)
    transposed = sparse.csr_array(right.T) if sparse.issparse(right) else right.T
    step = max(1, BLOCK_CELLS // right.shape[0])
    for start in range(0, left.shape[0], step):
        block = slice(start, start + step)
        scores = dense(left[block] @ transposed)
        every = np.arange(len(scores))
        for place in range(count):
            best = scores.argmax(axis=1)
            indices[block, place], similarities[block, place] = best, scores[every, best]
            scores[every, best] = -np.inf
    return Neighbours(indices, similarities)


def _lift_to_sphere(left: Matrix, right: Matrix) -> tuple[Matrix, Matrix]:
    """Add a coordinate that gives all stored rows one length, so the largest product is the nearest row."""
    radius = row_norms(right).max()
    lift = np.sqrt(np.maximum(radius**2 - squared_norms(right), 0.0))
    return np.column_stack([radius * unit_rows(left), np.zeros(len(left))]), np.column_stack([right, lift])


def _nearest(queries: Matrix, stored: Matrix, count: int) -> Indices:
    """Find the nearest rows with a k-d tree on the principal axes, along which its cuts separate the most."""
    centred = stored - stored.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, ::-1]
    tree = KDTree(stored @ axes, leafsize=32, balanced_tree=False)
    return tree.query(queries @ axes, k=list(range(1, count + 1)))[1]

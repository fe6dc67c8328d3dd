import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier

from sllc_core import ITML, SLLC
from sllc_core.baselines import neighbours
from sllc_core.baselines.neighbours import Neighbours, most_similar
from sllc_core.estimators.sparse_classifier import CosineSimilarity

RNG = np.random.default_rng(0)
STORED, QUERIES = RNG.normal(size=(150, 5)) / 4, np.r_[RNG.normal(size=(40, 5)), np.zeros((1, 5))]
LABELS = (STORED[:, 0] + RNG.normal(0, 0.1, 150) > 0).astype(int)


@pytest.mark.parametrize("tree_rows", [1, 10**9], ids=["tree", "blocks"])
@pytest.mark.parametrize(
    "similarity", [CosineSimilarity(), SLLC(), SLLC(regularizer="symmetric"), ITML(random_state=0)], ids=repr
)
def test_every_search_finds_the_largest_similarities(similarity, tree_rows, monkeypatch):
    monkeypatch.setattr(neighbours, "TREE_ROWS", tree_rows)
    monkeypatch.setattr(neighbours, "BLOCK_CELLS", 1000)
    K = similarity.fit(STORED, LABELS).similarity(QUERIES, STORED)
    found = most_similar(similarity, QUERIES, STORED, 4)
    np.testing.assert_allclose(found.similarities, -np.sort(-K)[:, :4], atol=1e-12)
    np.testing.assert_allclose(np.take_along_axis(K, found.indices, 1), found.similarities, atol=1e-12)


def test_sparse_rows_vote_as_in_scikit_learn():
    stored, queries = sparse.csr_array(STORED), sparse.csr_array(QUERIES[:-1])
    votes = most_similar(CosineSimilarity().fit(stored), queries, stored).votes(LABELS, 2)
    expected = KNeighborsClassifier(3, metric="cosine").fit(STORED, LABELS).predict(QUERIES[:-1])
    np.testing.assert_array_equal(votes.argmax(axis=1), expected)


def test_fewer_stored_rows_than_neighbours():
    assert most_similar(CosineSimilarity().fit(STORED), QUERIES, STORED[:2], 3).indices.shape == (41, 2)


def test_a_majority_wins_and_a_tie_goes_to_the_most_similar():
    found = Neighbours(np.array([[2, 0, 1], [2, 0, 3]]), np.array([[1e9, 0.0, -1e9]] * 2))
    assert found.votes(np.array([0, 1, 2, 0]), 3).argmax(axis=1).tolist() == [2, 0]


def test_a_row_is_not_its_own_neighbour():
    found = Neighbours(np.array([[0, 2], [2, 1], [0, 1]]), np.zeros((3, 2)))
    assert found.without_self().indices.tolist() == [[2], [2], [0]]

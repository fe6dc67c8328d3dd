"""Which rows are copies of one another, and so must stay on one side of a split or a fold.

Equal rows are copies when their values are too rare to have met by chance. In a table of a few categories,
equal rows are different cases, and a fair test has them on both sides.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special

from sllc_core.arrays import CHUNK_CELLS, Indices, Labels, Rows

RARE = 0.1
"""A row is rare if independent columns would repeat it fewer times than this."""
CHANCE = 0.001
"""Repeats of rare rows are copies if chance would give so many less often than this."""


def first_copies(X: Rows, labels: Labels) -> Indices:
    """Find the position of each row's first copy, which may be itself.

    Zeros are not counted as values, so that a category counts once, however many columns encode it.
    """
    own = np.arange(len(labels))
    _, first, group, sizes = np.unique(row_keys(X), True, True, True)
    if len(first) == len(labels):
        return own
    expected = _expected_repeats(sparse.csr_array(X[first]), sizes)
    rare = expected < RARE
    repeats = (sizes[rare] - 1).sum()
    if not repeats or special.pdtrc(repeats - 1, expected[rare].sum() / 2) > CHANCE:
        return own
    copies = np.where(rare[group], first[group], own)
    for label in np.unique(labels):  # a class of one row and its copies is still needed on both sides
        if np.count_nonzero((members := labels == label) & (copies == own)) < 2:
            freed = np.isin(copies, copies[members])
            copies[freed] = own[freed]
    return copies


def row_keys(X: Rows) -> NDArray[np.uint64]:
    """A hash of each row, the same for its dense and its sparse form."""
    salts = _salts(X.shape[1])
    if sparse.issparse(X):
        return sparse.csr_array((_hashes(X.data), X.indices, X.indptr), X.shape) @ salts
    step = CHUNK_CELLS // X.shape[1] + 1
    return np.concatenate([_hashes(X[at : at + step]) @ salts for at in range(0, len(X), step)])


def distinct_rows(keys: NDArray[np.uint64], positions: Indices) -> Indices:
    """Keep the first of each set of equal rows among `positions`, given every row's key."""
    return np.sort(positions[np.unique(keys[positions], return_index=True)[1]])


def _expected_repeats(distinct: Rows, sizes: Indices) -> NDArray[np.float64]:
    """How many other rows would equal each distinct row, if the columns were independent."""
    others = sizes.sum() - 1
    cells = pd.factorize(_hashes(distinct.data) * _salts(distinct.shape[1])[distinct.indices])[0]
    counts = np.bincount(cells, np.repeat(sizes, np.diff(distinct.indptr)))
    logs = np.log(np.maximum(counts - 1, 1e-9) / others)[cells]
    return others * np.exp(
        sparse.csr_array((logs, distinct.indices, distinct.indptr), distinct.shape).sum(axis=1)
    )


def _hashes(values: NDArray[np.float64]) -> NDArray[np.uint64]:
    return pd.util.hash_array(values.ravel()).reshape(values.shape) * (values != 0)


def _salts(width: int) -> NDArray[np.uint64]:
    return pd.util.hash_array(np.arange(1, width + 1)) | np.uint64(1)

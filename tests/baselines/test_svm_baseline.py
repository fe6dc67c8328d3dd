import numpy as np
from scipy import sparse

from sllc_core.baselines.svm import fit_svm


def test_sparse_rows_with_unsorted_indices_are_left_as_they_were():
    rows = sparse.csr_array(([1.0, 2, 3, 4], [1, 0, 1, 0], [0, 2, 4]))
    fit_svm(rows, np.array([0, 1]), 1.0, 1.0, None, 0).predict(rows)
    assert rows.toarray().tolist() == [[2, 1], [4, 3]]

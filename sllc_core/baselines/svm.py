"""The linear and the RBF SVM, as a practitioner would fit them: on scaled features, with no kernel PCA."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.svm import SVC, LinearSVC

from sllc_core.arrays import Labels, Rows

PREDICTED_AT_ONCE = 5_000


def fit_svm(
    rows: Rows, labels: Labels, cost: float, sigma: float | None, class_weight: str | None, seed: int
) -> Any:
    """With a Gaussian kernel of width `sigma`, or linear if that is None."""
    shared = {"C": cost, "class_weight": class_weight, "random_state": seed}
    model = LinearSVC(dual=False, **shared) if sigma is None else SVC(gamma=0.5 / sigma**2, **shared)
    return model.fit(_for_libsvm(rows), labels)


def svm_predictions(model: Any, rows: Rows, checkpoint: Callable[[], None]) -> Labels:
    """In blocks, so that `checkpoint` can stop a long prediction."""
    parts = []
    for start in range(0, rows.shape[0], PREDICTED_AT_ONCE):
        checkpoint()
        parts.append(model.predict(_for_libsvm(rows[start : start + PREDICTED_AT_ONCE])))
    return np.concatenate(parts)


def _for_libsvm(rows: Rows) -> Rows:
    """LIBSVM and LIBLINEAR take only 32-bit indices."""
    if not sparse.issparse(rows):
        return rows
    return sparse.csr_array(
        (rows.data, rows.indices.astype(np.int32), rows.indptr.astype(np.int32)), rows.shape
    )

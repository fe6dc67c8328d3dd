"""The linear and the RBF SVM, as a practitioner would fit them: on scaled features, with no kernel PCA."""

import numpy as np
from scipy import sparse
from sklearn.svm import SVC, LinearSVC

from sllc_core.arrays import Labels, Rows
from sllc_core.baselines.rival import Rival
from sllc_core.estimators.cost import comparing_cost


def fit_svm(
    rows: Rows, labels: Labels, cost: float, sigma: float | None, class_weight: str | None, seed: int
) -> Rival:
    """Fit an SVM with a Gaussian kernel of width `sigma`, or a linear one if that is None."""
    shared = {"C": cost, "class_weight": class_weight, "random_state": seed}
    if sigma is None:
        model = LinearSVC(dual=False, **shared).fit(_for_libsvm(rows), labels)
        return Rival(model, _for_libsvm, len(model.coef_), model.coef_.size)
    model = SVC(gamma=0.5 / sigma**2, **shared).fit(_for_libsvm(rows), labels)
    return Rival(model, _for_libsvm, len(model.support_), comparing_cost(len(model.support_), rows.shape[1]))


def _for_libsvm(rows: Rows) -> Rows:
    """Copy sparse rows, which `SVC` sorts in place, with the 32-bit indices that both SVMs need."""
    if not sparse.issparse(rows):
        return rows
    return sparse.csr_array(
        (rows.data.copy(), rows.indices.astype(np.int32), rows.indptr.astype(np.int32)), rows.shape
    )

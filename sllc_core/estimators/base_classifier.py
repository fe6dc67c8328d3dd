"""What the plain and the tuned classifier share: every answer, from their fitted record."""

from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from sllc_core.arrays import Labels, Matrix, Rows
from sllc_core.estimators import checks
from sllc_core.estimators.fitted import Fitted


class BaseSLLCClassifier(ClassifierMixin, TransformerMixin, checks.SparseInputEstimator):
    """Answer for raw rows from `fitted_`, which a subclass's `fit` sets."""

    fitted_: Fitted

    def decision_function(self, X: Any) -> Matrix:
        """Score each row: one number for two classes, above 0 for `classes_[1]`; else one column a class."""
        scores = self._scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict(self, X: Any) -> Labels:
        scores = self._scores(X)
        return self.classes_[self.fitted_.answers(scores)]

    def predict_proba(self, X: Any) -> Matrix:
        """Give each class's probability, by a map fitted on the training rows' out-of-fold scores."""
        scores = self._scores(X)
        return self.fitted_.probabilities(scores)

    def similarity(self, X: Any, Z: Any) -> Matrix:
        """K_A(x, z) for each raw row x of X and z of Z. More than two classes give one matrix a class."""
        queries, others = self._embedded(X), self._embedded(Z)
        matrices = [each.similarity(queries, others) for each in self.fitted_.landmarks]
        return matrices[0] if len(matrices) == 1 else np.array(matrices)

    def transform(self, X: Any) -> Matrix:
        """K_A between each row and each landmark. More than two classes give their landmarks in turn."""
        points = self._embedded(X)
        return np.hstack([each.similarity(points, each.points) for each in self.fitted_.landmarks])

    def get_feature_names_out(self, input_features: Any = None) -> Labels:
        """Name the landmarks: `landmark7` is training row 7. With many classes, its model's class follows."""
        # This is scikit-learn's one public way to check the argument.
        OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        endings = [""] if len(self.classes_) == 2 else [f"_{label}" for label in self.classes_]
        pairs = zip(self.fitted_.landmarks, endings, strict=True)
        names = [f"landmark{number - 1}{ending}" for each, ending in pairs for number in each.numbers]
        return np.array(names, dtype=object)

    @property
    def prototypes_(self) -> Matrix | None:
        check_is_fitted(self)
        return self.fitted_.steps.prototypes

    def _embedded(self, X: Any) -> Rows:
        rows = checks.query_rows(self, X)
        return self.fitted_.steps(rows)

    def _scores(self, X: Any) -> Matrix:
        rows = checks.query_rows(self, X)
        return self.fitted_.scores(rows)

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_moons
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from sllc_core import SLLC, SLLCClassifier, SparseSimilarityClassifier
from sllc_core.estimators.embedding import Embedding
from tests.estimators.known_failures import weights_are_not_repeats

pytestmark = pytest.mark.filterwarnings("ignore::sllc_core.SLLCWarning")


@parametrize_with_checks(
    [
        SLLC(),
        SparseSimilarityClassifier(),
        SparseSimilarityClassifier(SLLC()),
        SLLCClassifier(),
        Embedding(),
        SLLCClassifier(n_prototypes=4),
        SLLCClassifier(recipe="paper"),
    ],
    expected_failed_checks=weights_are_not_repeats,
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_grid_search_over_a_pipeline_with_text_labels():
    X, y = make_moons(200, noise=0.15, random_state=0)
    X[0, 0] = np.nan
    labels = pd.Series(np.array(["low", "high"])[y])
    pipeline = make_pipeline(SimpleImputer(), SLLCClassifier())
    search = GridSearchCV(pipeline, {"sllcclassifier__beta": [1e-5, 100]}, cv=3).fit(X, labels)
    assert search.best_params_ == {"sllcclassifier__beta": 1e-5}
    assert search.best_score_ > 0.95
    assert set(search.predict(X)) == {"low", "high"}

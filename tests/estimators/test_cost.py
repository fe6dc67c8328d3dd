from sklearn.datasets import make_classification

from sllc_core import SLLCClassifier
from sllc_core.estimators.cost import prediction_cost


def test_the_cost_of_a_prediction_is_as_counted_on_paper():
    X, y = make_classification(50, 4, random_state=0)
    steps = SLLCClassifier(n_components=6).fit(X, y).embedding_.steps_
    assert prediction_cost(steps, 2) == 50 * 4 + 50 * 6 + 2 * (7 + 1)


def test_with_no_kernel_only_the_landmarks_cost():
    X, y = make_classification(50, 4, random_state=0)
    assert prediction_cost(SLLCClassifier(kernel="none").fit(X, y).embedding_.steps_, 1) == 5 + 1

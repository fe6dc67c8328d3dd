from sklearn.datasets import make_classification

from sllc_core import SLLCClassifier
from sllc_core.estimators.cost import prediction_cost


def cost(**settings):
    model = SLLCClassifier(**settings).fit(*make_classification(50, 4, random_state=0))
    return prediction_cost(model.embedding_.steps_, model.classifiers_)


def test_the_cost_of_a_prediction_is_as_counted_on_paper():
    assert cost(n_components=6, recipe="paper") == 50 * 4 + 50 * 6 + 7 + 1
    assert cost(n_prototypes=3) == 3 * 4 + 3 * 3 + 4 + 1
    assert cost(kernel="none") == 5 + 1
    assert cost(kernel="none", regularizer="identity") == 2 * 5 + 5

import numpy as np
import pytest
from sklearn import metrics

from sllc_core.evaluation.scores import accuracy, best_of, confusion


def test_the_scores_are_scikit_learns():
    predicted, labels = np.random.default_rng(0).choice(3, (2, 200), p=[0.7, 0.2, 0.1])
    assert accuracy(predicted, labels) == metrics.accuracy_score(labels, predicted)
    assert accuracy(predicted, labels, balanced=True) == metrics.balanced_accuracy_score(labels, predicted)
    assert np.array_equal(confusion(predicted, labels, 3), metrics.confusion_matrix(labels, predicted))


@pytest.mark.filterwarnings("error")
def test_balanced_accuracy_passes_over_a_class_with_no_rows():
    assert accuracy(np.array([0, 1, 2]), np.array([0, 0, 2]), balanced=True) == 0.75
    assert accuracy(np.array([1, 1]), np.array([1, 1]), balanced=True) == 1


def test_a_tie_goes_to_the_middle_of_the_grid():
    assert best_of([(0.8, "a"), (0.9, "b"), (0.9, "c"), (0.9, "d"), (0.7, "e")]) == (0.9, "c")

import numpy as np
import pytest

from sllc_core.evaluation.probabilities import HeldOut
from sllc_core.evaluation.thresholds import for_costs, for_recall


@pytest.fixture(params=["distinct", "tied", "separable", "constant", "tiny", "adjacent"])
def held(request):
    rng = np.random.default_rng(0)
    classes = rng.permutation(np.arange(70) < 20).astype(int)
    scores = rng.normal(classes - 0.5)
    scores = {
        "distinct": scores,
        "tied": scores.round(),
        "separable": scores + 20 * classes,
        "constant": 0 * scores,
        "tiny": 1e-20 * scores,
        "adjacent": np.where(classes, np.nextafter(1, 2), 1),
    }[request.param]
    return HeldOut(scores[:, None], classes, rng.uniform(size=70))


def errors(held, sought, threshold):
    wrong = (held.scores[:, 0] > threshold) != held.classes
    return wrong[held.classes != sought].sum(), wrong[held.classes == sought].sum()


def every_outcome(held, sought):
    return [errors(held, sought, threshold) for threshold in (-np.inf, *held.scores[:, 0])]


@pytest.mark.parametrize("sought", [0, 1])
def test_a_recall_is_reached_with_the_fewest_false_alarms_and_then_misses(held, sought):
    size = np.sum(held.classes == sought)
    for percent in range(1, 101):
        enough = [each for each in every_outcome(held, sought) if 100 * (size - each[1]) >= percent * size]
        assert errors(held, sought, for_recall(held, sought, percent / 100)) == min(enough)


@pytest.mark.parametrize("sought", [0, 1])
def test_no_threshold_costs_less(held, sought):
    for ratio in (1e-6, 0.2, 1, 2.5, 5, 1e6):
        least = min(np.dot(each, [1, ratio]) for each in every_outcome(held, sought))
        assert np.dot(errors(held, sought, for_costs(held, sought, ratio)), [1, ratio]) == least


@pytest.mark.parametrize(("scores", "expected"), [([-0.1, 3], 0), ([0.51234, 0.54321], 0.53)])
def test_the_threshold_is_a_short_number(scores, expected):
    held = HeldOut(np.array(scores)[:, None], np.arange(2), np.ones(2))
    assert for_costs(held, 1, 1) == for_recall(held, 1, 1) == expected

import numpy as np
import pytest
from scipy.special import expit
from sklearn.datasets import load_iris, make_classification
from sklearn.metrics import recall_score

from sllc_core import SLLC, SLLCClassifier, SLLCClassifierCV, SLLCError
from sllc_core.evaluation.probabilities import Calibration, HeldOut


def test_the_slopes_that_made_the_labels_are_found():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(20_000, 1))
    labels = rng.random(20_000) < expit(scores * np.where(scores < 0, 3, 1))[:, 0]
    found = Calibration.fit(HeldOut(scores, labels.astype(int), np.ones(20_000)))
    assert (found.below, found.above) == pytest.approx((3, 1), rel=0.06)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("n_rows", [300, 700])
def test_probabilities_agree_with_the_answers_and_with_what_happens(n_classes, n_rows):
    X, y = make_classification(3000, 8, n_informative=5, n_classes=n_classes, flip_y=0.2, random_state=0)
    model = SLLCClassifier().fit(X[:n_rows], y[:n_rows])
    chances = model.predict_proba(X[n_rows:])
    assert chances.sum(axis=1) == pytest.approx(1)
    assert np.array_equal(chances.argmax(axis=1), model.predict(X[n_rows:]))
    assert chances.max(axis=1).mean() == pytest.approx(model.score(X[n_rows:], y[n_rows:]), abs=0.08)


def test_a_model_that_learned_noise_by_heart_claims_little():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 40)), np.arange(400) % 2
    model = SLLCClassifier().fit(X[:200], y[:200])
    assert model.score(X[:200], y[:200]) > 0.75
    assert model.predict_proba(X[200:]).max(axis=1).mean() < 0.6


def test_the_threshold_moves_the_answers_and_nothing_else():
    X, y = make_classification(100, random_state=0)
    plain, moved = (SLLCClassifier(threshold=each).fit(X, y) for each in (0, 1.2))
    assert np.array_equal(moved.predict(X), plain.decision_function(X) > 1.2)
    assert np.array_equal(moved.predict_proba(X), plain.predict_proba(X))
    with pytest.raises(SLLCError, match="two classes"):
        SLLCClassifier(threshold=1).fit(*load_iris(return_X_y=True))


def test_whole_weights_on_the_losses_equal_repeated_rows():
    X, y = make_classification(40, 4, random_state=0)
    counts = np.arange(40) % 3 + 1
    weighted = SLLC().fit(X, y, hinge_weights=counts / counts.mean())
    repeated = SLLC().fit(X.repeat(counts, axis=0), y.repeat(counts))
    repeated.set_params(
        beta=repeated.beta * (repeated.mean_ @ repeated.mean_) / (weighted.mean_ @ weighted.mean_)
    )
    repeated.fit(X.repeat(counts, axis=0), y.repeat(counts))
    assert weighted.A_ @ weighted.mean_ == pytest.approx(repeated.A_ @ repeated.mean_, abs=1e-4)


@pytest.mark.parametrize(
    "model", [SLLCClassifier(), SLLCClassifierCV(0, cv=2, sigma_factors=[1], components=[8])]
)
def test_sample_weights_count_and_a_row_of_weight_zero_does_not(model):
    X, y = make_classification(300, 5, weights=[0.85], class_sep=0.5, random_state=1)
    plain = model.fit(X[50:], y[50:]).decision_function(X)
    landmarks, recall = model.landmark_indices_, recall_score(y, model.predict(X))
    model.fit(np.r_[X[:50] * 1e6, X[50:]], y, sample_weight=7.0 * (np.arange(300) >= 50))
    assert model.decision_function(X) == pytest.approx(plain, abs=1e-6)
    assert np.array_equal(model.landmark_indices_, landmarks + 50)
    assert recall_score(y, model.fit(X, y, sample_weight=1 + 9 * y).predict(X)) > recall + 0.1


@pytest.mark.parametrize("weights", [[1, 1], [-1] * 150, [np.nan] * 150, [0] * 50 + [1] * 100])
def test_unusable_weights_are_refused(weights):
    with pytest.raises(SLLCError, match="weight"):
        SLLCClassifier().fit(*load_iris(return_X_y=True), sample_weight=weights)

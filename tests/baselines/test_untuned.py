import numpy as np
import pytest
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from sllc_core.baselines import untuned
from sllc_core.baselines.untuned import fit_untuned
from sllc_core.evaluation.methods import UNTUNED
from sllc_core.progress import Cancelled, watched

RANDOM = np.random.default_rng(0)
LABELS = (RANDOM.random(300) < 0.25).astype(np.intp)
ROWS = np.c_[
    1000 * (RANDOM.normal(size=300) + LABELS), RANDOM.random(300) < 0.1 + 0.3 * LABELS, np.zeros(300)
]


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_they_are_scikit_learns_own(class_weight):
    standard = np.c_[(ROWS[:, 0] - ROWS[:, 0].mean()) / ROWS[:, 0].std(), ROWS[:, 1:]]
    logistic = LogisticRegression(class_weight=class_weight).fit(standard, LABELS)
    assert fit_untuned("logistic", ROWS, LABELS, class_weight, 0).model.coef_ == pytest.approx(logistic.coef_)
    boosting = HistGradientBoostingClassifier(class_weight=class_weight, random_state=0).fit(ROWS, LABELS)
    ours = fit_untuned("boosting", ROWS, LABELS, class_weight, 0)
    np.testing.assert_array_equal(ours.predict(ROWS), boosting.predict(ROWS))
    assert ours.notes == ()


@pytest.mark.parametrize("method", UNTUNED)
@pytest.mark.parametrize("form", [sparse.csr_array, np.asarray])
def test_wide_data_keeps_its_telling_column(monkeypatch, method, form):
    monkeypatch.setattr(untuned, "MOST_COLUMNS", 10)
    rows = 1.0 * (np.random.default_rng(1).random((300, 2000)) < 0.005)
    rows[:, 1234] = LABELS
    model = fit_untuned(method, form(rows[:200]), LABELS[:200], None, 0)
    assert np.mean(model.predict(form(rows[200:])) == LABELS[200:]) > 0.95
    assert ("10 of 2,000 columns" in " ".join(model.notes)) == (method == "boosting")


@pytest.mark.parametrize("method", UNTUNED)
def test_many_rows_are_sampled_by_the_seed(monkeypatch, method):
    monkeypatch.setattr(untuned, "MOST_ROWS", 100)
    first, second = (fit_untuned(method, ROWS, LABELS, None, 5) for _ in range(2))
    assert first.notes == (f"{UNTUNED[method].capitalize()} was fitted on 100 of the 300 training rows.",)
    np.testing.assert_array_equal(first.predict(ROWS), second.predict(ROWS))


@pytest.mark.parametrize("method", UNTUNED)
def test_huge_numbers_and_a_class_of_one_row_among_many(method):
    rows = np.linspace(-1e200, 1e200, 10_050)[:, None]
    labels = np.r_[2, rows[1:, 0] > 0]
    assert {0, 1} <= set(fit_untuned(method, rows, labels, None, 0).predict(rows))


def test_boosting_can_be_stopped_between_trees():
    calls = []

    def stop_midway(share):
        calls.append(share)
        if len(calls) > 50:
            raise Cancelled

    with watched(stop_midway), pytest.raises(Cancelled):
        fit_untuned("boosting", ROWS, LABELS, None, 0)

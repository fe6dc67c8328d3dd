import numpy as np
import pytest

from sllc_core.estimators.sparse_classifier import CosineSimilarity
from sllc_core.figures.theory.goodness import margin_histogram
from sllc_core.goodness import hinge_goodness, margin_goodness, mean_similarity
from sllc_core.run.settings import Settings
from sllc_core.studies.theory.goodness import measure_goodness, similarities

SMALL = {"dataset": "moons", "n_samples": 120, "reasonable_fraction": 0.3, "beta": 1e-4}


def test_both_definitions_on_four_points_worked_by_hand():
    # R = {(1, 0) with +1, (0, 1) with −1}, so under cosine g(x) = (x₁ − x₂) / 2 for x of length 1.
    rows = np.array([[1, 0], [0, 1], [0.8, 0.6], [0.6, 0.8]])
    signs = np.array([1.0, -1, 1, 1])
    margins = signs * mean_similarity(CosineSimilarity().fit(rows), rows, rows[:2], signs[:2])
    assert margins == pytest.approx([0.5, 0.5, 0.1, -0.1])
    assert margin_goodness(margins, 0.2) == 0.5
    assert hinge_goodness(margins, 0.2) == pytest.approx((0 + 0 + 0.5 + 1.5) / 4)
    assert margin_goodness(margins, 1.0) == 1
    assert hinge_goodness(margins, 1.0) == pytest.approx((0.5 + 0.5 + 0.9 + 1.1) / 4)


def test_a_row_on_the_margin_reaches_it_despite_rounding():
    assert margin_goodness(np.array([0.1 - 1e-9, 0.099]), 0.1) == 0.5


@pytest.mark.parametrize("regularizer", ["frobenius", "l21", "symmetric", "identity"])
def test_margins_and_the_peak_match_the_whole_similarity_matrix(fitted, regularizer):
    problem = fitted(Settings(**SMALL, regularizer=regularizer))
    goodness, reasonable = measure_goodness(problem), problem.train.take(problem.learner.reasonable_indices_)
    for measured, similarity in zip(goodness.methods, similarities(problem).values(), strict=True):
        votes = similarity.similarity(problem.test.rows, reasonable.rows) * reasonable.signs
        assert measured.test == pytest.approx(problem.test.signs * votes.mean(axis=1))
    rows = problem.train.rows
    assert goodness.peak == pytest.approx(np.abs(rows @ problem.learner.A_ @ rows.T).max())
    assert hinge_goodness(goodness.sllc.train, goodness.gamma) == pytest.approx(problem.learner.goodness_)


def test_rescaling_shrinks_the_margin_and_keeps_epsilon(fitted):
    goodness = measure_goodness(fitted(Settings(**SMALL)))
    rescaled = goodness.rescaled()
    assert goodness.peak > 1 == rescaled.peak
    assert rescaled.gamma == pytest.approx(goodness.gamma / goodness.peak)
    for epsilon in (margin_goodness, hinge_goodness):
        assert epsilon(rescaled.sllc.test, rescaled.gamma) == pytest.approx(
            epsilon(goodness.sllc.test, goodness.gamma)
        )


def test_the_histogram_holds_every_row_and_its_bars_left_of_gamma_are_epsilon(fitted):
    goodness = measure_goodness(fitted(Settings(**SMALL)))
    for method in goodness.methods:
        trace = margin_histogram(method, goodness.gamma).data[0]
        right_edges, heights = trace["x"][2::2], trace["y"][2::2]
        assert heights.sum() == pytest.approx(100)
        short = heights[right_edges <= goodness.gamma].sum()
        assert short == pytest.approx(100 * margin_goodness(method.train, goodness.gamma))

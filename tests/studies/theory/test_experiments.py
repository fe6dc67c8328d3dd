import numpy as np
import pytest

from sllc_core import stability_bound
from sllc_core.run.settings import Settings
from sllc_core.studies.theory import generalisation
from sllc_core.studies.theory.goodness import random_landmarks
from sllc_core.studies.theory.problem import Problem, learn_image, wide_embedding
from sllc_core.studies.theory.stream import stream


@pytest.mark.parametrize("change", [{}, {"regularizer": "identity"}, {"balanced": True}])
def test_learning_again_gives_the_runs_own_matrix_for_each_class(fitted, change):
    run = fitted(Settings("wine", reasonable_fraction=0.2, seed=3, recipe="paper", **change)).run
    for index in range(3):
        problem = Problem(run, index)
        assert learn_image(problem.train, run.resolved) == pytest.approx(problem.image, abs=1e-8)


def test_the_vote_of_every_landmark_is_the_sign_of_the_mean_similarity(fitted):
    problem = fitted(Settings(n_samples=150, reasonable_fraction=0.2, recipe="paper"))
    sllc, _ = random_landmarks(problem)
    assert sllc.counts[-1] == len(problem.train)
    assert sllc.voted[-1] == pytest.approx(np.mean(problem.test.margins(problem.image) <= 0))
    assert sllc.voted[0].mean() > 0.3  # most single draws are not reasonable, and cast no vote


def test_alpha_over_every_landmark_is_the_runs_own_classifier(fitted):
    problem = fitted(Settings(n_samples=150, reasonable_fraction=0.2, recipe="paper"))
    for curve, outcome in zip(random_landmarks(problem), problem.run.outcomes, strict=True):
        assert curve.learned[-1] == pytest.approx(1 - outcome.accuracy)


def test_the_bound_of_a_run_is_the_public_functions(fitted):
    problem = fitted(Settings(beta=0.1, gamma=0.5, reasonable_fraction=0.2, recipe="paper"))
    expected = stability_bound(problem.learner.goodness_, 350, 0.1, 0.5, 0.2, 0.01)
    assert generalisation.published_bound(problem, 0.01).value == pytest.approx(expected)


def test_the_measured_gap_closes_as_rows_grow_and_ends_at_the_runs_own(fitted):
    problem = fitted(Settings(n_samples=5000, max_basis=200, recipe="paper"))
    gaps = generalisation.gaps_by_size(problem)
    assert gaps.counts[-1] == 3500
    assert gaps.gaps[-1] == abs(generalisation.held_out_goodness(problem) - problem.learner.goodness_)
    assert gaps.gaps[0] > 5 * gaps.gaps[-2]
    assert "2,000 of the 3,500 training rows" in problem.sampling_note()


@pytest.mark.parametrize("normalization", ["unit", "box"])
def test_fewer_dimensions_are_the_embedding_that_the_slider_would_give(fitted, normalization):
    wide = wide_embedding(fitted(Settings(normalization=normalization, recipe="paper")), 2000, 30)
    train, test = wide.leading(4)
    narrow = fitted(Settings(normalization=normalization, n_components=4, recipe="paper"))
    assert train.rows == pytest.approx(narrow.train.rows, abs=1e-8)
    assert test.rows == pytest.approx(narrow.test.rows, abs=1e-8)


def test_the_stream_approaches_the_batch_solution(fitted):
    problem = fitted(Settings(recipe="paper"))
    arrivals = stream(problem)
    first, last = arrivals.frames[0], arrivals.frames[-1]
    assert np.bincount(arrivals.order).tolist() == [60] * len(problem.train)
    assert last.seen == len(arrivals.order)
    batch = problem.learner.A_
    assert last.distance == pytest.approx(
        np.linalg.norm(last.matrix.toarray() - batch) / np.linalg.norm(batch)
    )
    assert last.distance < 0.2 < 0.9 < first.distance
    assert last.accuracy == pytest.approx(arrivals.batch_accuracy, abs=0.015)

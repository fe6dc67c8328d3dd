"""What each lesson says, at settings that its own controls reach."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC, LinearSVC

from sllc_core.course.contents import LESSONS
from sllc_core.course.guarantees import EASY_ROWS
from sllc_core.estimators.cost import prediction_cost
from sllc_core.goodness import hinge_goodness, margin_goodness
from sllc_core.studies.comparison.published import PUBLISHED
from sllc_core.studies.lessons import (
    WIDTHS,
    accuracy_by_product,
    accuracy_by_width,
    contest,
    growth,
    mean_angle,
    neighbour_vote,
    reasonable_draws,
    spectra,
    svm_and_sllc,
)
from sllc_core.studies.theory import generalisation
from sllc_core.studies.theory.goodness import measure_goodness, random_landmarks
from sllc_core.studies.theory.stream import stream

pytestmark = pytest.mark.filterwarnings("ignore::sllc_core.errors.SLLCWarning")
KERNEL = {"kernel": "gaussian", "n_components": 8}


@pytest.fixture
def scenes(fitted):
    """Gives a lesson's problem at its start and after each change, or without any, at every choice."""

    def problems(name, *changes):
        lesson = LESSONS[name]
        tried = [replace(lesson.settings, **each) for each in ({}, *changes)]
        assert all(map(lesson.foresees, tried))
        return [fitted(each) for each in (tried if changes else map(lesson.settings_at, lesson.choices))]

    return problems


def test_a_has_a_negative_eigenvalue_that_a_kernel_deepens_and_a_penalty_removes(scenes):
    problems = scenes("mahalanobis", KERNEL, KERNEL | {"beta": 100.0})
    start, kernel, penalised = found = [spectra(problem) for problem in problems]
    assert kernel.of_similarity.min() < start.of_similarity.min() < -0.1
    assert penalised.of_similarity.min() == 0
    assert all(each.of_distance.min() >= 0 for each in found)
    assert start.triplets == 350 * 3 * 175
    rows = problems[0].train.rows
    assert start.lmnn.similarity(rows, rows[start.anchor]).argmax() == start.anchor[0]
    assert problems[0].learner.similarity(rows, rows[start.anchor]).argmax() != start.anchor[0]
    image, mean = problems[0].image, problems[0].learner.mean_
    assert image @ mean > 0  # so a positive semi-definite matrix has the same loss
    assert np.outer(image, image) / (image @ mean) @ mean == pytest.approx(image)


def test_sllc_is_better_than_cosine_but_a_tiny_beta_only_looks_so(scenes):
    start, wider, tiny = map(measure_goodness, scenes("goodness", {"gamma": 0.5}, {"beta": 1e-6}))
    for epsilon in (margin_goodness, hinge_goodness):
        fair = start.rescaled()
        assert epsilon(fair.sllc.test, fair.gamma) < epsilon(fair.cosine.test, fair.gamma) / 2
        assert epsilon(wider.cosine.test, wider.gamma) > epsilon(start.cosine.test, start.gamma)
    assert margin_goodness(tiny.sllc.train, tiny.gamma) < 0.02
    assert tiny.rescaled().gamma < start.rescaled().gamma / 5
    assert hinge_goodness(tiny.sllc.test, tiny.gamma) > hinge_goodness(start.sllc.test, start.gamma)


def test_lambda_trades_accuracy_for_landmarks_and_random_landmarks_reach_epsilon(scenes):
    problems = scenes("separator", *({"l1_penalty": price} for price in (1.0, 50.0, 500.0)))
    outcomes = [problem.run.cosine for problem in problems]
    counts = [len(outcome.landmarks) for outcome in outcomes]
    assert 10 > counts[0] > counts[1] > counts[2] > counts[3] == 0
    assert outcomes[0].accuracy > 0.95 > outcomes[2].accuracy > outcomes[3].accuracy
    cosine = random_landmarks(problems[0])[1]
    assert cosine.learned[-1].mean() < cosine.voted[-1].mean() <= cosine.epsilon < cosine.voted[0].mean()


def test_rank_one_gives_one_landmark_and_the_same_answers_from_knn(scenes):
    *paper, identity = scenes(
        "rank-one", {"beta": 1e-6}, {"reasonable_fraction": 0.1}, {"regularizer": "identity"}
    )
    for problem in paper:
        vote = neighbour_vote(problem)
        assert np.linalg.matrix_rank(problem.learner.A_) == len(problem.run.sllc.landmarks) == 1
        assert (vote.distinct_sets, vote.agreement) == (2, 1)
    assert np.linalg.matrix_rank(identity.learner.A_) == 25
    assert len(identity.run.sllc.landmarks) > 1
    assert neighbour_vote(identity).distinct_sets > 2
    both = [each for each in PUBLISHED.values() if each.knn_percent[1]]
    assert (sum(each.knn_percent[1] == each.linear_percent[1] for each in both), len(both)) == (5, 6)


def test_only_beta_times_gamma_squared_matters(scenes, fitted):
    start, stiffer, stiffest, restored = scenes(
        "one-knob", *({"beta": 0.1, "gamma": gamma} for gamma in (0.1, 1.0, 0.01))
    )
    l21 = fitted(replace(start.settings, regularizer="l21"))
    assert stiffest.run.sllc.accuracy <= stiffer.run.sllc.accuracy < start.run.sllc.accuracy - 0.05
    assert np.array_equal(restored.run.sllc.predictions, start.run.sllc.predictions)
    assert np.allclose(10 * restored.learner.A_, start.learner.A_, atol=1e-4)
    assert not np.ptp(accuracy_by_product(start), axis=0).any()
    assert np.ptp(accuracy_by_product(l21), axis=0).max() > 0.1


def test_one_reasonable_point_turns_mu_and_hardly_costs_accuracy(scenes):
    start, few, single = scenes("reasonable", {"reasonable_fraction": 0.02}, {"reasonable_fraction": 0.002})
    assert len(single.learner.reasonable_indices_) == 1
    for problem in (few, single):
        assert mean_angle(problem, problem.learner.mean_) > 20
        assert problem.run.sllc.accuracy > start.run.sllc.accuracy - 0.03
    assert reasonable_draws(start).accuracy.min() > start.run.sllc.accuracy - 0.04


def test_the_bound_says_nothing_on_pima_and_something_on_many_easy_rows(scenes, fitted):
    start, easy = scenes("bound", EASY_ROWS | {"beta": 0.2, "gamma": 1.0})
    lesson = LESSONS["bound"]
    pima = [fitted(lesson.settings_at(each)) for each in lesson.choices if "dataset" not in each]
    others = [
        fitted(replace(start.settings, beta=10.0**power, gamma=gamma))
        for power in range(-3, 3)
        for gamma in (0.3, 1)
    ]
    assert all(generalisation.published_bound(problem, 0.05).is_vacuous for problem in pima + others)
    assert generalisation.held_out_goodness(easy) < generalisation.published_bound(easy, 0.05).value < 1
    assert (
        generalisation.held_out(start.run, start.run.sllc, 0.05).bounds[-1] < 1 - start.run.data.majority_rate
    )


def test_sllc_is_about_as_accurate_with_one_landmark_and_the_order_does_not_hold(scenes):
    orders = set()
    for problem in scenes("results"):
        entries = contest(problem)
        cosine, sllc, *learned = entries
        assert sllc.landmarks == 1 < min(each.landmarks for each in (cosine, *learned))
        assert (
            sllc.linear_test == problem.run.sllc.accuracy > max(each.linear_test for each in entries) - 0.025
        )
        orders.add(tuple(np.argsort([each.linear_test for each in entries], kind="stable")))
    assert len(orders) > 1
    assert sum(each.linear_percent[1] == max(each.linear_percent) for each in PUBLISHED.values()) == 5


def test_rings_need_the_third_component_of_a_kernel(scenes):
    *flat, curved = scenes(
        "kernel", {"beta": 1e-8}, KERNEL | {"n_components": 2}, KERNEL | {"n_components": 3}
    )
    assert all(problem.run.sllc.accuracy < 0.7 for problem in flat)
    assert np.linalg.norm(flat[0].learner.mean_) < 0.05
    assert curved.run.sllc.accuracy >= 0.99
    radii = np.linalg.norm(curved.run.data.prepared(curved.run.data.split.train), axis=1)
    assert abs(np.corrcoef(curved.train.rows[:, 2], radii)[0, 1]) > 0.9


def test_a_wide_kernel_is_too_smooth_and_a_narrow_one_overfits_as_the_curve_shows(scenes):
    problems = scenes("sigma")
    assert tuple(problem.settings.sigma for problem in problems) == WIDTHS
    train, test = np.array([(each.run.sllc.train_accuracy, each.run.sllc.accuracy) for each in problems]).T
    assert train[0] == 1
    assert test[0] < 0.6
    assert train[-1] < test.max() > test[-1] + 0.05
    assert accuracy_by_width(problems[3]) == pytest.approx(np.column_stack([train, test]))


def test_lmnn_overfits_and_so_does_sllc_without_its_penalty(scenes):
    def gap(entry):
        return entry.linear_train - entry.linear_test

    start, unpenalised, penalised = (
        growth(problem).entries for problem in scenes("overfitting", {"beta": 1e-8}, {"beta": 0.1})
    )
    assert gap(start["LMNN"][-1]) > 0.15
    assert start["LMNN"][-1].linear_test < start["LMNN"][1].linear_test - 0.1
    assert gap(start["ITML"][-1]) < 0.08
    assert gap(penalised["SLLC"][-1]) < gap(start["SLLC"][-1]) < 0.06 < 0.1 < gap(unpenalised["SLLC"][-1])


def test_in_the_opening_picture_two_coordinates_part_the_classes_and_each_class_is_like_itself(fitted):
    problem = fitted(LESSONS["picture"].settings)
    rows, signs = problem.train.rows, problem.train.signs
    drawn = rows[:, np.argsort(-np.abs(problem.learner.mean_))[:2]]
    assert LinearSVC(C=100).fit(drawn, signs).score(drawn, signs) > 0.98
    assert np.mean(np.sign(problem.learner.similarity(rows, rows)) == np.outer(signs, signs)) > 0.85
    assert len(problem.run.sllc.landmarks) == 1


def test_an_svm_has_many_support_vectors_and_is_still_cheaper(scenes):
    for problem in scenes("svm", {"n_samples": 100}, {"n_samples": 2000}):
        svm, sllc = svm_and_sllc(problem)
        basis = min(len(problem.train), 1000)
        assert len(sllc.rows) == 1 < 10 < len(svm.rows)
        assert svm.cost == 3 * len(svm.rows) < sllc.cost == basis * (2 + 8) + 10
        assert sllc.cost == prediction_cost(problem.run.data.steps, problem.run.sllc.classifiers)
        assert sllc.accuracy == problem.run.sllc.accuracy
        data = problem.run.data
        untuned = SVC().fit(data.prepared(data.split.train), data.train_labels)
        assert svm.accuracy > untuned.score(data.prepared(data.split.test), data.test_labels) - 0.02
        assert svm.accuracy == problem.test.accuracy(svm.scores(data.prepared(data.split.test)))


def test_four_prototypes_are_about_as_accurate_and_cheaper_than_the_svm_but_have_no_bound(scenes):
    start, four = scenes("prototypes", {"n_prototypes": 4})
    assert start.settings == LESSONS["svm"].settings
    assert four.run.sllc.accuracy > start.run.sllc.accuracy - 0.015
    assert prediction_cost(four.run.data.steps, four.run.sllc.classifiers) < svm_and_sllc(start)[0].cost
    assert generalisation.published_bound(four, 0.05) is None
    assert generalisation.measure_stability(four).limit is None


def test_enough_random_landmarks_reach_epsilon_and_fewer_reasonable_points_need_more(scenes):
    start, few = map(random_landmarks, scenes("landmarks", {"reasonable_fraction": 0.1}))
    assert all(curve.learned[-1].mean() <= curve.epsilon for curve in start + few)
    assert all(thin.voted[2].mean() > full.voted[2].mean() for full, thin in zip(start, few, strict=True))


def test_one_row_changes_less_under_a_heavy_penalty_and_far_less_than_the_theorem_allows(scenes):
    largest = {}
    for problem in scenes("stability"):
        settings, run = problem.settings, problem.run
        limit = generalisation.published_bound(problem, 0.05).stability_term
        if settings.edits:
            changed, loss = generalisation.effect_of_edits(problem)
            assert 0 < loss < limit / 5
            largest[settings.beta] = np.maximum(largest.get(settings.beta, 0), (changed, loss))
        else:
            trials = generalisation.measure_stability(problem).replacements
            assert max(each.change for each in trials) < limit / 5
        (dragged,) = np.flatnonzero(
            run.dataset.source_rows[run.data.split.train] == LESSONS["stability"].dragged_row
        )
        assert run.data.train_labels[dragged] == 1
    assert (np.diff([loss for _, loss in largest.values()]) < 0).all()
    assert largest[1e-5][0] > largest[1.0][0]


def test_the_online_answers_are_good_long_before_a_has_settled(scenes):
    arrivals = stream(scenes("online")[0])
    good = next(each for each in arrivals.frames if each.accuracy > arrivals.batch_accuracy - 0.03)
    settled = next(each for each in arrivals.frames if each.distance < 0.2)
    assert 5 * good.seen < settled.seen

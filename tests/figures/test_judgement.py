from dataclasses import replace

import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.datasets import load_digits
from sklearn.metrics import confusion_matrix, roc_auc_score

from sllc_core import Settings, fit_run, load_builtin
from sllc_core.estimators.recipe import widths
from sllc_core.figures.stage.judgement import judgement_panel, threshold_panel, why_panel
from sllc_core.messages import percent
from sllc_core.model.model import as_model
from sllc_core.model.prediction import predict_test_rows
from sllc_core.model.reasons.contributions import Background, contributions


@pytest.fixture(scope="module")
def pima():
    return predict_test_rows(fit_run(load_builtin("pima"), Settings()))


@pytest.mark.parametrize("scale", [1, 1e-7, 4000, 0])
def test_the_counts_at_each_stop_are_those_of_its_predictions(pima, scale):
    scaled = replace(pima, scores=scale * pima.scores).at_threshold(0.123456 * scale)
    panel = threshold_panel(scaled, are_test_rows=True)
    assert {0, scaled.threshold} <= set(panel["stops"])
    assert len(panel["stops"]) < 510
    assert panel["words"]["area"].endswith(f"{roc_auc_score(pima.labels.codes, scaled.scores):.3f}")
    assert [(line[0], line[-1]) for line in panel["judged"]] == [(150, 0), (81, 0)]
    for at, stop in list(enumerate(panel["stops"]))[::20]:
        counts = confusion_matrix(pima.labels.codes, scaled.at_threshold(stop).predicted)
        assert [line[at] for line in panel["judged"]] == counts[:, 1].tolist()


def test_rows_without_labels_get_no_curve(pima):
    panel = threshold_panel(replace(pima, labels=None), are_test_rows=False)
    assert (len(panel["judged"]), panel["judged"][0][0], panel["words"]["area"]) == (1, 231, "")


def test_the_choice_is_made_on_the_training_rows_and_judged_on_the_test_rows():
    run = fit_run(load_builtin("pima"), Settings(threshold=-0.4321))
    held = run.held_out
    panel = threshold_panel(predict_test_rows(run), are_test_rows=True, held=held)
    at = panel["stops"].index(-0.4321)
    assert [line[at] for line in panel["chosen"]] == np.bincount(
        held.classes, held.scores[:, 0] > -0.4321
    ).tolist()
    assert [line[at] for line in panel["judged"]] == run.sllc.confusion[:, 1].tolist()


def test_the_reliability_plot_is_scikit_learns_and_needs_probabilities(pima):
    groups = threshold_panel(pima, are_test_rows=True)["reliability"]
    expected = calibration_curve(
        pima.labels.codes, pima.probabilities[:, 1], n_bins=len(groups), strategy="quantile"
    )
    assert np.allclose([[each[name] for each in groups] for name in ("observed", "predicted")], expected)
    old = replace(pima.model, fitted=replace(pima.model.fitted, calibration=None))
    assert threshold_panel(replace(pima, model=old), are_test_rows=False)["reliability"] == []


def test_a_rows_title_follows_the_threshold_and_gives_that_answers_probability(pima):
    background = Background.of_model(pima.model)
    found = contributions(pima.model, pima.features[:1], background)
    for threshold, name, chance in zip((99, -99), ("neg", "pos"), pima.probabilities[0], strict=True):
        title = why_panel(pima.at_threshold(threshold).model, found, background)["words"]["title"]
        assert title == f"Why SLLC says “{name}” (probability {percent(chance)})"


def test_a_saved_model_of_digits_draws_on_the_image_and_a_table_has_none(trees):
    digits = fit_run(load_builtin("digits"), Settings(classes=("0", "1"), max_basis=100))
    images = []
    for run in (digits, trees):
        model = as_model(run)
        background = Background.of_model(model)
        found = contributions(model, run.dataset.take([0]), background)
        images.append(why_panel(model, found, background)["image"])
    assert np.allclose(images[0]["ink"], load_digits().data[0] / 16, atol=0.006)
    assert images[1] is None


def test_a_saved_model_without_rows_does_not_call_its_reference_an_average():
    run = fit_run(load_builtin("moons"), Settings(n_prototypes=4))
    model = as_model(run)
    for background, is_average in ((Background.of_run(run), True), (Background.of_model(model), False)):
        found = contributions(model, run.dataset.take([0]), background)
        assert why_panel(model, found, background)["words"]["scores"].endswith("on average") == is_average


def test_a_computed_value_is_shortened_and_a_typed_one_is_not():
    run = fit_run(load_builtin("moons"), Settings())
    model, background = as_model(run), Background.of_run(run)
    found = contributions(model, run.dataset.take([0]), background, {0: 1 / 3, 1: 48.856614})
    assert [line["cell"] for line in why_panel(model, found, background)["lines"]] == [0.333333, 48.856614]


@pytest.mark.parametrize(("most_weighted", "is_offered"), [(4, True), (3, False)])
def test_the_weights_are_offered_only_when_they_differ(monkeypatch, most_weighted, is_offered):
    monkeypatch.setattr(widths, "MOST_WEIGHTED", most_weighted)
    titles = judgement_panel(fit_run(load_builtin("iris"), Settings()))["titles"]
    assert ("weights" in titles) == is_offered

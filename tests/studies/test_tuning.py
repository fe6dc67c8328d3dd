from dataclasses import replace

import numpy as np
import pytest

from sllc_core import SLLCClassifierCV
from sllc_core.datasets.catalogue import load_builtin
from sllc_core.datasets.split import split_rows
from sllc_core.evaluation.folds import make_folds
from sllc_core.evaluation.methods import SIMILARITY_TITLES
from sllc_core.evaluation.scores import PooledScore
from sllc_core.figures import tuning as figures
from sllc_core.run.fit import fit_run
from sllc_core.run.settings import Settings
from sllc_core.solvers.learn_matrix import REGULARIZERS
from sllc_core.studies.failures import Failure
from sllc_core.studies.sweeps import Plan, Point, sigmas_around, sweep
from sllc_core.studies.tuning import Tuning, training_rows, tune
from tests.run.samples import classifier_of

pytestmark = pytest.mark.filterwarnings("ignore::sllc_core.SLLCWarning")

SMALL = {"beta_range": (1e-4, 1.0), "gamma_range": (0.1, 1.0)}


@pytest.fixture(scope="module")
def moons():
    return load_builtin("moons", n_samples=100)


def swept(dataset, settings, points):
    return {point: result for part in sweep(dataset, settings, points) for point, result in part.items()}


@pytest.mark.parametrize("recipe", ["auto", "paper"])
def test_tuned_settings_give_exactly_the_tuned_model(moons, recipe):
    settings = Settings(recipe=recipe, seed=4, gamma=0.5, reasonable_fraction=0.4, balanced=True)
    run = fit_run(moons, tune(moons, settings).settings)
    search = SLLCClassifierCV(4, gamma=0.5, reasonable_fraction=0.4, class_weight="balanced", recipe=recipe)
    search.fit(*training_rows(moons, settings))
    scores = search.decision_function(run.data.prepared(run.data.split.test))
    assert np.array_equal(run.data.test @ run.fitted.sums, scores[:, None])


def test_what_was_chosen_is_named_as_on_the_controls():
    chosen = Settings(beta=0.1, scaling="range", normalization="box", tuned=("beta",))
    assert "Feature scaling “To [−1, 1]” and Unit ball “Even out components”" in Tuning(chosen, 1).describe()


def test_what_was_tuned_is_not_carried_to_another_split(moons):
    tuned = tune(moons, Settings(recipe="paper")).settings
    assert None not in (tuned.beta, tuned.sigma, tuned.n_components)
    assert tuned.changed(gamma=0.2).sigma == tuned.sigma
    assert tuned.changed(seed=1) == Settings(recipe="paper", seed=1)
    assert tuned.changed(sigma=0.4).changed(test_share=0.5) == Settings(
        recipe="paper", sigma=0.4, test_share=0.5
    )


def test_changing_the_test_rows_changes_nothing_learned_or_chosen():
    whole, settings = load_builtin("breast"), Settings(dataset="breast")
    given = replace(whole, n_train=150)
    test = split_rows(given, settings.test_share, settings.seed).test
    features, labels = given.features.copy(), given.labels.copy()
    features.iloc[test] = 1000 - 37 * features.iloc[test]
    labels[test] = 1 - labels[test]
    changed = replace(given, features=features, labels=labels)
    assert features.iloc[:150].isna().any(axis=None), "imputation must be part of what is checked"

    tunings = [tune(dataset, settings) for dataset in (given, changed)]
    assert tunings[0] == tunings[1]
    first, second = (fit_run(dataset, tunings[0].settings) for dataset in (given, changed))
    assert np.array_equal(first.similarities[0].A_, second.similarities[0].A_)
    assert np.array_equal(first.sllc.classifiers[0].alpha_, second.sllc.classifiers[0].alpha_)
    assert first.sllc.accuracy != second.sllc.accuracy
    plan = Plan(first.resolved, sigmas=(1.0,))
    points = [*plan.points[:2], *plan.points[-2:]]
    assert swept(given, settings, points) == swept(changed, settings, points)


@pytest.mark.parametrize("more", [*({"regularizer": each} for each in REGULARIZERS), {"n_prototypes": 4}])
def test_a_cell_holds_what_the_classifier_scores_at_its_own_beta_and_gamma(moons, more):
    settings = Settings(beta=1e-3, reasonable_fraction=0.5, **more)
    cells = dict(list(Plan(settings, **SMALL).landscape.items())[::7])
    results = swept(moons, settings, list(cells.values()))
    folds = make_folds(*training_rows(moons, settings), 5, settings.seed).parts
    for (beta, gamma), point in cells.items():
        model = classifier_of(replace(settings, beta=beta, gamma=gamma))
        right = [
            model.fit(fold.train, fold.train_labels).predict(fold.held) == fold.held_labels for fold in folds
        ]
        assert results[point].validation == pytest.approx(np.concatenate(right).mean())


@pytest.mark.parametrize("more", [{}, {"recipe": "paper", "n_components": 5}, {"kernel": "polynomial"}])
def test_a_cell_holds_what_the_classifier_scores_at_its_own_beta_and_sigma(moons, more):
    settings = Settings(beta=1e-3, gamma=0.3, sigma=3.0, **more)
    cells = dict(list(Plan(settings, **SMALL, sigmas=(0.1, 1.0)).sigma_landscape.items())[::3])
    results = swept(moons, settings, list(cells.values()))
    keep_copies = settings.recipe == "auto"
    folds = make_folds(*training_rows(moons, settings), 5, settings.seed, keep_copies=keep_copies)
    for (beta, sigma), point in cells.items():
        model = classifier_of(replace(settings, beta=beta, sigma=sigma))
        right = [
            model.fit(fold.train, fold.train_labels).predict(fold.held) == fold.held_labels
            for fold in folds.parts
        ]
        assert results[point].validation == pytest.approx(np.concatenate(right).mean())


def test_the_sigmas_are_round_and_span_a_decade_each_way():
    assert sigmas_around(0.389) == (0.05, 0.1, 0.2, 0.5, 1, 2, 5)
    assert sigmas_around(1e-9) == (1e-6, 2e-6, 5e-6, 1e-5)


@pytest.mark.parametrize(("regularizer", "distinct"), [("frobenius", 29), ("l21", 49), ("identity", 21 * 9)])
def test_cells_that_must_agree_are_solved_once(regularizer, distinct):
    plan = Plan(Settings(beta=1e-3, regularizer=regularizer))
    assert len(set(plan.landscape.values())) == distinct
    assert len(set(plan.points)) == len(plan.points)


def test_a_failed_point_does_not_end_the_sweep(moons):
    bad, good = Point("SLLC", 1.0, beta=-1.0), Point("Cosine", 1.0)
    results = swept(moons, Settings(), [bad, good])
    assert results[bad] == Failure("beta must be a number above 0, not -1.0.")
    assert isinstance(results[good], PooledScore)


def test_figures_draw_whole_partial_and_empty_results(moons):
    settings = Settings(beta=1e-3, recipe="paper")
    plan = Plan(settings, SIMILARITY_TITLES, **SMALL, sigmas=(0.1, 1.0))
    whole = swept(moons, settings, plan.points)
    for results in ({}, dict(list(whole.items())[:4]) | {plan.points[5]: Failure("no")}, whole):
        drawn = [draw(plan, results, settings) for draw in (figures.landscape, figures.beta_curves)]
        drawn += [figures.fraction_curves(plan, results, settings), figures.landmark_curves(plan, results)]
        drawn += [figures.sigma_landscape(plan, results, (0.01, 50.0), ("automatic", 0.1, 0.1))]
        assert all("NaN" not in figure.json and figure.to_plotly().data for figure in drawn)
    landscape, _, fractions, landmarks, widths = drawn
    cells, *marks = widths.data
    assert cells["z"][1, 0] == 100 * whole[plan.sigma_landscape[1e-4, 1.0]].validation
    assert [(each["name"], *each["x"], *each["y"]) for each in marks] == [
        ("automatic: β = 0.1, σ = 0.1", -1, -1),
        ("yours: β = 0.01, σ = 50", -2, 0),
    ]
    corner = plan.landscape[plan.betas[0], plan.gammas[-1]]
    assert landscape.data[0]["z"][-1, 0] == 100 * whole[corner].validation
    assert fractions.data[1]["error_y"]["array"].max() > 0 == fractions.data[1]["error_y"]["array"][-1]
    most = {trace["name"]: trace["x"].max() for trace in landmarks.data}
    assert most["SLLC"] == 1 < min(most["Cosine"], most["LMNN"], most["ITML"])

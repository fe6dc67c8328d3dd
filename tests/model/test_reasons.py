from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import permutation_importance

from sllc_core import SLLCClassifier
from sllc_core.estimators.fitted import Fitted
from sllc_core.model.model import as_model
from sllc_core.model.reasons import probing
from sllc_core.model.reasons.contributions import Background, contributions
from sllc_core.model.reasons.importance import importance
from tests.model.samples import as_source, mixed_frame, run_on, sparse_source


def decided_by_two(width, n_rows=400, **settings):
    X = np.random.default_rng(0).normal(size=(n_rows, width)).round(3)
    frame = pd.DataFrame(X).add_prefix("x").assign(label=np.where(X[:, 3] > X[:, 11], "a", "b"))
    return run_on(as_source(frame), **settings)


def explained(run, row, **arguments):
    return contributions(as_model(run), run.dataset.take([row]), Background.of_run(run), **arguments)


@pytest.fixture(scope="module")
def twenty():
    return decided_by_two(20)


@pytest.mark.parametrize("width", [20, 150])
def test_the_two_columns_that_decide_the_class_are_found(twenty, width):
    run = twenty if width == 20 else decided_by_two(width, kernel="none")
    losses = importance(run).losses
    assert set(list(losses)[:2]) == {"x3", "x11"}
    assert min(losses["x3"].low, losses["x11"].low) > list(losses.values())[2].value
    features = run.dataset.features
    for row in np.flatnonzero(features["x3"] * features["x11"] < -1.5)[:3]:
        found = explained(run, row)
        assert set(found.columns[np.argsort(-np.abs(found.values[: len(found.columns), 0]))[:2]]) == {3, 11}


def test_importance_agrees_with_scikit_learn(trees):
    model, test = as_model(trees), trees.data.split.test
    theirs = permutation_importance(
        SLLCClassifier(),
        trees.dataset.take(test),
        trees.data.test_labels,
        scoring=lambda _, X, y: np.mean(model.scores(X).argmax(axis=1) == y),
        n_repeats=100,
        random_state=0,
    )
    losses = importance(trees).losses
    assert [losses[name].value for name in model.feature_names] == pytest.approx(
        theirs.importances_mean, abs=0.04
    )


def exact_shapley(model, row, others):
    """By the definition: every order, on the user's own table."""
    values, orders = np.zeros((4, model.n_scores)), list(permutations(range(4)))
    for order in orders:
        mixed = others.copy()
        before = model.scores(mixed).mean(axis=0)
        for column in order:
            mixed[row.columns[column]] = row.iloc[0, column]
            after = model.scores(mixed).mean(axis=0)
            values[column] += (after - before) / len(orders)
            before = after
    return values


@pytest.mark.parametrize("budget", [10_000, 400], ids=["every row", "a sample of rows"])
def test_contributions_match_exact_values_within_their_stated_error(monkeypatch, budget):
    monkeypatch.setattr(probing, "_MOST_ROWS", budget)
    frame = mixed_frame(150)
    frame.insert(0, "age", frame["height"] * frame["girth"].fillna(0))
    run = run_on(as_source(frame))
    misses = []
    for row in range(6):
        found = explained(run, row)
        exact = exact_shapley(as_model(run), run.dataset.take([row]), run.dataset.take(run.data.split.train))
        assert found.errors.max() < (0.1 if budget > 400 else 0.6) * np.abs(exact).max()
        misses.append(np.abs(found.values - exact) / found.errors)
    assert np.mean(np.array(misses) < 1) > 0.9
    assert np.max(misses) < 2


def test_an_edit_is_scored_as_the_edited_row_and_the_sum_holds(trees):
    found = explained(trees, 5, edits={0: 25.0, 2: "sand"})
    edited = trees.dataset.take([5]).assign(height=25.0, soil="sand")
    assert found.cells == [25.0, None, "sand"]
    assert found.scores == pytest.approx(as_model(trees).scores(edited)[0])
    assert found.values.sum(axis=0) == pytest.approx(found.scores - found.average)
    assert np.array_equal(explained(trees, 5).values, explained(trees, 5).values)


def test_wide_sparse_data_is_bounded_and_says_what_was_left_out(monkeypatch):
    run = run_on(sparse_source(width=30_000), beta=1e-6)
    scored, score = [], Fitted.scores
    monkeypatch.setattr(
        Fitted, "scores", lambda self, rows: scored.append(rows.shape[0]) or score(self, rows)
    )
    found = explained(run, 1, edits={1: 3.0})
    assert sum(scored) < 12_500
    assert found.names(as_model(run))[-1] == "29,900 other columns"
    assert "Only the 100 columns" in found.sentence()
    assert found.values.sum(axis=0) == pytest.approx(found.scores - found.average)
    assert found.columns[np.abs(found.values).argmax()] == 1
    ranked = importance(run)
    assert set(list(ranked.losses)[:2]) == {"feature 1", "feature 2"}
    assert "29,900 were left out" in ranked.sentence


@pytest.mark.parametrize("source", [as_source(mixed_frame()), sparse_source()], ids=["table", "sparse"])
def test_a_saved_model_compares_with_its_basis_or_else_with_its_centre(source):
    run = run_on(source, recipe="paper")
    model, row = as_model(run), run.dataset.take([0])
    assert contributions(model, row, Background.of_model(model)).average == pytest.approx(
        explained(run, 0).average
    )
    ours = as_model(run_on(source))
    found = contributions(ours, row, Background.of_model(ours))
    assert "group means" in found.sentence()
    assert found.values.sum(axis=0) == pytest.approx(ours.scores(row)[0] - found.average)
    plain = as_model(run_on(source, kernel="none"))
    found = contributions(plain, row, Background.of_model(plain))
    assert "keeps no sample of rows" in found.sentence()
    assert found.values.sum(axis=0) == pytest.approx(plain.scores(row)[0] - found.average)


def test_one_column_gets_the_whole_difference():
    found = explained(run_on(as_source(mixed_frame()[["height", "label"]])), 0)
    assert found.values[0] == pytest.approx(found.scores - found.average)
    assert "sampled" not in found.sentence()

"""The default model on tables with ordinary dirt, and with no option touched."""

import numpy as np
import pandas as pd
import pytest

from sllc_core import ReadOptions, Settings, fit_run, load_builtin, read_dataset
from sllc_core.datasets.split import split_rows
from sllc_core.evaluation.folds import make_folds
from sllc_core.model.model import as_model
from sllc_core.run.chosen import column_weights, recipe_sentence
from sllc_core.run.explanation import run_notices
from sllc_core.run.fit import fit_sllc

MIX = np.array([1e9, 1e4, 1])
"""Gives each different row a number of its own."""


def table(seed=0):
    """The class follows `a`, with a little noise."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(400, 3)).round(3), columns=["a", "b", "c"])
    return frame.assign(label=np.where(frame["a"] + rng.normal(size=400) / 10 > 0, "yes", "no")), rng


def run_on(frame, **settings):
    return fit_sllc(read_dataset(frame), Settings(**settings))


@pytest.mark.parametrize(
    "dirty",
    [
        lambda frame, rng: frame.assign(a=np.where(frame.index % 130 == 1, 1e5, frame["a"])),
        lambda frame, rng: frame.assign(a=np.where(frame.index % 25 == 1, -999, frame["a"])),
        lambda frame, rng: frame.assign(a=np.where((frame["c"] > 0) & (frame["a"] > 0), -999, frame["a"])),
        lambda frame, rng: frame.assign(a=np.exp(2.5 * frame["a"])),
        lambda frame, rng: frame.assign(town=[f"T{each}" for each in rng.integers(0, 120, 400)]),
        lambda frame, rng: frame.assign(label=pd.qcut(frame["a"], 5, list("VWXYZ")), d=rng.normal(size=400)),
        lambda frame, rng: frame.assign(a=np.where(frame["label"] == "yes", np.nan, rng.normal(size=400))),
    ],
    ids=[
        "typos",
        "a sentinel",
        "a common sentinel",
        "a heavy tail",
        "many categories",
        "ordered classes",
        "telling gaps",
    ],
)
def test_dirt_costs_little(dirty):
    assert run_on(dirty(*table())).sllc.accuracy > 0.9


def test_spirals_need_no_setting():
    assert fit_sllc(load_builtin("spirals"), Settings()).sllc.accuracy >= 0.97


@pytest.mark.filterwarnings("ignore::sllc_core.SLLCWarning")
def test_the_class_does_not_flip_back_beyond_the_training_range():
    model = as_model(run_on(table()[0]))
    far = [[a, 0, 0] for a in (2, 5, 50, 1e6, -2, -5, -50, -1e6)]
    assert model.predict(far).tolist() == ["yes"] * 4 + ["no"] * 4


def test_a_useless_column_is_shown_as_weighted_down():
    frame, rng = table()
    run = run_on(frame.assign(town=[f"T{each}" for each in rng.integers(0, 30, 400)]))
    assert next(iter(column_weights(run).items())) == ("a", 1)
    assert "“town”" in recipe_sentence(run).partition("weighted down")[2]
    assert column_weights(run_on(frame, recipe="paper")) == {}


def test_copies_stay_on_one_side_of_the_split_and_of_every_fold():
    frame, rng = table()
    frame = frame[:80].assign(label=rng.choice(["no", "yes"], 80))
    run = run_on(frame.loc[rng.permutation(np.arange(80).repeat(5))])
    rows, split = run.data.prepared(np.arange(400)), run.data.split
    assert not np.isin(rows[split.test] @ MIX, rows[split.train] @ MIX).any()
    assert len(split.test) == pytest.approx(120, abs=10)
    assert run.sllc.accuracy < 0.7
    assert "gives the label away" not in " ".join(run_notices(run))
    for fold in make_folds(rows, run.dataset.labels, 5, 0).parts:
        assert not np.isin(fold.held @ MIX, fold.train @ MIX).any()
    assert "copies of training rows" in " ".join(run_notices(fit_sllc(run.dataset, Settings(recipe="paper"))))


def test_a_single_copy_is_found_and_a_class_of_copies_is_still_split():
    frame = table()[0]
    assert read_dataset(frame.loc[[*range(400), 7]]).copies[-1] == 7
    rare = pd.concat([frame, frame.loc[[7, 7, 7]].assign(a=9.0, label="rare")])
    assert run_on(rare).sllc.confusion.sum(axis=1).all()


@pytest.mark.parametrize("n_columns", [2, 5, 8])
def test_rows_that_repeat_by_nature_are_split_one_by_one(n_columns):
    cells = np.random.default_rng(0).choice(list("pqrs"), (1000, n_columns + 1))
    dataset = read_dataset(pd.DataFrame(cells).add_prefix("x"))
    assert dataset.features.duplicated().any()
    assert np.array_equal(split_rows(dataset, 0.3, 0).test, split_rows(dataset, 0.3, 0, "paper").test)


@pytest.mark.parametrize("settings", [{}, {"kernel": "none"}, {"n_prototypes": 4}])
def test_no_test_row_and_no_label_of_one_changes_the_model(settings):
    frame, rng = table()
    frame.loc[::9, "b"] = np.nan
    others = [
        frame[300:],
        pd.DataFrame(1e3 * rng.normal(size=(70, 3)), columns=list("abc")).assign(label="no"),
    ]
    first, second = (
        fit_run(read_dataset(frame[:300], ReadOptions(), test), Settings(**settings)).calibrated()
        for test in others
    )
    assert np.array_equal(first.sums, second.sums)
    assert first.calibration == second.calibration
    probes = rng.normal(size=(20, 4))
    assert np.array_equal(first.scores(probes), second.scores(probes))

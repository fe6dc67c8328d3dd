"""A run with prototypes, from its settings to its file and its script."""

import runpy
from dataclasses import replace

import numpy as np
import pytest

from sllc_core import Settings, fit_run, load_builtin, load_model, read_dataset, save_model
from sllc_core.export.script import script_text
from sllc_core.run.link import from_query, to_query
from sllc_core.run.stage_cache import StageCache
from sllc_core.studies.tuning import tune
from tests.model.samples import as_source, mixed_frame, run_on, sparse_source
from tests.run.samples import classifier_of

SETTINGS = Settings(n_samples=100, beta=1e-3, n_prototypes=4)
MOONS = load_builtin("moons", n_samples=100)


@pytest.mark.parametrize("source", [as_source(mixed_frame()), sparse_source()], ids=["mixed", "sparse"])
def test_the_run_the_estimator_and_the_file_agree(source, tmp_path):
    run = run_on(source, n_prototypes=6, balanced=True)
    data = run.data
    model = classifier_of(run.settings).fit(data.prepared(data.split.train), data.train_labels)
    assert np.array_equal(model.prototypes_[:, : data.preparation.n_filled], data.prototypes)
    assert data.coordinate_names == ("P1", "P2", "P3", "P4", "P5", "P6", "(constant)")
    assert any("Our extension" in notice and "6 prototypes" in notice for notice in data.notices)
    save_model(run, tmp_path / "model.sllc")
    loaded = load_model(tmp_path / "model.sllc")
    assert np.array_equal(loaded.steps.prototypes, model.prototypes_)
    scores = loaded.decision_function(run.dataset.take(data.split.test))
    assert scores == pytest.approx(model.decision_function(data.prepared(data.split.test)))


def test_balancing_learns_the_prototypes_again():
    cache, uneven = StageCache(), read_dataset(as_source(mixed_frame().iloc[np.r_[0:80:3, 1:20:3]]))
    first, second = (fit_run(uneven, replace(SETTINGS, balanced=each), cache) for each in (False, True))
    assert not np.allclose(first.data.prototypes, second.data.prototypes)


def test_a_link_says_off_for_none():
    assert to_query(Settings())["n_prototypes"] == "off"
    assert from_query({"n_prototypes": "off"}, SETTINGS).settings.n_prototypes is None
    assert "Using off instead" in from_query({"n_prototypes": "auto"}).notices[0]


def test_tuning_keeps_the_count_unless_asked_for_the_fewest():
    kept = tune(MOONS, replace(SETTINGS, n_prototypes=3, sigma=0.2))
    assert (kept.settings.n_prototypes, kept.chosen["sigma"]) == (3, None)
    assert "n_prototypes" not in kept.chosen  # a number that is set during the search stays
    assert "3 prototypes" in kept.describe()
    assert tune(MOONS, replace(SETTINGS, n_prototypes=3), fewest_prototypes=True).settings.n_prototypes in (
        4,
        8,
    )


def test_the_script_learns_the_same_ones(tmp_path):
    run = fit_run(MOONS, SETTINGS)
    (tmp_path / "script.py").write_text(script_text(run))
    again = runpy.run_path(str(tmp_path / "script.py"))["run"]
    assert np.array_equal(again.data.prototypes, run.data.prototypes)

"""Imports, pickles and scripts from release 1.0.0 keep working. released/README.md describes the files."""

import gzip
import json
import pickle
import runpy
import warnings
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import InconsistentVersionWarning

import sllc_core
from sllc_core._old_paths import MOVED

RELEASED = Path(__file__).with_name("released")
EXPECTED = json.loads((RELEASED / "expected.json").read_text())


@pytest.fixture(scope="module")
def unpickled():
    with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
        return pickle.loads(gzip.decompress((RELEASED / "objects.pickle.gz").read_bytes()))


def answer(fitted):
    rows = np.array(EXPECTED["rows"])
    return fitted.decision_function(rows) if hasattr(fitted, "predict") else fitted.similarity(rows, rows)


@pytest.mark.parametrize("path", MOVED)
def test_an_old_path_leads_somewhere(path):
    import_module(f"sllc_core.{path}")


def test_a_path_that_never_existed_is_still_an_error():
    with pytest.raises(ModuleNotFoundError):
        import_module("sllc_core.data.nothing")


def test_the_imports_that_the_manual_printed():
    from sllc_core.data.catalogue import load_builtin
    from sllc_core.experiments.comparison.overfitting import overfitting
    from sllc_core.experiments.comparison.protocol import Protocol

    assert load_builtin is sllc_core.load_builtin
    protocol = Protocol(lmnn_steps=(2,), itml_slack_costs=(100.0,))
    moons = load_builtin("moons", n_samples=40)
    *_, curves = overfitting(moons, protocol, methods=["lmnn", "itml"], runs=1, components=[2])
    assert curves.complete
    assert curves.comparisons[2].summaries


@pytest.mark.parametrize("name", EXPECTED["answers"])
def test_a_pickle_gives_the_answers_that_it_gave(unpickled, name):
    np.testing.assert_allclose(answer(unpickled[name]), EXPECTED["answers"][name], rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("name", [name for name in EXPECTED["answers"] if name != "Model"])
def test_a_pickled_estimator_can_be_cloned_and_fitted_again(unpickled, name):
    assert type(unpickled[name]) is getattr(sllc_core, name)
    assert np.isfinite(answer(clone(unpickled[name]).fit(EXPECTED["X"], EXPECTED["y"]))).all()


@pytest.mark.parametrize("name", ["SLLCClassifier", "SLLCClassifierCV", "Model"])
def test_a_pickle_can_be_saved_as_a_model(unpickled, name, tmp_path):
    sllc_core.save_model(unpickled[name], tmp_path / "model.sllc")
    np.testing.assert_allclose(
        answer(sllc_core.load_model(tmp_path / "model.sllc")), EXPECTED["answers"][name]
    )


def test_pickled_settings_have_every_field(unpickled):
    assert asdict(unpickled["Settings"]) == asdict(sllc_core.Settings("iris", beta=0.01))
    assert replace(unpickled["ReadOptions"]) == sllc_core.ReadOptions(label="species")


def test_an_exported_script_prints_what_it_printed(capsys):
    runpy.run_path(str(RELEASED / "script.txt"))
    assert capsys.readouterr().out == EXPECTED["printed"]

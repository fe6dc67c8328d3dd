import numpy as np
import pytest

from sllc_core import Settings, dataset_from_points, fit_run, load_builtin, read_dataset, select_classes
from sllc_core.errors import DataError, SettingsError
from sllc_core.export.report import report_html
from sllc_core.export.script import script_text
from sllc_core.model.model import as_model
from sllc_core.run.data import describing
from sllc_core.studies.tuning import tune
from tests.model.samples import as_source, mixed_frame

TWO = ("setosa", "virginica")


def test_only_the_settings_classes_are_fitted():
    run = fit_run(load_builtin("iris"), Settings("iris", classes=TWO))
    assert (run.dataset.classes, len(run.dataset), len(run.similarities)) == (TWO, 100, 1)
    with pytest.raises(DataError, match="no class"):
        fit_run(load_builtin("iris"), Settings(classes=("setosa", "rose")))


def test_tuning_sees_the_same_classes_and_so_no_test_row():
    iris, settings = load_builtin("iris"), Settings("iris", classes=TWO, kernel="none")
    assert tune(iris, settings) == tune(select_classes(iris, TWO), settings)


def test_a_run_records_the_set_that_it_was_given():
    run = fit_run(load_builtin("iris"), Settings(beta=0.01))
    assert run.settings == Settings("iris", beta=0.01)
    assert (as_model(run).settings["dataset"], as_model(run).settings["n_samples"]) == ("iris", None)
    assert "moons" not in script_text(run)


def test_settings_that_are_true_stay_as_they_are():
    assert fit_run(load_builtin("moons"), Settings()).settings == Settings()


def test_a_file_s_run_claims_no_built_in_set():
    run = fit_run(read_dataset(as_source(mixed_frame())), Settings(n_samples=50))
    assert run.settings == Settings("upload")
    with pytest.raises(SettingsError, match="name of the file"):
        script_text(run)


def test_another_seed_of_the_data_is_in_the_report_and_the_model():
    run = fit_run(load_builtin("xor", n_samples=60, seed=5), Settings(seed=2))
    recorded = as_model(run).settings
    assert [recorded[name] for name in ("dataset", "n_samples", "seed", "data_seed")] == ["xor", 60, 2, 5]
    assert "<dt>data_seed</dt><dd>5</dd>" in report_html(run)
    assert "data_seed" not in fit_run(load_builtin("xor", n_samples=60, seed=2), Settings(seed=2)).record()


def test_a_generated_set_too_large_for_a_link_counts_as_points():
    assert describing(load_builtin("moons", n_samples=100_001), Settings()) == Settings("drawn")


@pytest.mark.parametrize(
    "make",
    [
        lambda: load_builtin("wine"),
        lambda: select_classes(load_builtin("iris"), TWO),
        lambda: load_builtin("moons", n_samples=80, noise=0.0),
        lambda: load_builtin("spirals", n_samples=80, noise=0.5, seed=9),
        lambda: dataset_from_points(np.random.default_rng(0).normal(size=(30, 2)), np.arange(30) % 2, "ab"),
    ],
    ids=["another set", "chosen classes", "another shape", "another seed", "points"],
)
def test_the_script_loads_the_data_that_was_fitted(make):
    run, script = fit_run(make(), Settings(beta=0.01)), {}
    exec(script_text(run), script)
    assert script["run"].dataset.fingerprint == run.dataset.fingerprint
    assert script["run"].record() == run.record()
    assert np.array_equal(script["run"].similarities[0].A_, run.similarities[0].A_)

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from sllc_core.datasets.catalogue import load_builtin
from sllc_core.run.fit import fit_run
from sllc_core.run.settings import FIELDS, Settings, flag_of
from sllc_ui import APP
from tests.run.samples import other_value


def test_json_has_the_promised_fields_and_the_numbers_of_the_library(sllc):
    code, out, _ = sllc("fit", "ionosphere", "--json", "--seed", 3, "--beta", 0.1)
    printed, run = json.loads(out), fit_run(load_builtin("ionosphere"), Settings(seed=3, beta=0.1))
    assert code == 0
    assert (printed["rows"], printed["features"], printed["classes"]) == (351, 33, {"bad": 126, "good": 225})
    assert printed["accuracy"] == {"sllc": run.sllc.accuracy, "cosine": run.cosine.accuracy}
    assert printed["landmarks"] == {"sllc": 1, "cosine": len(run.cosine.landmarks)}
    assert any("V2" in notice for notice in printed["notices"])


def test_a_file_with_overrides_and_a_test_file(sllc, tmp_path):
    for name, rows in (("train", 30), ("test", 8)):
        lines = [f"{'ab'[row % 2]};{row % 2},{row % 7};{row % 5};{row % 3}" for row in range(rows)]
        (tmp_path / name).write_text("\n".join(["kind;size;code;junk", *lines]))
    flags = ["--label", "kind", "--drop", "junk", "--type", "code=category", "--test", tmp_path / "test"]
    printed = json.loads(sllc("fit", tmp_path / "train", "--json", *flags)[1])
    assert (printed["train_rows"], printed["test_rows"], printed["features"]) == (30, 8, 2)
    assert printed["read_as"]["decimal"] == ","
    assert printed["read_as"]["types"]["code"] == "category"


def test_l21_lists_the_features_kept(sllc):
    out = sllc("fit", "pima", "--regularizer", "l21", "--kernel", "none", "--beta", 0.2)[1]
    assert "Features kept for “pos”: glucose" in out


@pytest.mark.parametrize("asking", ["--tune", "--n-prototypes=auto"])
def test_the_printed_tuned_flags_give_the_tuned_model(sllc, asking):
    data = ["fit", "moons", "--n-samples", 100, "--recipe", "paper"]
    tuned = sllc(*data, asking)[1].splitlines()
    flags = next(line for line in tuned if line.startswith("Tuned: "))
    assert sllc(*data, *flags.split()[1:])[1].splitlines() == [line for line in tuned if line != flags]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["fit", "mnist"], "no file or built-in set"),
        (["fit", "."], "folder"),
        (["fit", "iris", "--beta", "0"], "beta must be"),
        (["fit", "iris", "--sigma", "wide"], "sigma must be"),
        (["fit", "iris", "--kernel", "rbf"], "gaussian"),
        (["fit", "iris", "--label", "x"], "built-in"),
        (["fit", "iris", "--type", "x"], "COLUMN=number"),
        (["fit", "iris", "--colour"], "No such option"),
        (["fit"], "DATA"),
    ],
)
def test_a_refusal_is_one_line_on_standard_error(sllc, arguments, words):
    code, out, err = sllc(*arguments)
    assert code != 0
    assert (out, err.count("\n")) == ("", 1)
    assert words in err


def test_heavy_modules_wait_until_they_are_needed():
    script = (
        "import sys, sllc_ui.cli; assert not {'sklearn', 'pandas'} & set(sys.modules);"
        "import app, sllc_ui.pages.explore;"
        "assert not {'cvxpy', 'dask'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=APP.parent, check=False).returncode == 0


@pytest.mark.parametrize("name", [name for name in FIELDS if name not in ("dataset", "tuned")])
def test_every_setting_has_a_flag(sllc, name):
    flag, value = flag_of(name), other_value(name)
    if isinstance(value, bool):
        flags = [flag if value else f"--no-{flag[2:]}"]
    else:
        flags = [f"{flag}={each}" for each in (value if isinstance(value, tuple) else [value])]
    printed = json.loads(sllc("fit", "moons", "--json", *flags)[1])
    assert printed["settings"][name] == json.loads(json.dumps(value))


def test_a_flag_takes_auto_as_the_link_does(sllc):
    assert sllc("fit", "iris", "--sigma", "auto", "--n-components", "auto") == sllc("fit", "iris")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("arguments", [["fit", "iris"], ["--version"]])
def test_a_full_standard_output_is_one_line(arguments):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "sllc_ui.cli", *arguments]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "No space left" in done.stderr


def test_a_closed_standard_output_is_one_line(sllc, monkeypatch):
    with monkeypatch.context() as closed:
        closed.setattr(sys, "stdout", None)
        code, _, error = sllc("fit", "iris")
    assert (code, error.count("\n"), "Standard output is closed" in error) == (1, 1, True)


def test_a_closed_pipe_is_quiet_as_windows_reports_it(sllc, monkeypatch):
    def failing(*error):
        def app(**_):
            raise OSError(errno.EINVAL, "Invalid argument", *error)

        return app

    with Path(os.devnull).open("w") as output, monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(sys, "stdout", output)
        windows.setattr("sllc_ui.cli.app", failing())
        assert sllc("fit iris") == (0, "", "")
        windows.setattr("sllc_ui.cli.app", failing("a?.csv"))
        with pytest.raises(OSError, match="Invalid argument"):
            sllc("fit iris")


def test_a_folder_that_cannot_be_written_is_refused_before_the_fit(sllc, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("pathlib.Path.touch", refuse)  # the superuser can write to any real folder
    monkeypatch.setattr("sllc_core.run.fit.fit_sllc", lambda *_, **__: pytest.fail("It was fitted."))
    code, _, error = sllc("fit", "iris", "--save", tmp_path / "model.sllc")
    assert (code, "folder cannot be written (permission denied)" in error) == (1, True)


@pytest.mark.parametrize("name", ["moons", "pima"])
def test_a_tiny_sigma_is_blamed_and_beta_is_not(sllc, name):
    notices = " ".join(json.loads(sllc("fit", name, "--sigma", 0.01, "--json")[1])["notices"])
    assert ("Raise σ" in notices, "Lower β" in notices) == (True, False)


def test_wide_sparse_data_is_learned_with_no_flag(sllc, tmp_path):
    random, labels = np.random.default_rng(0), np.arange(2000) % 5 < 2
    words = [
        np.r_[random.integers(400, 20_000, 60), random.integers(0, 200, 2) + 200 * label] for label in labels
    ]
    lines = (" ".join(f"{word + 1}:1" for word in np.unique(row)) for row in words)
    path = tmp_path / "wide.svm"
    path.write_text("\n".join(f"{int(label)} {line}" for label, line in zip(labels, lines, strict=True)))
    found = json.loads(sllc("fit", path, "--json")[1])
    assert found["accuracy"]["sllc"] >= found["baselines"]["logistic"] - 0.02 > found["majority_rate"]


def test_what_the_recipe_chose_gives_the_same_model_when_typed(sllc):
    automatic = json.loads(sllc("fit", "iris", "--json")[1])
    chosen = automatic["chosen"]
    flags = [f"{flag_of(name)}={chosen[name]}" for name in ("beta", "sigma", "n_components")]
    typed = json.loads(sllc("fit", "iris", "--json", *flags)[1])
    assert (typed["accuracy"], typed["chosen"]) == (automatic["accuracy"], chosen)
    assert next(iter(chosen["column_weights"])).startswith("petal")
    assert f"our automatic recipe, which chose β = {chosen['beta']:g}" in sllc("fit", "iris")[1]


def test_a_search_that_finds_nothing_better_says_so(sllc):
    assert "nothing that was tried clearly beat" in sllc("fit", "blobs", "--n-samples", 100, "--tune")[1]


def test_a_threshold_for_many_classes_is_refused_before_the_search(sllc, monkeypatch):
    monkeypatch.delattr("sllc_core.studies.tuning.tune")
    code, _, error = sllc("fit", "iris", "--tune", "--threshold", 0.5)
    assert (code, error.count("\n")) == (1, 1)
    assert "two classes" in error

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from sllc_core import load_model, save_model
from sllc_core.model.reasons.contributions import Background
from tests.model.samples import as_source, mixed_frame, run_on

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def model_and_file(tmp_path, trees):
    save_model(trees, tmp_path / "trees.sllc")
    mixed_frame().to_csv(tmp_path / "trees.csv", index=False)


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_fit_writes_every_file_and_predict_agrees_with_it(sllc):
    flags = ("--save", "m.sllc", "--report", "r.html", "--script", "s.py", "--csv", "out/tables")
    code, out, _ = sllc("fit", "trees.csv", "--json", "--beta", "0.1", *flags)
    assert code == 0
    accuracy = json.loads(out)["accuracy"]["sllc"]
    assert load_model("m.sllc").test_accuracy == accuracy
    assert all(f"{accuracy:.1%}" in Path(name).read_text("utf-8") for name in ("r.html", "s.py"))
    assert len(list(Path("out/tables").iterdir())) == 4
    code, out, err = sllc("predict", "m.sllc", "trees.csv")
    answers = {row["row"]: row["prediction"] for row in rows(out)}
    assert (code, len(answers)) == (0, 90)
    assert all(
        answers[row["row"]] == row["prediction"]
        for row in rows(Path("out/tables/predictions.csv").read_text())
    )
    assert "Filled 5 missing cells" in err
    assert "The accuracy is" in err


def test_identifiers_come_along_and_output_goes_to_a_file(sllc):
    frame = mixed_frame().drop(columns="label").assign(id=[f"T{at}" for at in range(90)])
    frame.to_csv("new.txt", index=False, sep="~")
    assert sllc("predict", "trees.sllc", "new.txt", "--separator", "~", "--output", "p.csv")[:2] == (0, "")
    found = rows(Path("p.csv").read_text())
    by_class = [f"{kind}_{name}" for kind in ("score", "probability") for name in ("ash", "elm", "oak")]
    assert list(found[0]) == ["row", "prediction", *by_class, "id"]
    assert [row["id"] for row in found] == frame["id"].tolist()


@pytest.mark.parametrize(("header", "name"), [(True, "id"), (False, "column 1")])
def test_the_rows_of_a_test_file_keep_their_identifiers(sllc, header, name):
    for file, seed in (("a.csv", 0), ("b.csv", 1)):
        frame = mixed_frame(seed=seed)
        frame.insert(0, "id", [f"T{seed}x{at}" for at in range(90)])
        frame.loc[3, "label"] = None
        frame.to_csv(file, index=False, header=header or not seed)
    assert sllc("fit", "a.csv", "--test", "b.csv", "--csv", "out")[0] == 0
    found = rows(Path("out/predictions.csv").read_text())
    assert list(found[0])[-3:] == ["probability_oak", name, "cosine_prediction"]
    assert [row[name] for row in found] == frame["id"].drop(3).tolist()


@pytest.mark.parametrize("first", [4_000_000_000_001, 2**60 + 1])
def test_a_long_stored_identifier_keeps_its_digits(sllc, first):
    mixed_frame().assign(id=range(first, first + 90)).to_parquet("new.parquet")
    found = rows(sllc("predict", "trees.sllc", "new.parquet")[1])
    assert [row["id"] for row in found] == [str(first + at) for at in range(90)]


def test_explain_gives_terms_that_sum_to_the_scores(sllc, trees):
    scores = rows(sllc("predict", "trees.sllc", "trees.csv")[1])[6]
    _, out, err = sllc("predict", "trees.sllc", "trees.csv", "--explain", "7")
    terms, columns = map(rows, out.split("\n\n"))
    model = load_model("trees.sllc")
    averages = model.fitted.scores(Background.of_model(model).rows).mean(axis=0)
    for name, average in zip(model.classes, averages, strict=True):
        total = sum(float(row["term"]) for row in terms if row["scores_for"] == name)
        assert total == pytest.approx(float(scores[f"score_{name}"]))
        shares = {row["column"]: float(row["contribution"]) for row in columns if row["scores_for"] == name}
        assert shares.keys() == {"height", "girth", "soil"}
        assert sum(shares.values()) == pytest.approx(total - average)
    assert "compare the row with 32 group means" in err
    assert "average score of 32 group means" in err


def test_explain_prints_rounding_noise_as_zero(sllc):
    save_model(run_on(as_source(mixed_frame()), kernel="none", recipe="paper"), "plain.sllc")
    centre = load_model("plain.sllc").steps.scaling.offset[0]
    mixed_frame()[:1].assign(height=centre + 1e-14).to_csv("row.csv", index=False)
    columns = rows(sllc("predict", "plain.sllc", "row.csv", "--explain", "1")[1].split("\n\n")[1])
    zeros = [row["column"] for row in columns if float(row["contribution"]) == float(row["error"]) == 0]
    assert zeros == ["height"] * 3


def test_the_second_class_wins_above_the_threshold(sllc):
    save_model(run_on(as_source(mixed_frame(classes=("ash", "elm")))), "two.sllc")
    plain = rows(sllc("predict", "two.sllc", "trees.csv")[1])
    moved = rows(sllc("predict", "two.sllc", "trees.csv", "--threshold", "-2.5")[1])
    assert moved != plain
    assert [row["prediction"] == "elm" for row in moved] == [float(row["score"]) > -2.5 for row in plain]
    assert "cannot be nan" in sllc("predict", "two.sllc", "trees.csv", "--threshold", "nan")[2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("predict", "trees.csv", "trees.sllc"), "not an SLLC model file"),
        (("predict", "none.sllc", "trees.csv"), "no model file"),
        (("predict", "trees.sllc", "short.csv"), "missing 1 column used in training: “soil”"),
        (("predict", "trees.sllc", "trees.csv", "--explain", "91"), "no row 91"),
        (("predict", "trees.sllc", "trees.csv", "--threshold", "1"), "two classes, and this has 3"),
        (("predict", "trees.sllc", "trees.csv", "--drop", "soil"), "Leave out --drop"),
        (("predict", "trees.sllc", "trees.csv", "--output", "./trees.csv"), "already uses that file"),
        (("fit", "trees.csv", "--save", "trees.csv"), "already uses that file"),
        (("fit", "trees.csv", "--save", "a", "--report", "a"), "already uses that file"),
        (("fit", "trees.csv", "--save", "nowhere/m.sllc"), "folder does not exist"),
        (("fit", "trees.csv", "--csv", "trees.csv"), "Cannot make the folder"),
    ],
)
def test_a_refusal_is_one_line(sllc, arguments, cause):
    mixed_frame().drop(columns="soil").to_csv("short.csv", index=False)
    code, out, err = sllc(*arguments)
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert cause in err


def test_output_is_utf8_in_any_locale_and_a_closed_pipe_is_quiet(tmp_path):
    classes = ("frêne", "楢")
    save_model(run_on(as_source(mixed_frame(classes=classes))), tmp_path / "m.sllc")
    mixed_frame(30_000, classes=classes).to_csv(tmp_path / "many.csv", index=False)
    command = [sys.executable, "-m", "sllc_ui.cli", "predict", tmp_path / "m.sllc", tmp_path / "many.csv"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, env=environment, **pipes) as process:
        start = b"".join(process.stdout.readline() for _ in range(20)).decode("utf-8")
        process.stdout.close()
        errors = process.stderr.read().decode()
    assert {row["prediction"] for row in rows(start)} == set(classes)
    assert process.returncode == 0
    assert all(line.startswith("Note: ") for line in errors.splitlines())


def test_the_model_is_saved_even_if_the_baseline_is_interrupted(sllc, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("sllc_core.run.fit.CosineSimilarity.fit", interrupt)
    assert sllc("fit", "iris", "--save", "iris.sllc")[0] == 130
    assert load_model("iris.sllc").classes == ("setosa", "versicolor", "virginica")


def test_held_out_predictions_say_whose_row_it_is(sllc):
    rows = [f"person {row},{row % 2 + row % 7 / 10},{'ab'[row % 2]}\n" for row in range(40)]
    Path("people.csv").write_text("name,x,kind\n" + "".join(rows))
    assert sllc("fit", "people.csv", "--csv", "out")[0] == 0
    found = list(csv.DictReader(io.StringIO(Path("out/predictions.csv").read_text("utf-8-sig"))))
    assert [each["name"] for each in found] == [f"person {int(each['row']) - 1}" for each in found]

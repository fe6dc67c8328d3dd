import json

import pytest

from sllc_core.errors import DownloadError
from sllc_core.studies.comparison import reproduction, sweep


@pytest.mark.parametrize(
    "line",
    [
        "moons --methods sllc,linear-svm",
        "moons --methods sllc --methods linear-svm",
        "--methods linear-svm SLLC moons",
        "moons --methods=sllc, linear-svm",
    ],
)
def test_a_list_can_be_written_in_any_way(sllc, line):
    record = json.loads(sllc(f"compare {line} --runs 2 --n-samples 60 --json").out)
    assert [row["method"] for row in record["results"]] == ["sllc", "sllc", "linear-svm"]
    assert [len(row["splits"]) for row in record["results"]] == [2, 2, 2]


def test_published_figures_stand_only_beside_the_papers_own_data(sllc, tmp_path):
    assert "75.94" in sllc("compare pima --methods sllc --runs 1").out
    assert "published" not in sllc("compare rings --n-samples 60 --methods sllc --runs 1").out
    (tmp_path / "pima").write_text(
        "x,y,kind\n" + "".join(f"{i % 7},{i % 5},{'ab'[i % 2]}\n" for i in range(40))
    )
    printed = sllc("compare --methods sllc --runs 1 --label kind --kernel none", tmp_path / "pima")
    assert "28 training and 12 test rows" in printed.out
    assert "published" not in printed.out


def test_the_overfitting_table(sllc):
    printed = sllc("compare moons --n-samples 60 --overfitting --components 2 6 --methods sllc --runs 1")
    first_cells = [line.split()[1] for line in printed.out.splitlines() if line.startswith("|")]
    assert first_cells == ["components", "----------", "2", "6"] * 2


def test_reproduce_prints_three_tables_and_names_a_missing_set(sllc, monkeypatch):
    working = reproduction.load_builtin

    def offline(name, **options):
        if name == "splice":
            raise DownloadError("No network.")
        return working(name, **options)

    monkeypatch.setattr(reproduction, "load_builtin", offline)
    line = "reproduce --datasets ionosphere splice --methods sllc --runs 2"
    printed, record = sllc(line), json.loads(sllc(line, "--json").out)
    linear = record["datasets"]["ionosphere"]["results"][0]
    assert printed.code == 0
    for text in (f"{100 * linear['accuracy']:.2f} (1)", "93.25 (1)", "k-NN", "5.36", "splice was not run"):
        assert text in printed.out
    assert linear["published"] == {"accuracy": 0.9325, "landmarks": 1, "learn_seconds": 5.36}
    assert sllc("reproduce --datasets splice") == (1, "", "sllc: No network.\n")


def test_ctrl_c_prints_what_is_finished_and_the_next_run_resumes(sllc, monkeypatch):
    working, started = sweep.score_similarity, []

    def interrupted(method, repeat):
        started.append(repeat.run)
        if len(started) == 2:
            raise KeyboardInterrupt
        return working(method, repeat)

    monkeypatch.setattr(sweep, "score_similarity", interrupted)
    line = "reproduce --datasets ionosphere --methods sllc --runs 2"
    printed = sllc(line)
    assert (printed.code, "1 of 2 splits" in printed.out) == (130, True)
    assert "ionosphere: 2 splits" in sllc(line).out
    sllc(line, "--fresh")
    assert started == [0, 1, 1, 0, 1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("reproduce --datasets pima iris", "no dataset of the paper 'iris'"),
        ("reproduce --methods svm", "no method 'svm'"),
        ("reproduce --runs 0", "number of runs"),
        ("reproduce --seed -1", "seed"),
        ("compare moons --jobs 0", "number of jobs"),
        ("compare moons --beta 1", "--beta"),
        ("compare moons --components 3", "--overfitting"),
        ("compare moons --overfitting --components many", "whole number"),
        ("compare moons --overfitting --methods rbf-svm", "no similarity 'rbf-svm'"),
    ],
)
def test_a_refusal_is_one_line(sllc, line, cause):
    printed = sllc(line)
    assert printed.code != 0
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err


def test_the_untuned_methods_are_labelled_and_only_for_compare(sllc):
    line = "compare --methods sllc logistic boosting moons --n-samples 60 --runs 2"
    printed = sllc(line).out
    assert "Logistic regression (untuned)" in printed
    assert "Gradient boosting (untuned)" in printed
    record = json.loads(sllc(line, "--json").out, parse_constant=pytest.fail)
    assert [row["classifier"] for row in record["results"]][-2:] == ["untuned", "untuned"]
    assert "There is no method 'boosting'" in sllc("reproduce --methods boosting").err


@pytest.mark.parametrize("study", ["", "--overfitting --components 2"])
def test_compare_follows_the_recipe_and_says_which(sllc, study):
    line = f"compare moons --n-samples 60 --methods sllc --runs 1 {study}"
    assert "of our automatic recipe" in sllc(line).out
    assert "of the paper's recipe" in sllc(line, "--recipe", "paper").out


def test_reproduce_keeps_the_papers_recipe(sllc):
    record = json.loads(sllc("reproduce --datasets pima --methods sllc --runs 1 --json").out)
    assert record["datasets"]["pima"]["protocol"]["recipe"] == "paper"

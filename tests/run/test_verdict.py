import json

import numpy as np
import pytest
from scipy.stats import binomtest

from sllc_core import Settings, fit_run, load_builtin, read_dataset
from sllc_core.baselines import untuned
from sllc_core.run.baselines import fit_baselines, ready_baselines
from sllc_core.run.explanation import run_notices
from sllc_core.run.faults import fault_of
from sllc_core.run.fit import fit_sllc
from sllc_core.run.stage_cache import StageCache
from sllc_core.run.verdict import verdict
from sllc_ui.cli import main
from tests.model.samples import run_on
from tests.run.rare_class import RARE_CSV


def test_on_credit_the_majority_lies_within_the_interval(shared):
    sentence = verdict(run_on(shared / "inputs" / "credit-g.arff", recipe="paper"))
    assert "does not clearly beat always answering “good” (73.3% against 70.0%)" in sentence
    assert "cannot be told apart from cosine" in sentence
    assert sentence.endswith("does worst on “bad”, missing 44 of 90.")


def test_a_real_gap_to_cosine_is_called_by_the_paired_test():
    run = fit_run(load_builtin("moons"), Settings(beta=1.0, recipe="paper"))
    ours, theirs = (each.predictions == each.labels for each in run.outcomes)
    assert binomtest(sum(ours & ~theirs), sum(ours != theirs)).pvalue < 0.001
    assert "clearly beats" in verdict(run)
    assert "is behind cosine on these rows (p < 0.001)" in verdict(run)


def test_balanced_classes_are_judged_by_balanced_accuracy():
    run = fit_run(load_builtin("pima"), Settings(balanced=True))
    assert f"({run.sllc.balanced_accuracy:.1%} against 50.0%, balanced)" in verdict(run)


@pytest.mark.parametrize("fit", [fit_run, fit_sllc])
def test_it_does_not_wait_for_cosine(fit):
    sentence = verdict(fit(load_builtin("rings"), Settings()))
    assert ("cosine" in sentence) == (fit is fit_run)
    assert sentence.endswith("and gets every test row right.")


def test_the_baselines_join_it_once_fitted_and_the_better_comes_first():
    run = fit_sllc(load_builtin("rings"), Settings(kernel="none"))
    assert "Untuned" not in verdict(run)
    logistic, boosting = (np.mean(each.predictions == run.data.test_labels) for each in fit_baselines(run))
    better = f"Untuned gradient boosting ({boosting:.1%}, p < 0.001) is clearly better than SLLC."
    assert f"{better} Untuned logistic regression ({logistic:.1%})" in verdict(run)


def test_only_the_split_and_the_class_weights_refit_the_baselines():
    data, cache = load_builtin("moons", n_samples=100), StageCache()
    fitted = fit_baselines(fit_sllc(data, Settings(), cache))
    moved = Settings(beta=1.0, gamma=0.5, reasonable_fraction=0.5, sigma=2.0, l1_penalty=1.0, threshold=0.2)
    assert ready_baselines(fit_sllc(data, moved, cache)) is fitted
    for other in (Settings(seed=1), Settings(test_share=0.5), Settings(balanced=True)):
        assert ready_baselines(fit_sllc(data, other, cache)) == ()


def test_a_threshold_does_not_count_against_sllc():
    data, cache = load_builtin("moons"), StageCache()
    plain, moved = (fit_run(data, Settings(threshold=threshold), cache) for threshold in (0.0, 3.0))
    fit_baselines(plain)
    assert moved.sllc.accuracy < plain.sllc.accuracy - 0.1
    assert "clearly better" not in verdict(moved)
    assert "behind cosine" not in verdict(moved)
    assert verdict(moved).endswith(f"compared with SLLC at threshold 0 ({plain.sllc.accuracy:.1%}).")


@pytest.mark.parametrize(("threshold", "favoured", "name"), [(-1.0, 1, "pos"), (1.0, 0, "neg")])
def test_it_says_what_a_threshold_buys(threshold, favoured, name):
    data, cache = load_builtin("pima"), StageCache()
    runs = [fit_sllc(data, Settings(threshold=each), cache) for each in (0.0, threshold)]
    before, now = (run.sllc.confusion[favoured] for run in runs)
    assert now[favoured] > before[favoured]
    assert f"finds {now[favoured]} of {now.sum()} “{name}”, against {before[favoured]} at 0." in verdict(
        runs[1]
    )


def test_one_answer_is_never_called_better_than_a_rival(tmp_path):
    (tmp_path / "rare.csv").write_text(RARE_CSV)
    fit_baselines(run := fit_sllc(read_dataset(tmp_path / "rare.csv"), Settings()))
    assert "for every test row" in verdict(run)
    assert "clearly worse" not in verdict(run)
    assert verdict(run).count("% balanced") == 2


def test_it_says_when_the_baselines_had_a_sample(monkeypatch):
    monkeypatch.setattr(untuned, "MOST_ROWS", 100)
    fit_baselines(run := fit_sllc(load_builtin("moons"), Settings()))
    assert verdict(run).endswith("Gradient boosting was fitted on 100 of the 350 training rows.")


@pytest.mark.parametrize(
    ("name", "fields", "opening", "changes"),
    [
        ("pima", {"threshold": 1e6}, "SLLC answers “neg” for every test row", {"threshold": 0}),
        ("pima", {"threshold": -1.5}, "SLLC does worse than always answering “neg”", {"threshold": 0}),
        ("rings", {"kernel": "none"}, "SLLC ", {"kernel": "gaussian"}),
        ("pima", {"sigma": 0.01}, "SLLC answers", {"sigma": None}),
        ("pima", {"beta": 100.0, "kernel": "none", "scaling": "none"}, "SLLC answers", {"beta": None}),
        ("moons", {"beta": 100.0, "regularizer": "l21"}, "SLLC answers “blue” for", {"beta": None}),
        (
            "pima",
            {"recipe": "paper", "gamma": 10.0, "kernel": "none", "scaling": "none"},
            "SLLC ",
            {"recipe": "auto"},
        ),
        ("moons", {"l1_penalty": 1000.0}, "SLLC answers “blue” for", {"l1_penalty": Settings.l1_penalty}),
    ],
)
@pytest.mark.filterwarnings("ignore:No landmark")
def test_a_fault_comes_first_and_once_and_its_remedy_ends_it(name, fields, opening, changes):
    run = fit_sllc(load_builtin(name), Settings(**fields))
    fault = fault_of(run)
    assert verdict(run).startswith(fault.text)
    assert fault.text.startswith(opening)
    said = " ".join([verdict(run), *run_notices(run)])
    assert said.count("always answering") + said.count("for every") == 1
    assert fault.remedy.changes == changes
    assert fault_of(fit_sllc(run.dataset, run.settings.changed(**changes))) is None


def test_the_command_opens_with_one_answer_and_its_flag_helps(tmp_path, capsys):
    def printed(*flags):
        with pytest.raises(SystemExit):
            main(["fit", str(tmp_path / "rare.csv"), *flags])
        return capsys.readouterr().out

    (tmp_path / "rare.csv").write_text(RARE_CSV)
    first, *rest = printed().splitlines()
    assert first.startswith("Warning: SLLC answers “stays” for every test row.")
    assert first.endswith("with --balanced.")
    assert {"Logistic", "Boosting"} <= {line.partition(" ")[0] for line in rest}
    assert "Untuned" in " ".join(rest)
    assert "every test row" not in " ".join(rest)
    record = json.loads(printed("--json"))
    assert record["notices"][0] == first.removeprefix("Warning: ")
    assert record["baselines"].keys() == {"logistic", "boosting"}
    assert all(0.85 < share < 1 for share in record["baselines"].values())
    assert "\nSLLC clearly beats always answering “stays”" in printed("--balanced")


@pytest.mark.parametrize("beta", [None, 0.001])
def test_the_papers_own_beta_is_not_sent_back_to_automatic_which_would_change_nothing(tmp_path, beta):
    random, labels = np.random.default_rng(0), np.arange(2000) % 5 < 2
    words = [
        np.r_[random.integers(400, 20_000, 60), random.integers(0, 200, 2) + 200 * each] for each in labels
    ]
    lines = (" ".join(f"{word + 1}:1" for word in np.unique(row)) for row in words)
    path = tmp_path / "wide.svm"
    path.write_text("\n".join(f"{int(label)} {line}" for label, line in zip(labels, lines, strict=True)))
    run = fit_sllc(read_dataset(path), Settings(recipe="paper", beta=beta))
    changes = fault_of(run).remedy.changes
    assert fit_sllc(run.dataset, run.settings.changed(**changes)).sllc.accuracy > run.sllc.accuracy + 0.1

import pytest
from scipy.stats import binomtest

from sllc_core import Settings, fit_run, load_builtin
from sllc_core.run.fit import fit_sllc
from sllc_core.run.verdict import verdict
from tests.model.samples import run_on


def test_on_credit_the_majority_lies_within_the_interval(shared):
    sentence = verdict(run_on(shared / "inputs" / "credit-g.arff"))
    assert "does not clearly beat always answering “good” (73.3% against 70.0%)" in sentence
    assert "cannot be told apart from cosine" in sentence
    assert sentence.endswith("does worst on “bad”, missing 44 of 90.")


def test_a_real_gap_to_cosine_is_called_by_the_paired_test():
    run = fit_run(load_builtin("moons"), Settings(beta=1.0))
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

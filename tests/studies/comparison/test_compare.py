from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from sllc_core import SLLCClassifier
from sllc_core.datasets import limits
from sllc_core.datasets.catalogue import load_builtin
from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import DataError, SettingsError, SolverError
from sllc_core.estimators.embedding import Embedding
from sllc_core.evaluation.intervals import CORRECTED_T, MCNEMAR, WEIGHTED_Z
from sllc_core.evaluation.methods import (
    METHODS,
    ON_PROTOTYPES,
    REFERENCE,
    SIMILARITIES,
    TUNED_METHODS,
    UNTUNED,
    Entrant,
    entrants,
)
from sllc_core.evaluation.scores import accuracy
from sllc_core.run.baselines import fit_baselines
from sllc_core.run.fit import fit_sllc
from sllc_core.run.settings import Settings
from sllc_core.studies.comparison import search, sweep
from sllc_core.studies.comparison.maps import fit_similarities
from sllc_core.studies.comparison.overfitting import overfitting
from sllc_core.studies.comparison.protocol import Protocol, Repetition
from sllc_core.studies.comparison.search import Choice, refit_linear
from sllc_core.studies.comparison.sweep import compare
from sllc_core.studies.learned import Learned


def last(stages):
    *_, final = stages
    return final


def table(features, labels, n_train=None):
    names = tuple(map(str, getattr(features, "columns", range(features.shape[1]))))
    classes = tuple(map(str, range(labels.max() + 1)))
    return Dataset("table", features, names, "class", classes, labels, np.arange(len(labels)) + 1, n_train)


def mixed_table(rows=120):
    rng = np.random.default_rng(0)
    labels = np.arange(rows) % 3
    size = np.where(rng.random(rows) < 0.1, np.nan, rng.normal(2.0 * (labels == 2), 0.3))
    colour = pd.Categorical(np.where(labels == 0, "red", "blue"), ["blue", "green", "red"])
    return table(pd.DataFrame({"size": size, "colour": colour}), labels)


def test_every_method_is_scored_and_results_arrive_split_by_split(moons, quick):
    stages = list(compare(moons, quick, runs=3))
    assert [len(stage.outcomes) for stage in stages] == [0, 4, 6, 12, 18]  # at first without LMNN and ITML
    assert [stage.complete for stage in stages] == [False, False, False, False, True]
    summaries = stages[-1].summaries
    assert list(summaries) == entrants(METHODS)
    assert (summaries[REFERENCE].size, summaries[REFERENCE].difference) == (1, None)
    assert summaries[Entrant("lmnn", "knn")].size == 70
    for entrant, summary in summaries.items():
        assert 0.75 < summary.accuracy.value <= summary.accuracy.high <= 1
        if entrant != REFERENCE:
            assert summary.difference.test == CORRECTED_T
            expected = summary.accuracy.value - summaries[REFERENCE].accuracy.value
            assert summary.difference.value == pytest.approx(expected)


def test_changing_the_test_rows_changes_nothing_learned_or_chosen(quick):
    data = replace(mixed_table(), n_train=90)
    features, labels = data.features.copy(), data.labels.copy()
    features.loc[90:, "size"], features.loc[100:, "colour"] = np.linspace(-50, 500, 30), "green"
    labels[90:] = np.roll(labels[90:], 1)
    changed = replace(data, features=features, labels=labels)

    before, after = (last(compare(each, quick, methods=TUNED_METHODS)).summaries for each in (data, changed))
    assert len(before) == 12
    for entrant in before:
        [first], [second] = before[entrant].scores, after[entrant].scores
        assert first.accuracy > second.accuracy
        for name in ("chosen", "size", "train_accuracy", "validation_accuracy", "n_components"):
            assert getattr(first, name) == getattr(second, name)

    before, after = (dict(fit_similarities(each, quick)) for each in (data, changed))
    for method in SIMILARITIES:
        points = before[method].data.train
        np.testing.assert_array_equal(points, after[method].data.train)
        for first, second in zip(
            before[method].outcome.classifiers, after[method].outcome.classifiers, strict=True
        ):
            np.testing.assert_array_equal(first.alpha_, second.alpha_)
            np.testing.assert_array_equal(
                *(c.similarity_.similarity(points, points) for c in (first, second))
            )


def test_the_maps_and_the_classifier_give_the_scored_model(moons, quick):
    comparison, maps = last(compare(moons, quick, runs=1)), dict(fit_similarities(moons, quick))
    for method in SIMILARITIES:
        [score] = comparison.summaries[Entrant(method, "linear")].scores
        assert (maps[method].accuracy, maps[method].chosen) == (score.accuracy, score.chosen)
    sllc, X, y = maps["sllc"], moons.features.to_numpy(), moons.labels
    model = SLLCClassifier(
        **{name: value for name, value in sllc.chosen.items() if name != "C"}, recipe="paper"
    )
    model.fit(X[sllc.data.split.train], y[sllc.data.split.train])
    assert model.similarities_[0].cost_ == pytest.approx(sllc.chosen["C"])
    np.testing.assert_array_equal(model.predict(X[sllc.data.split.test]), sllc.outcome.predictions)


def test_multiplications_follow_from_the_shapes(moons, quick):
    protocol = replace(quick, n_components=5, n_prototypes=4)
    found = last(compare(moons, protocol, methods=TUNED_METHODS, runs=1)).summaries
    costs = {entrant.title: each.multiplications for entrant, each in found.items()}
    sizes = {entrant.title: each.size for entrant, each in found.items()}
    kernel_pca = 70 * 2 + 70 * 5
    assert costs["SLLC, sparse linear"] == kernel_pca + 7
    assert costs["LMNN, sparse linear"] == kernel_pca + 6 * 6 + 8
    assert costs["Cosine, sparse linear"] == kernel_pca + 6
    assert costs["Cosine, k-NN"] == kernel_pca + 7 * 70
    assert (costs["Linear SVM"], costs["RBF SVM"]) == (2, 3 * sizes["RBF SVM"])
    assert costs["SLLC on prototypes"] == 4 * 2 + 4 * 4 + 6


def test_prototypes_are_learned_once_for_both_methods_and_never_from_the_rows_that_score_them(
    moons, quick, monkeypatch
):
    fits, fit = [], Embedding.fit_transform
    monkeypatch.setattr(
        Embedding,
        "fit_transform",
        lambda self, X, y: fits.append((len(X), self.n_prototypes)) or fit(self, X, y),
    )
    found = last(compare(moons, quick, methods=ON_PROTOTYPES, runs=1)).summaries
    chosen = {each.scores[0].chosen["n_prototypes"] for each in found.values()}
    assert sorted(fits) == [(50, 4), (50, 8), (50, 16), *((70, count) for count in sorted(chosen))]


def test_an_embedding_past_the_limit_is_refused_before_it_is_made(moons, quick, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EMBEDDED_CELLS", 500)
    curves = last(overfitting(moons, quick, components=[2, 6], methods=["sllc"], runs=1))
    assert list(curves.curve(REFERENCE)) == [2]
    assert "at most 5 components" in curves.notes[0]
    with pytest.raises(DataError, match="at most 5 components"):
        next(compare(moons, quick))
    assert last(compare(moons, quick, methods=["linear-svm"], runs=1)).summaries


def test_three_classes_with_categories_and_missing_cells(quick):
    comparison = last(compare(mixed_table(), quick, runs=1))
    assert not comparison.problems
    assert min(summary.accuracy.value for summary in comparison.summaries.values()) > 0.85


def test_wide_sparse_data_skips_the_full_matrix_methods_and_says_why(quick):
    labels = np.arange(80) % 2
    noise = sparse.random_array((80, 1500), density=0.001, rng=0)
    features = sparse.hstack([sparse.csr_array(np.eye(2)[labels].repeat(20, axis=1)), noise], format="csr")
    comparison = last(compare(table(features, labels), quick, runs=2))
    assert {entrant.method for entrant in comparison.summaries} == set(METHODS) - {"lmnn", "itml"}
    assert min(summary.accuracy.value for summary in comparison.summaries.values()) > 0.9
    assert [text.split(".")[0] for text in comparison.problems] == ["LMNN was skipped", "ITML was skipped"]
    assert "this data has 1,541" in comparison.problems[0]


def test_a_given_split_is_run_once_with_an_exact_test(moons, quick):
    comparison = last(compare(replace(moons, n_train=60), quick, methods=["SLLC", "cosine"], runs=50))
    assert (comparison.runs, comparison.n_train, comparison.n_test) == (1, 60, 40)
    assert comparison.summaries[Entrant("cosine", "knn")].difference.test == MCNEMAR


def test_balanced_accuracy_is_not_fooled_by_a_majority(quick):
    noise = table(pd.DataFrame({"x": np.random.default_rng(0).normal(size=200)}), (np.arange(200) < 20) * 1)
    methods = ["sllc", "cosine"]
    comparison = last(compare(noise, replace(quick, balanced=True), methods=methods, runs=1))
    summary = comparison.summaries[Entrant("cosine", "knn")]
    assert summary.accuracy.value == pytest.approx(summary.scores[0].accuracy)
    assert summary.accuracy.value < 0.7 < summary.scores[0].right().mean()
    assert summary.difference.test == WEIGHTED_Z


def test_subsampling_is_stated(moons, quick):
    small = replace(quick, lmnn_rows=30, max_basis=20, rbf_svm_rows=50, rbf_svm_tuning_rows=30)
    assert set(last(compare(moons, small, methods=["lmnn", "rbf-svm"], runs=1)).notes) == {
        "LMNN learned its distance from 30 of the 70 training rows.",
        "Kernel PCA was fitted on 20 of the 70 training rows.",
        "The RBF SVM was tuned on 30 and fitted on 50 of the 70 training rows.",
    }


def test_one_failed_point_does_not_end_the_comparison(moons, quick, monkeypatch):
    working = sweep.score_similarity

    def failing(method, repeat):
        if (method, repeat.run) == ("cosine", 1):
            raise MemoryError("Too large.")
        return working(method, repeat)

    monkeypatch.setattr(sweep, "score_similarity", failing)
    comparison = last(compare(moons, quick, methods=["cosine", "sllc"], runs=3))
    assert [summary.runs for summary in comparison.summaries.values()] == [2, 3, 2, 3]
    assert comparison.problems == ("Cosine was skipped on 1 of 3 splits. MemoryError: Too large.",)


def test_a_setting_that_cannot_be_solved_is_passed_over_and_stated(moons, quick, monkeypatch):
    working = Learned.linear

    def failing(self, l1_penalty, class_weight):
        if l1_penalty == 0.01:
            raise SolverError("No vertex.")
        return working(self, l1_penalty, class_weight)

    monkeypatch.setattr(Learned, "linear", failing)
    summary = last(compare(moons, quick, methods=["cosine"], runs=1)).summaries[Entrant("cosine", "linear")]
    assert summary.scores[0].chosen["l1_penalty"] == 1
    assert summary.notes == ("Some of Cosine's settings could not be solved, and were passed over.",)


def test_a_penalty_that_empties_the_refitted_model_is_lowered(moons, quick):
    repeat = Repetition(moons, replace(quick, l1_penalties=(1e4, 1e3, 0.1, 0.01)), 0)
    setting = search.GridPoint("unit", 0)
    with sweep.tuning_conditions(lambda: None):
        learned = search.fit_setting("cosine", repeat, repeat.final, setting).learned
        fit = refit_linear("cosine", repeat.protocol, learned, Choice(setting, 0.9, 1e4))
    assert fit.l1_penalty == 0.1


def test_overfitting_curves(quick):
    curves = last(
        overfitting(load_builtin("ionosphere"), quick, components=[40, 2], methods=["lmnn"], runs=1)
    )
    curve = curves.curve(Entrant("lmnn", "linear"))
    assert curves.complete
    assert [summary.scores[0].n_components for summary in curve.values()] == list(curve) == [2, 40]
    assert curve[40].train_accuracy > curve[2].train_accuracy + 0.05


def test_overfitting_says_when_components_run_out(moons, quick):
    curves = last(
        overfitting(moons, replace(quick, kernel="none"), components=[500], methods=["sllc"], runs=1)
    )
    assert curves.notes[0].startswith("Of 500 components, at most")


def test_the_protocol_follows_the_users_settings():
    assert Protocol.from_settings(Settings(recipe="paper")) == Protocol()
    chosen = {"seed": 3, "kernel": "none", "balanced": True, "test_share": 0.5}
    assert Protocol.from_settings(Settings(beta=5, **chosen)) == Protocol(recipe="auto", **chosen)


def test_what_a_search_chose_is_dropped_and_what_the_user_chose_stays():
    settings = Settings(sigma=0.5, n_prototypes=4, n_components=7, tuned=("sigma", "n_prototypes"))
    assert Protocol.from_settings(settings) == Protocol(recipe="auto", n_components=7)


@pytest.mark.parametrize("balanced", [False, True])
def test_the_untuned_methods_score_as_in_a_runs_verdict(balanced):
    data, settings = load_builtin("iris"), Settings(seed=3, balanced=balanced)
    found = last(compare(data, Protocol.from_settings(settings), methods=UNTUNED, runs=1)).summaries
    run = fit_sllc(data, settings)
    for baseline in fit_baselines(run):
        [score] = found[Entrant(baseline.method, "untuned")].scores
        assert score.accuracy == accuracy(baseline.predictions, run.data.test_labels, balanced)
        assert (score.chosen, score.size) == ({}, {"logistic": 3, "boosting": 300}[baseline.method])
    assert found[Entrant("logistic", "untuned")].multiplications == 3 * 4
    assert 300 <= found[Entrant("boosting", "untuned")].multiplications <= 300 * 5


@pytest.mark.parametrize("arguments", [{"methods": ["svm"]}, {"methods": []}, {"runs": 0}])
def test_bad_requests_are_refused(moons, arguments):
    with pytest.raises(SettingsError):
        last(compare(moons, **arguments))


def test_training_rows_of_one_class_are_refused(quick):
    data = table(pd.DataFrame({"x": np.arange(20.0)}), np.arange(20) // 10, n_train=10)
    with pytest.raises(DataError, match="only one class"):
        last(compare(data, quick))


def test_too_few_rows_to_tune_on():
    with pytest.raises(DataError, match="none to tune on"):
        last(compare(table(pd.DataFrame({"x": np.arange(4.0)}), np.arange(4) % 2)))

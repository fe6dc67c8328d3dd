import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from sllc_core.datasets.catalogue import load_builtin
from sllc_core.evaluation.methods import REFERENCE, Entrant
from sllc_core.evaluation.scores import Attempt
from sllc_core.export.comparison import split_table, summary_table
from sllc_core.export.spreadsheet import csv_text
from sllc_core.figures import comparison as figures
from sllc_core.figures.comparison import TunedMaps, gap_figure, overfitting_figures
from sllc_core.run.settings import Settings
from sllc_core.studies.comparison.overfitting import overfitting
from sllc_core.studies.comparison.published import PAPER_SETS
from sllc_core.studies.comparison.reproduction import Reproduction
from sllc_core.studies.comparison.tables import slide_tables
from sllc_ui.pages.compare import verdict
from sllc_ui.pages.compare.work import draw_maps


def trace(figure, name):
    return next(each for each in figure.to_plotly().data if each.name == name)


def test_the_size_chart_takes_plain_points():
    points = [figures.SizePoint("sllc", 1, 0.969, "<b>"), figures.SizePoint("sllc", 8, 0.9655, hollow=True)]
    chart = figures.size_chart("Published", points, "landmarks").to_plotly()
    assert [(*each.x, *each.y) for each in chart.data] == [
        (1, pytest.approx(96.9)),
        (8, pytest.approx(96.55)),
    ]
    assert [each.showlegend for each in chart.data] == [True, False]
    assert (chart.layout.xaxis.title.text, chart.data[0].text) == ("landmarks", ("&lt;b&gt;",))
    assert figures.size_chart("Nothing", [], "landmarks").to_plotly().layout.annotations


def test_the_charts_show_each_interval_cost_and_difference(breast):
    ours, point = breast.summaries[REFERENCE], trace(figures.accuracy_figure(breast), "SLLC")
    assert (*point.x, *point.y) == pytest.approx((ours.multiplications, 100 * ours.accuracy.value))
    assert point.y[0] - point.error_y.arrayminus[0] == pytest.approx(100 * ours.accuracy.low)
    gaps = {each.y[0]: each.x[0] for each in figures.difference_figure(breast).to_plotly().data}
    theirs = breast.summaries[Entrant("linear-svm", "svm")].accuracy.value
    assert gaps["Linear SVM"] == pytest.approx(100 * (theirs - ours.accuracy.value))


def test_the_curves_are_the_training_and_test_accuracy(brief):
    data = load_builtin("moons", n_samples=60)
    first, *_, last = overfitting(data, brief, components=(2, 8), methods=["sllc"], runs=1)
    linear, _, gap, _ = (figure.to_plotly() for figure in overfitting_figures(last))
    points = last.curve(REFERENCE).values()
    assert list(linear.data[0].y) == pytest.approx([100 * each.train_accuracy for each in points])
    assert list(linear.data[1].y) == pytest.approx([100 * each.accuracy.value for each in points])
    assert gap.data[0].y == pytest.approx(linear.data[0].y - linear.data[1].y)
    assert all(figure.to_plotly().layout.annotations for figure in overfitting_figures(first))
    assert set(summary_table(last.comparisons.values())["n_components"]) == {2, 8}


def test_each_map_shows_the_same_rows_and_the_errors_that_its_title_counts():
    data = load_builtin("iris")
    *_, maps = draw_maps(data, Settings(dataset="iris", seed=3, n_components=4))
    rows = []
    for picture in maps.pictures:
        wrong = len(picture.spec["marks"]["errors"])
        assert f"{1 - wrong / 45:.1%} test accuracy" in picture.title
        rows.append(set(picture.spec["ids"][picture.spec["scene"]["rows"]["isDrawn"] == 1]))
    assert len(rows[0]) == 150
    assert rows == [rows[0]] * 4


def test_wide_sparse_data_gets_two_maps_and_the_reason_for_the_others():
    data = load_builtin("moons", n_samples=40)
    features = sparse.csr_array(sparse.random(40, 1200, density=0.02, random_state=0))
    data = replace(data, features=features, feature_names=tuple(map(str, range(1200))))
    *_, maps = draw_maps(data, Settings())
    assert [each.spec["kind"] for each in maps.pictures] == ["map", "map", "message", "message"]
    assert [problem[:16] for problem in maps.problems] == ["LMNN was skipped", "ITML was skipped"]
    assert len(TunedMaps().pictures) == 4


def test_the_papers_tables_hold_ours_only_for_sets_that_ran(breast):
    done = Reproduction(("breast",), breast.methods, {"breast": breast}, {})
    linear = slide_tables(done, PAPER_SETS)[0]
    assert [row[:2] for row in linear.rows[:3]] == [
        ("breast", "ours"),
        ("", "published"),
        ("ionosphere", "published"),
    ]
    assert linear.rows[2][2:] == ("89.81 (52.93)", "93.25 (1)")
    gap = trace(gap_figure(done, "linear"), "SLLC").y[0]
    assert gap == pytest.approx(100 * breast.summaries[REFERENCE].accuracy.value - 96.90)


def test_the_csv_has_every_digit_and_no_formula(breast):
    summary = list(csv.DictReader(io.StringIO(csv_text(summary_table([breast], with_published=True)))))
    assert float(summary[1]["accuracy"]) == breast.summaries[REFERENCE].accuracy.value
    assert (summary[1]["published_accuracy"], summary[-1]["published_accuracy"]) == ("0.969", "")
    skipped = Attempt("lmnn", 0, problem="Too wide.")
    named = replace(breast, dataset="=1+1.csv", outcomes=(*breast.outcomes, skipped))
    splits = list(csv.DictReader(io.StringIO(csv_text(split_table([named])))))
    assert {row["dataset"] for row in splits} == {"'=1+1.csv"}
    assert (len(splits), splits[-1]["notes"]) == (11, "Too wide.")


def scripted(comparison, gaps):
    """Ten splits on which each entrant leads SLLC by its gap, give or take a point."""
    model = comparison.outcomes[0].scores[0]
    wobble = np.resize([0.01, -0.01], 10)
    outcomes = [
        Attempt(
            each.method, run, (replace(model, entrant=each, accuracy=0.8 + gap + bool(gap) * wobble[run]),)
        )
        for run in range(10)
        for each, gap in ({REFERENCE: 0.0} | gaps).items()
    ]
    methods = ("sllc", *(each.method for each in gaps))
    return replace(comparison, methods=methods, runs=10, outcomes=tuple(outcomes))


def test_the_verdict_names_wins_losses_and_what_stays_open(breast):
    # The corrected standard error is 0.0077, so a gap of 0.02 has p = 0.029: below 0.05, but not 0.05 / 3.
    gaps = {Entrant("cosine", "linear"): -0.02, Entrant("lmnn", "knn"): 0.001, Entrant("rbf-svm", "svm"): 0.1}
    comparison = scripted(breast, gaps)
    sentence = verdict.verdict(comparison)
    assert "less accurate than the RBF SVM; and more accurate than Cosine." in sentence
    assert "cannot tell SLLC from the rest, though it allows gaps of up to 1.8 points" in sentence
    assert "is the RBF SVM: 90.0%" in verdict.cheapest(comparison)
    assert "the gap to Cosine could be chance" in sentence
    assert verdict.verdict(replace(comparison, runs=20)).startswith("Provisional, with 10 of 20 splits")
    waiting = replace(comparison, methods=(*comparison.methods, "itml"))
    assert verdict.verdict(waiting).startswith("Provisional, with some methods still to come.")


def test_the_widest_gap_between_training_and_test_is_named(breast):
    comparison = scripted(breast, {Entrant("lmnn", "knn"): -0.1})
    gap = 100 * (breast.outcomes[0].scores[0].train_accuracy - 0.8)
    sentence = verdict.overfitting_gaps(50, comparison)
    assert f"{gap + 10:.1f} points, for LMNN with k-NN" in sentence
    assert sentence.endswith(f"it is {gap:.1f}.")


def test_one_split_is_said_to_speak_for_one_training_set(breast):
    once = replace(breast, runs=1, outcomes=tuple(each for each in breast.outcomes if each.run == 0))
    assert "McNemar" in verdict.caveats(once)
    assert "one training set" in verdict.caveats(once)
    assert verdict.verdict(replace(breast, outcomes=())) == ""

import csv
import re
from itertools import islice

import pytest

from sllc_core.export.comparison import split_table
from sllc_core.export.spreadsheet import csv_file
from sllc_core.progress import silent
from sllc_core.studies.comparison import sweep
from sllc_ui.pages.compare import runner
from tests import visiting
from tests.datasets.test_downloads import FILES, cache, server  # noqa: F401
from tests.visiting import ask, choose, click, go_back, mounted, rerun, text, visitor, widget

SMALL = {"n_samples": "60", "rivals": "cosine", "splits": "2"}
SMALLEST = {"n_samples": "40", "rivals": "none", "splits": "1"}


@pytest.fixture(autouse=True)
def studies_run_at_once(started, monkeypatch, tmp_path):
    monkeypatch.setenv("SLLC_CACHE_DIR", str(tmp_path))


@pytest.fixture
def data_counts_as_large(monkeypatch):
    monkeypatch.setattr(runner, "_MOST_ROWS", 0)


@pytest.fixture
def computed(monkeypatch):
    """The split of every similarity that is really computed."""
    runs, score = [], sweep.score_similarity
    monkeypatch.setattr(
        sweep, "score_similarity", lambda name, repeat: runs.append(repeat.run) or score(name, repeat)
    )
    return runs


def opened(**query):
    return visiting.opened("Compare", **query)


def test_small_data_is_compared_unasked_once_for_all_and_run_adds_the_rest(computed, started):
    query = SMALL | {"rivals": "linear-svm", "splits": "6"}
    app = opened(**query)
    assert "Provisional, with 5 of 6 splits" in text(app.markdown)
    assert "the kernel embedding, which this one is denied" in text(app.caption)
    assert text(opened(**query).markdown) == text(app.markdown)
    assert computed == [0, 1, 2, 3, 4]
    click(rerun(app), "run:accuracy")
    assert computed == [0, 1, 2, 3, 4, 5]
    assert app.button(key="run:accuracy").disabled

    assert "SLLC scores" in text(go_back(app, rivals="none").markdown)
    assert (len(computed), len(started)) == (6, 2)


def test_splits_finished_for_other_rivals_are_shown_on_coming_back():
    query = SMALL | {"rivals": "linear-svm", "splits": "6"}
    app = opened(**query)
    assert "Provisional" in text(app.markdown)
    click(go_back(app, rivals="linear-svm,rbf-svm"), "run:accuracy")
    assert "Provisional" not in text(go_back(app, **query).markdown)
    assert "SLLC scores" in text(app.markdown)


def test_nothing_starts_by_itself_after_cancel_or_in_place_of_a_requested_run(started):
    started.are_held = True
    app = opened(**SMALL)
    choose(app, "dataset", "iris")
    assert [bool(job.owners) for job in started] == [False, True]
    click(app, "cancel:accuracy")
    choose(app, "dataset", "rings")
    assert [bool(job.owners) for job in started] == [False, False]
    click(app, "run:accuracy")
    choose(app, "dataset", "iris")
    assert [bool(job.owners) for job in started] == [False, False, True]


def test_own_data_is_compared_for_each_visitor_apart(started):
    started.are_held = True
    first, second = (opened(dataset="drawn", rivals="cosine") for _ in range(2))
    assert [job.owners for job in started] == [{visitor(first)}, {visitor(second)}]


def test_the_progress_bar_hears_of_a_result_and_cancel_keeps_it(started):
    started.are_held = True
    app = opened(**SMALL)
    poll = mounted(app)["progress-accuracy"]["address"]
    assert ask(poll).json() == [0, "Starting", False]
    *_, started[0].result = started.work(progress=lambda share, message: None)
    assert ask(poll).json()[2]
    assert "These are the results so far" in text(click(app, "cancel:accuracy").info)
    assert "SLLC scores" in text(app.markdown)
    assert ask(poll).status_code == 410


def test_the_sidebars_prototypes_reach_only_their_two_methods_which_are_marked_as_ours(started):
    app = opened(n_samples="60", splits="1", n_prototypes="4")
    found = started[-1].result.summaries
    counts = {entrant.method: each.scores[0].chosen.get("n_prototypes") for entrant, each in found.items()}
    assert (counts["sllc"], counts["sllc-prototypes"], counts["cosine-prototypes"]) == (None, 4, 4)
    assert "our extension" in text(app.caption)


def test_results_for_other_settings_or_data_are_labelled_and_kept(data_counts_as_large):
    app = click(opened(**SMALL), "run:accuracy")
    first = text(app.markdown)
    assert "SLLC scores" in first
    assert not app.warning

    choose(app, "splits", 3)
    assert "Provisional, with 2 of 3 splits" in text(app.markdown)

    choose(app, "splits", 2)
    choose(app, "dataset", "iris")
    assert text(app.warning) == "These results are for other data: moons, not iris."
    click(app, "run:accuracy")
    assert not app.warning

    assert text(go_back(app, **SMALL, dataset="moons").markdown) == first
    assert not app.warning


def test_settings_that_the_comparison_tunes_leave_its_results_current(data_counts_as_large):
    app = click(opened(**SMALL), "run:accuracy")
    assert not go_back(app, beta="3", gamma="0.5", l1_penalty="2", normalization="box").warning
    assert "scaling “Automatic” (now “As given”)" in text(go_back(app, scaling="none").warning)
    assert "σ auto (now 2)" in text(go_back(app, sigma="2").warning)


def test_unusable_choices_in_a_link_give_the_defaults(data_counts_as_large):
    app = opened(compare="<b>", rivals="svm,?", splits="-4")
    assert widget(app, "splits").value == 10
    assert widget(opened(splits="7"), "splits").value == 7


def test_the_paper_needs_no_data_of_the_visitors_and_says_whose_figures_it_shows():
    app = opened(compare="paper", dataset="upload", sets="breast", paper_rivals="none", paper_splits="1")
    assert "None was computed here" in text(app.markdown)
    click(app, "run:paper")
    assert "“Ours” was computed by this app" in text(app.markdown)
    assert "breast: 1 split" in text(app.caption)


def test_the_paper_can_be_run_again_after_a_failed_download(server):  # noqa: F811
    server.files = {}
    app = opened(compare="paper", sets="breast,svmguide1", paper_rivals="none", paper_splits="1")
    assert "the server answered 404" in text(click(app, "run:paper").caption)
    assert not app.button(key="run:paper").disabled
    server.files = FILES
    said = text(click(app, "run:paper").caption)
    assert "svmguide1: " in said
    assert "404" not in said
    assert app.button(key="run:paper").disabled
    assert server.requests == ["/svmguide1", "/svmguide1", "/svmguide1.t"]


def test_the_overfitting_experiment_resumes_and_repeats_no_point(started, computed):
    started.are_held = True
    app = opened(compare="overfitting", n_samples="20", curve_rivals="none", curve_splits="1")
    click(app, "run:overfitting")
    _, started[0].result = islice(started.work(progress=silent), 2)
    click(app, "cancel:overfitting")
    assert computed == [0]
    started.are_held = False
    click(app, "run:overfitting")
    assert computed == [0, 0, 0]
    click(choose(app, "curve_splits", 2), "run:overfitting")
    assert computed == [0, 0, 0, 1, 1, 1]
    assert started[-1].result.complete


def test_there_is_no_verdict_without_a_rival():
    said = text(opened(**SMALLEST).markdown)
    assert re.search(r"^SLLC scores [^*]* multiplications\. No rival has a result", said)
    app = click(opened(compare="overfitting", n_samples="20", curve_rivals="none"), "run:overfitting")
    assert "On the test rows" not in text(app.caption)


@pytest.mark.parametrize("section", ["accuracy", "maps", "paper"])
def test_presenter_mode_does_not_speak_of_the_sidebar(section):
    app = opened(**SMALLEST, dataset="breast", compare=section, presenter="1")
    assert "our settings" in text(app.caption)
    assert "sidebar" not in text([*app.caption, *app.markdown])


def test_the_overfitting_experiment_keeps_to_the_rows_that_there_are(started):
    app = opened(compare="overfitting", n_samples="20", curve_rivals="none", curve_splits="1")
    assert widget(app, "up_to").options == ["up to 2", "up to 5", "up to 10"]
    click(app, "run:overfitting")
    assert list(started[-1].result.comparisons) == [2, 5, 10]


@pytest.mark.parametrize("section", ["accuracy", "maps", "overfitting"])
@pytest.mark.parametrize(("recipe", "name"), [("auto", "our automatic"), ("paper", "the paper's")])
def test_each_section_names_its_recipe(section, recipe, name):
    assert f"embedding of {name} recipe" in text(opened(**SMALLEST, compare=section, recipe=recipe).caption)


def test_it_says_that_what_a_search_chose_is_left_out():
    said = "What the search chose is not used"
    assert said in text(opened(**SMALLEST, sigma="0.5", tuned='["sigma"]').caption)
    assert said not in text(opened(**SMALLEST, sigma="0.5").caption)


def test_the_untuned_methods_can_be_added_and_reach_the_csv(started):
    app = opened(**SMALL | {"rivals": "logistic,boosting"})
    assert "comparisons are counted instead" in text(app.caption)
    [job] = started
    rows = csv.DictReader(csv_file(split_table([job.result])).decode("utf-8-sig").splitlines())
    untuned = [row for row in rows if row["classifier"] == "untuned"]
    assert [row["method"] for row in untuned] == ["logistic", "boosting"] * 2
    assert all(row["validation_accuracy"] == "" and float(row["multiplications"]) > 0 for row in untuned)

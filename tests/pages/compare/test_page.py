import csv
import pickle
import queue

import pytest
from streamlit.testing.v1 import AppTest

from sllc_core.export.comparison import split_table
from sllc_core.export.spreadsheet import csv_file
from sllc_core.progress import silent
from sllc_core.studies.comparison import sweep
from sllc_ui.cli.serve import APP
from sllc_ui.pages.compare import runner
from sllc_ui.session import jobs
from sllc_ui.session.jobs import Job, UnaskedJob

SMALL = {"n_samples": "60", "rivals": "cosine", "splits": "2"}


@pytest.fixture(autouse=True)
def jobs_run_at_once(monkeypatch, tmp_path):
    """In this process, but through a pickle, as a real job is."""

    def start(job, work):
        for result in pickle.loads(pickle.dumps(work))(progress=silent):
            job.receive("result", result)
        job.receive("done")

    monkeypatch.setattr(Job, "start", start)
    monkeypatch.setattr(jobs, "_LEADERS", {})
    monkeypatch.setenv("SLLC_CACHE_DIR", str(tmp_path))


@pytest.fixture
def data_counts_as_large(monkeypatch):
    monkeypatch.setattr(runner, "_MOST_ROWS", 0)


@pytest.fixture
def computed(monkeypatch):
    """The split of every similarity that is really computed."""
    runs, score = [], sweep.score_similarity
    monkeypatch.setattr(
        sweep, "score_similarity", lambda name, trial: runs.append(trial.run) or score(name, trial)
    )
    return runs


def opened(**query):
    app = AppTest.from_file(str(APP), default_timeout=120).switch_page("pages/Compare.py")
    app.query_params.update(query)
    return finished(app)


def finished(element):
    app = element.run()
    assert not app.exception
    return app


def text(elements):
    return " ".join(each.value for each in elements).replace("\\", "").replace("\u2060", "")


def test_small_data_is_compared_unasked_once_for_all_and_run_adds_the_rest(computed):
    query = SMALL | {"rivals": "linear-svm", "splits": "6"}
    app = finished(opened(**query))
    assert "Provisional, with 5 of 6 splits" in text(app.markdown)
    assert "the kernel embedding, which this one is denied" in text(app.caption)
    assert text(opened(**query).markdown) == text(app.markdown)
    assert computed == [0, 1, 2, 3, 4]
    finished(app.button(key="run:accuracy").click())
    assert computed == [0, 1, 2, 3, 4, 5]
    assert app.button(key="run:accuracy").disabled

    app.query_params.update(rivals="none")
    assert "SLLC scores" in text(finished(app).markdown)
    assert (len(computed), len(app.session_state["jobs:accuracy"])) == (6, 2)


def test_splits_finished_for_other_rivals_are_shown_on_coming_back():
    query = SMALL | {"rivals": "linear-svm", "splits": "6"}
    app = opened(**query)
    assert "Provisional" in text(app.markdown)
    app.query_params.update(rivals="linear-svm,rbf-svm")
    finished(finished(app).button(key="run:accuracy").click())
    app.query_params.update(query)
    assert "Provisional" not in text(finished(app).markdown)
    assert "SLLC scores" in text(app.markdown)


def test_nothing_starts_by_itself_after_cancel_or_in_place_of_a_requested_run(monkeypatch):
    started = []
    monkeypatch.setattr(Job, "start", lambda job, work: started.append(job))
    app = opened(**SMALL)
    finished(app.selectbox(key="dataset").set_value("iris"))
    assert [job.status for job in started] == ["cancelled", "queued"]
    finished(app.button(key="cancel:accuracy").click())
    finished(app.selectbox(key="dataset").set_value("rings"))
    assert len(started) == 2
    finished(app.button(key="run:accuracy").click())
    finished(app.selectbox(key="dataset").set_value("iris"))
    assert [job.status for job in started[2:]] == ["queued"]


def test_a_visitor_takes_over_shared_work_that_another_cancels(monkeypatch):
    started = queue.Queue()
    monkeypatch.setattr(Job, "start", lambda job, work: started.put(job))
    first, second, own = (UnaskedJob("", lambda: True, shared=key) for key in ("moons", "moons", None))
    first.start(None)
    first.receive("result", "some splits")
    second.start(None)
    own.start(None)
    first.cancel()
    assert [started.get(timeout=30) for _ in range(3)] == [first, own, second]
    assert (second.result, second.active, own.result) == ("some splits", True, None)


def test_the_sidebars_prototypes_reach_only_their_two_methods_which_are_marked_as_ours():
    app = opened(n_samples="60", splits="1", n_prototypes="4")
    found = app.session_state["jobs:accuracy"][-1].result.summaries
    counts = {entrant.method: each.scores[0].chosen.get("n_prototypes") for entrant, each in found.items()}
    assert (counts["sllc"], counts["sllc-prototypes"], counts["cosine-prototypes"]) == (None, 4, 4)
    assert "our extension" in text(app.caption)


def test_results_for_other_settings_or_data_are_labelled_and_kept(data_counts_as_large):
    app = finished(opened(**SMALL).button(key="run:accuracy").click())
    first = text(app.markdown)
    assert "SLLC scores" in first
    assert not app.warning

    finished(app.selectbox(key="splits").set_value(3))
    assert "Provisional, with 2 of 3 splits" in text(app.markdown)

    finished(app.selectbox(key="splits").set_value(2))
    finished(app.selectbox(key="dataset").set_value("iris"))
    assert text(app.warning) == "These results are for other data: moons, not iris."
    finished(app.button(key="run:accuracy").click())
    assert not app.warning

    app.query_params.update(SMALL | {"dataset": "moons"})
    assert text(finished(app).markdown) == first
    assert not app.warning


def test_settings_that_the_comparison_tunes_leave_its_results_current(data_counts_as_large):
    app = finished(opened(**SMALL).button(key="run:accuracy").click())
    app.query_params.update(beta="3", gamma="0.5", l1_penalty="2", normalization="box")
    assert not finished(app).warning
    app.query_params.update(sigma="2")
    assert "σ auto (now 2.0)" in text(finished(app).warning)


def test_unusable_choices_in_a_link_give_the_defaults(data_counts_as_large):
    app = opened(compare="<b>", rivals="svm,?", splits="-4")
    assert app.selectbox(key="splits").value == 10
    assert opened(splits="7").selectbox(key="splits").value == 7


def test_the_paper_needs_no_data_of_the_visitors_and_says_whose_figures_it_shows():
    app = opened(compare="paper", dataset="upload", sets="breast", paper_rivals="none", paper_splits="1")
    assert "None was computed here" in text(app.markdown)
    finished(app.button(key="run:paper").click())
    assert "“Ours” was computed by this app" in text(app.markdown)
    assert "breast: 1 split" in text(app.caption)


def test_the_overfitting_experiment_keeps_to_the_rows_that_there_are():
    app = opened(compare="overfitting", n_samples="20", curve_rivals="none", curve_splits="1")
    assert app.selectbox(key="up_to").options == ["up to 2", "up to 5", "up to 10"]
    finished(app.button(key="run:overfitting").click())
    assert list(app.session_state["jobs:overfitting"][-1].result.comparisons) == [2, 5, 10]


@pytest.mark.parametrize("section", ["accuracy", "maps", "overfitting"])
@pytest.mark.parametrize(("recipe", "name"), [("auto", "our automatic"), ("paper", "the paper's")])
def test_each_section_names_its_recipe(section, recipe, name):
    assert f"embedding of {name} recipe" in text(opened(**SMALL, compare=section, recipe=recipe).caption)


def test_it_says_that_what_a_search_chose_is_left_out():
    said = "What the search chose is not used"
    assert said in text(opened(**SMALL, sigma="0.5", tuned='["sigma"]').caption)
    assert said not in text(opened(**SMALL, sigma="0.5").caption)


def test_the_untuned_methods_can_be_added_and_reach_the_csv():
    app = opened(**SMALL | {"rivals": "logistic,boosting"})
    assert "comparisons are counted instead" in text(app.caption)
    [job] = app.session_state["jobs:accuracy"]
    rows = csv.DictReader(csv_file(split_table([job.result])).decode("utf-8-sig").splitlines())
    untuned = [row for row in rows if row["classifier"] == "untuned"]
    assert [row["method"] for row in untuned] == ["logistic", "boosting"] * 2
    assert all(row["validation_accuracy"] == "" and float(row["multiplications"]) > 0 for row in untuned)

import pickle

import pytest
from streamlit.testing.v1 import AppTest

from sllc_core.progress import silent
from sllc_core.studies.comparison import sweep
from sllc_ui.cli.serve import APP
from sllc_ui.session.jobs import Job

SMALL = {"n_samples": "60", "rivals": "cosine", "splits": "2"}


@pytest.fixture(autouse=True)
def jobs_run_at_once(monkeypatch, tmp_path):
    """In this process, but through a pickle, as a real job is."""

    def start(job, work):
        for result in pickle.loads(pickle.dumps(work))(progress=silent):
            job.receive("result", result)
        job.receive("done")

    monkeypatch.setattr(Job, "start", start)
    monkeypatch.setenv("SLLC_CACHE_DIR", str(tmp_path))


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


def test_results_for_other_settings_or_data_are_labelled_and_kept():
    app = finished(opened(**SMALL).button(key="run:accuracy").click())
    first = text(app.markdown)
    assert "SLLC's sparse linear classifier" in first
    assert not app.warning

    finished(app.selectbox(key="splits").set_value(3))
    assert text(app.warning) == "These results are for other settings: splits 2 (now 3)."
    assert text(app.markdown) == first

    finished(app.selectbox(key="dataset").set_value("iris"))
    assert text(app.warning) == "These results are for other data: moons, not iris."
    finished(app.button(key="run:accuracy").click())
    assert not app.warning

    app.query_params.update(SMALL | {"dataset": "moons"})
    assert text(finished(app).markdown) == first
    assert not app.warning


def test_settings_that_the_comparison_tunes_leave_its_results_current():
    app = finished(opened(**SMALL).button(key="run:accuracy").click())
    app.query_params.update(beta="3", gamma="0.5", l1_penalty="2", normalization="box")
    assert not finished(app).warning
    app.query_params.update(sigma="2")
    assert "σ auto (now 2.0)" in text(finished(app).warning)


def test_more_splits_compute_only_the_new_ones(monkeypatch):
    app = finished(opened(**SMALL).button(key="run:accuracy").click())
    runs, score = [], sweep.score_similarity
    monkeypatch.setattr(
        sweep, "score_similarity", lambda name, trial: runs.append(trial.run) or score(name, trial)
    )
    finished(finished(app.selectbox(key="splits").set_value(3)).button(key="run:accuracy").click())
    assert runs == [2, 2]


def test_unusable_choices_in_a_link_give_the_defaults():
    app = opened(compare="<b>", rivals="svm,?", splits="-4")
    assert app.selectbox(key="splits").value == 10
    assert opened(splits="7").selectbox(key="splits").value == 7


def test_the_paper_needs_no_data_of_the_visitors_and_says_whose_figures_it_shows():
    app = opened(compare="paper", dataset="upload", sets="breast", paper_rivals="none", paper_splits="1")
    assert "None was computed here" in text(app.markdown)
    finished(app.button(key="run:paper").click())
    assert "“ours” were computed by this app" in text(app.markdown)
    assert "breast: 1 split" in text(app.caption)


def test_the_overfitting_experiment_keeps_to_the_rows_that_there_are():
    app = opened(compare="overfitting", n_samples="20", curve_rivals="none", curve_splits="1")
    assert app.selectbox(key="up_to").options == ["up to 2", "up to 5", "up to 10"]
    finished(app.button(key="run:overfitting").click())
    assert list(app.session_state["jobs:overfitting"][-1].result.comparisons) == [2, 5, 10]

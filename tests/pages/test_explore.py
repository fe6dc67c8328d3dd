import pytest
from streamlit.testing.v1 import AppTest

from sllc_core.datasets.catalogue import load_builtin
from sllc_core.errors import SolverError
from sllc_core.run.fit import fit_run
from sllc_core.run.settings import FIELDS, Settings
from sllc_core.studies.tuning import Tuning
from sllc_ui.cli.serve import APP
from sllc_ui.session.jobs import Job
from sllc_ui.session.tuning import Search
from tests.pages import stage


def opened(**query):
    app = AppTest.from_file(str(APP), default_timeout=120)
    app.query_params.update(query)
    app.session_state["more_settings"] = True
    return finished(app.run())


def finished(app):
    assert not app.exception
    return app


def link(app):
    return {name: value if isinstance(value, str) else value[-1] for name, value in app.query_params.items()}


def test_it_opens_on_a_finished_result_for_moons():
    app, run = opened(), fit_run(load_builtin("moons"), Settings())
    assert stage.accuracy(app) == run.sllc.accuracy
    assert set(link(app)) == {"v", *FIELDS}


def test_the_scene_and_the_path_are_sent_once():
    app = opened(seed="4710")
    sent = [stage.message(app), stage.message(finished(app.run()))]
    if task := app.session_state["background"]:
        task.ended.wait()
    sent += [stage.message(finished(app.run())) for _ in range(2)]
    assert [bool(each["scene"]) for each in sent] == [True, False, False, False]
    assert [each["path"] for each in sent].count(None) == 3
    assert sent[0]["path"] is None


@pytest.mark.parametrize("fault", [SolverError("It stalled."), MemoryError()])
def test_when_cosine_fails_its_row_says_so_and_sllc_stays(monkeypatch, fault):
    def fail(*_):
        raise fault

    monkeypatch.setattr("sllc_core.run.fit.CosineSimilarity.fit", fail)
    app = opened(seed="4711")
    assert stage.accuracy(app) > 0.9
    assert stage.message(app)["cosine"]["share"] is None
    assert (str(fault) or "more memory") in stage.message(app)["cosine"]["text"]


def test_a_lack_of_memory_is_one_line_and_the_settings_stay(monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr("sllc_core.run.fit.embed", fail)
    app = opened(seed="4712")
    assert ["more memory" in each.value for each in app.error] == [True]
    assert link(app)["seed"] == "4712"


def test_a_value_between_the_stops_is_kept():
    app = opened(beta="0.00123456789", sigma="0.777")
    finished(app.select_slider(key="l1_penalty").set_value(0.5).run())
    assert (link(app)["beta"], link(app)["sigma"]) == ("0.00123456789", "0.777")
    assert link(finished(app.select_slider(key="sigma").set_value(0).run()))["sigma"] == "auto"


def test_an_unusable_value_in_a_link_gets_a_notice():
    app = opened(beta="-3", anchors="x", colour_limit="nan", **{"class": "?"})
    assert "beta must be" in app.warning[0].value
    assert stage.fit(app)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"dataset": "iris", "classes": '["setosa"]'}, "at least two"),
        ({"dataset": "iris", "classes": '["a","b"]'}, "no class"),
    ],
)
def test_a_refusal_is_a_message_and_leaves_the_controls(query, words):
    app = opened(**query)
    assert words in [*app.error, *app.info][0].value
    assert stage.fit(finished(app.multiselect(key="classes").set_value([]).run()))


def test_another_dataset_drops_the_settings_of_the_last():
    app = opened(dataset="iris", classes='["setosa","virginica"]', sigma="3", beta="0.5")
    finished(app.selectbox(key="dataset").set_value("rings").run())
    assert [link(app)[name] for name in ("classes", "sigma", "beta", "n_samples")] == [
        "all",
        "auto",
        "auto",
        "1000",
    ]


def test_every_control_has_help():
    app = opened(kernel="polynomial")
    controls = [*app.select_slider, *app.selectbox, *app.toggle, *app.number_input, *app.button]
    assert len(controls) > 15
    assert [control.label for control in controls if not control.help] == []


def test_presenter_mode_keeps_only_the_stage():
    app = opened(presenter="1")
    assert not app.sidebar.children
    assert not app.selectbox
    assert link(app)["presenter"] == "1"


def test_the_check_with_cvxpy_shows_both_solvers():
    app = opened()
    finished(next(button for button in app.button if button.label == "Check with cvxpy").click().run())
    assert any("| the reduction |" in text.value and "| cvxpy" in text.value for text in app.markdown)


def test_a_search_that_ends_on_another_page_still_sets_the_controls():
    app, tuned = opened(), Settings(beta=0.02)
    search = Search(Settings(), (load_builtin("moons").fingerprint, 0.3, 0, "auto"))
    app.session_state["jobs:tune"] = [Job(search, lambda: True, Tuning(tuned, 0.9), status="done")]
    assert link(finished(app.switch_page("pages/Predict.py").run()))["beta"] == "0.02"


@pytest.mark.parametrize(("began_in_lesson", "afterwards"), [(False, "0.02"), (True, "auto")])
def test_a_search_sets_only_the_settings_that_it_began_from(began_in_lesson, afterwards):
    app = opened() if began_in_lesson else opened(v="2", own="dataset=moons")
    search = Search(Settings(), (load_builtin("moons").fingerprint, 0.3, 0, "auto"), began_in_lesson)
    app.session_state["jobs:tune"] = [
        Job(search, lambda: True, Tuning(Settings(beta=0.02), 0.9), status="done")
    ]
    assert link(finished(app.run()))["beta"] == "auto"
    if not began_in_lesson:
        finished(app.button(key="restore").click().run())
    assert link(app)["beta"] == afterwards


@pytest.mark.parametrize(("from_a_timer", "afterwards"), [(True, "0.5"), (False, "auto")])
def test_only_the_visitor_can_put_a_tuned_control_back(monkeypatch, from_a_timer, afterwards):
    app, tuned = opened(), Tuning(Settings(sigma=0.5), 0.9)
    search = Search(Settings(), (load_builtin("moons").fingerprint, 0.3, 0, "auto"))
    app.session_state["jobs:tune"] = [Job(search, lambda: True, tuned, status="done")]
    assert link(finished(app.run()))["sigma"] == "0.5"
    monkeypatch.setattr("sllc_ui.components.widgets.was_resent", lambda key: from_a_timer)
    assert link(finished(app.select_slider(key="sigma").set_value(0).run()))["sigma"] == afterwards


def test_with_many_classes_the_sentence_names_the_class_that_it_is_about():
    app = opened(dataset="iris", **{"class": "virginica"})
    assert stage.message(app)["options"]["class"] == "virginica"
    assert stage.fit(app)["sentences"][2].startswith("“virginica” against the rest")


def test_the_first_class_picked_is_no_mistake():
    app = finished(opened(dataset="iris").multiselect(key="classes").select("setosa").run())
    assert not app.error
    assert "two classes" in app.info[0].value
    assert stage.fit(finished(app.multiselect(key="classes").select("virginica").run()))


def test_a_request_that_arrives_after_the_stage_has_gone_is_dropped():
    def script():
        from sllc_ui.pages.explore.stage import _take_request

        _take_request()

    assert not AppTest.from_function(script, default_timeout=120).run().exception


def test_a_version_1_link_gives_the_papers_recipe_to_the_settings_that_ride_along():
    app = opened(v="1", beta="0.01", own="dataset=iris")
    assert "the paper's recipe" in stage.fit(app)["recipe"]
    assert (link(finished(app.button(key="restore").click().run()))["dataset"], link(app)["recipe"]) == (
        "iris",
        "paper",
    )

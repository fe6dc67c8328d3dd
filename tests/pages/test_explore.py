import json

import pytest

from sllc_core.datasets.catalogue import load_builtin
from sllc_core.errors import SolverError
from sllc_core.run.fit import fit_sllc
from sllc_core.run.settings import FIELDS, Settings
from sllc_core.studies.tuning import Tuning
from tests.visiting import (
    accuracy,
    answer,
    ask,
    choose,
    click,
    fit,
    go_back,
    go_to,
    link,
    opened,
    rerun,
    text,
    visitor,
    widget,
)

MORE = ["more_settings"]


def press(app, label):
    return rerun(next(button for button in app.button if button.label == label).click())


@pytest.fixture
def search(started):
    """Presses “Tune for me”, and gives what ends the search with some settings."""
    started.are_held = True

    def start(app):
        press(app, "Tune for me")
        return lambda tuned: started[-1]._run(lambda progress: Tuning(tuned, 0.9))

    return start


def test_it_opens_on_a_finished_result_for_moons():
    app, run = opened(), fit_sllc(load_builtin("moons"), Settings())
    assert accuracy(fit(app)) == run.sllc.accuracy
    assert set(link(app)) == {"v", *FIELDS} - {"edits"}


@pytest.mark.parametrize("fault", [SolverError("It stalled."), MemoryError()])
def test_when_cosine_fails_its_answer_says_so_and_sllc_stays(monkeypatch, fault):
    def fail(*_):
        raise fault

    monkeypatch.setattr("sllc_core.run.fit.CosineSimilarity.fit", fail)
    app = opened(seed="4711")
    assert accuracy(fit(app)) > 0.9
    refusal = answer(app, "cosine", **{"with": "cosine"})
    assert refusal.status_code == 422
    assert (str(fault) or "more memory") in refusal.text


def test_a_lack_of_memory_is_one_line_and_the_settings_stay(monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr("sllc_core.run.fit.embed", fail)
    app = opened(seed="4712")
    assert ["more memory" in each.value for each in app.error] == [True]
    assert link(app)["seed"] == "4712"


def test_a_value_between_the_stops_is_kept():
    app = opened("Predict", beta="0.00123456789", sigma="0.777", folds=MORE)
    widget(app, "l1_penalty").set_value(0.5)
    app.session_state["more_settings"] = True
    rerun(app)
    assert (link(app)["beta"], link(app)["sigma"]) == ("0.00123456789", "0.777")
    assert link(choose(app, "sigma", 0))["sigma"] == "auto"


def test_an_unusable_value_in_a_link_gets_a_notice():
    app = opened(beta="-3", anchors="x", colour_limit="nan", **{"class": "?"})
    assert "beta must be" in app.warning[0].value
    assert fit(app)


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
    assert fit(choose(app, "classes", []))


def test_another_dataset_drops_the_settings_of_the_last():
    app = opened(dataset="iris", classes='["setosa","virginica"]', sigma="3", beta="0.5")
    choose(app, "dataset", "rings")
    assert [link(app)[name] for name in ("classes", "sigma", "beta", "n_samples")] == [
        "all",
        "auto",
        "auto",
        "1000",
    ]


def test_every_control_has_help():
    app = opened(kernel="polynomial", folds=MORE)
    controls = [*app.select_slider, *app.selectbox, *app.toggle, *app.number_input, *app.button]
    assert len(controls) > 15
    assert [control.label for control in controls if not control.help] == []


def test_presenter_mode_keeps_only_the_stage():
    app = opened(presenter="1")
    assert not app.sidebar.children
    assert not app.selectbox
    assert link(app)["presenter"] == "1"


def test_a_search_that_ends_on_another_page_still_sets_the_controls(search):
    end = search(app := opened())
    assert link(go_to(app, "Data"))["beta"] == "auto"
    end(Settings(beta=0.02))
    assert link(rerun(app))["beta"] == "0.02"
    assert "has set the controls" in text(app.toast)


def test_a_searchs_refusal_goes_with_its_cause(started):
    app = rerun(opened(kernel="polynomial").button(key="shrink").click())
    assert "Gaussian kernel" in text(rerun(app).error)
    assert not go_back(app, kernel="auto").error


def test_cancelled_is_said_until_a_setting_changes(search):
    search(app := opened())
    assert text(rerun(click(app, "cancel:tune")).info) == "Cancelled."
    assert ask("release", visitor=visitor(app).key, serial=1, changes='{"beta": 0.5}').json()["rerun"]
    assert not rerun(app).info
    assert not go_back(app, beta="auto").info


def test_a_links_notice_stays_on_the_page_that_it_opened():
    app = opened(seed="many")
    assert "In the link, seed" in text(rerun(app).warning)
    assert not go_to(app, "Data").warning


def test_a_search_waits_for_the_visitors_own_settings(search):
    end = search(app := opened())
    go_back(app, own="dataset=moons")
    end(Settings(beta=0.02))
    assert link(rerun(app))["beta"] == "auto"
    assert link(click(app, "restore"))["beta"] == "0.02"


def test_a_search_on_a_lessons_settings_leaves_the_visitors_own_alone(search):
    end = search(app := opened(v="2", own="dataset=moons"))
    click(app, "restore")
    end(Settings(beta=0.02))
    assert link(rerun(app))["beta"] == "auto"


def test_a_tuned_control_is_a_new_widget_which_the_visitor_can_put_back(search):
    end = search(app := opened("Tune", n_samples="5000", beta="0.5"))
    before = widget(app, "beta").key
    end(Settings(n_samples=5000, beta=0.02))
    assert widget(rerun(app), "beta").value == 0.02
    assert widget(app, "beta").key != before
    assert link(choose(app, "beta", 0.5))["beta"] == "0.5"


def test_the_link_is_read_after_back_but_not_when_it_only_lags():
    app = opened(beta="0.5")
    app.query_params["beta"] = "0.02"
    assert link(rerun(app))["beta"] == "0.5"
    assert link(go_back(app, beta="0.02"))["beta"] == "0.02"


def test_with_many_classes_the_sentence_names_the_class_that_it_is_about():
    app = opened(dataset="iris", **{"class": "virginica"})
    assert answer(app).json()["options"]["class"] == "virginica"
    assert fit(app)["sentences"][2].startswith("“virginica” against the rest")


def test_the_picker_tells_apart_classes_that_start_alike():
    picked = [f"Patients treated in the {ward} ward" for ward in ("east", "west")]
    options = widget(opened(dataset="iris", classes=json.dumps(picked)), "classes").options
    assert options == ["setosa", "versicolor", "virginica", "Patien…east ward", "Patien…west ward"]


def test_the_first_class_picked_is_no_mistake():
    app = choose(opened(dataset="iris"), "classes", ["setosa"])
    assert not app.error
    assert "two classes" in app.info[0].value
    assert fit(rerun(widget(app, "classes").select("virginica")))


def test_a_version_1_link_gives_the_papers_recipe_to_the_settings_that_ride_along():
    app = opened(v="1", beta="0.01", own="dataset=iris")
    assert "the paper's recipe" in fit(app)["recipe"]
    assert (link(click(app, "restore"))["dataset"], link(app)["recipe"]) == (
        "iris",
        "paper",
    )

"""The app as the course's host: its routes, and the visitor's link."""

import json
from dataclasses import replace
from itertools import count
from urllib.parse import parse_qsl

import pytest

from sllc_core.course.contents import LESSONS
from sllc_core.run.link import from_query, to_query
from sllc_core.run.settings import Settings
from tests import visiting
from tests.visiting import ask, choose, click, client, go_to, link, mounted, rerun, upload, visitor

SERIALS = count(1)


def opened(page, **query):
    return checked(visiting.opened(page, **query))


def checked(app):
    assert not app.error
    return app


def settings(app):
    return from_query(link(app)).settings


def place(app):
    return mounted(app)["course"]["place"]


def go(app, serial=None, **to):
    """Move as the course's own buttons do."""
    changes = json.dumps({"place": to})
    taken = ask("release", visitor=visitor(app).key, serial=serial or next(SERIALS), changes=changes)
    app.query_params.clear()
    app.query_params.update(parse_qsl(taken.json()["link"]))
    return checked(rerun(app))


def slide(app, part="slide"):
    return (
        ask(f"answer/course/{part}", **place(app), **mounted(app)["course"]["own"]).raise_for_status().json()
    )


def said(app, part="slide"):
    shown = slide(app, part)
    return f"{shown['reading']} {shown['note']}".replace("<strong>", "**").replace("</strong>", "**")


def test_a_short_link_sets_the_lessons_controls_and_a_full_link_keeps_a_moved_slider():
    lesson = LESSONS["goodness"]
    app = opened("Lessons", lesson="goodness", answer="1")
    assert settings(app) == lesson.settings
    before = said(app)
    go(app, lesson="goodness", answer="1", beta="0.5")
    reopened = opened("Lessons", **link(app))
    assert settings(reopened) == replace(lesson.settings, beta=0.5)
    assert place(reopened) == {"lesson": "goodness", "answer": "1", "beta": "0.5"}
    assert before != said(app) == said(reopened)


def test_a_setting_in_a_short_link_overrides_the_lessons():
    app = opened("Lessons", lesson="kernel", kernel="gaussian")
    assert settings(app) == replace(LESSONS["kernel"].settings, kernel="gaussian")


def test_a_scene_sets_the_controls_and_the_contents_give_the_visitors_own_back():
    own = Settings("pima", beta=0.2)
    app = go(opened("Lessons", **to_query(own)), lesson="goodness", beta="0.1", rescale="1")
    assert settings(app) == replace(LESSONS["goodness"].settings, beta=0.1)
    go(app, lesson="reasonable")
    assert (place(app), settings(app)) == ({"lesson": "reasonable"}, LESSONS["reasonable"].settings)
    assert settings(go(app)) == own
    assert "lesson" not in link(app)


def test_a_move_that_arrives_late_is_dropped():
    app = go(opened("Lessons"), 2, lesson="kernel")
    assert place(go(app, 1, lesson="picture")) == {"lesson": "kernel"}


def test_the_visitors_own_settings_outlast_a_lesson_left_by_the_menu():
    own = Settings("pima", beta=0.2)
    app = opened("Lessons", **to_query(own))
    for lesson in ("one-knob", "kernel"):
        go(go_to(app, "Lessons"), lesson=lesson)
        assert "restore" not in [button.key for button in app.button]
        checked(go_to(app, "Data"))
        assert settings(app) == LESSONS[lesson].settings
    checked(click(app, "restore"))
    assert settings(app) == own
    assert "restore" not in [button.key for button in app.button]


@pytest.mark.parametrize("is_reloaded", [False, True])
def test_changes_made_after_leaving_a_scene_outlast_the_next_scene(is_reloaded):
    app = go(opened("Lessons", **to_query(Settings("pima"))), lesson="kernel")
    choose(go_to(app, "Predict"), "gamma", 0.5)
    app = opened("Predict", **link(app)) if is_reloaded else app
    go(go_to(app, "Lessons"), lesson="one-knob")
    assert settings(app) == LESSONS["one-knob"].settings
    assert settings(go(app)) == replace(LESSONS["kernel"].settings, gamma=0.5)


def test_other_data_chosen_outside_a_lesson_takes_the_visitors_own_settings():
    app = opened("Lessons", **to_query(Settings("pima", gamma=0.2)))
    checked(go_to(go(app, lesson="kernel"), "Data"))
    assert settings(checked(choose(app, "dataset", "iris"))) == Settings("iris", gamma=0.2)
    assert "own" not in link(app)


def test_a_drawing_survives_a_reload_inside_a_lesson():
    own = link(opened("Data", dataset="drawn", edits="900_10_20_1"))
    app = go_to(opened("Data", **own), "Lessons")
    reloaded = opened("Lessons", **link(go(app, lesson="kernel")))
    assert own["edits"] == "900_10_20_1"
    assert link(go(reloaded)) == own


def test_a_scene_takes_a_visitors_own_table_and_shows_it_to_nobody_else():
    app = choose(opened("Lessons", lesson="rank-one"), "dataset", "upload")
    assert app.info
    rows = "".join(f"{row},{row % 7},{'ab'[row > 19]}\n" for row in range(40))
    upload(app, "upload", f"x,y,class\n{rows}".encode())
    assert slide(app)["about"].startswith("Your file, 40 rows")
    assert not slide(app)["isForeseen"]
    assert ask("answer/course/slide", **place(app)).status_code == 410


@pytest.mark.parametrize(
    ("address", "status"),
    [("slide?lesson=nonesuch", 404), ("nonesuch?lesson=kernel", 404), ("slide?lesson=kernel&beta=x", 422)],
)
def test_a_bad_address_is_refused(address, status):
    assert ask(f"answer/course/{address}").status_code == status


def test_cosines_scene_warns_only_of_cosine():
    words = said(opened("Lessons", lesson="separator", l1_penalty="1000", answer="1"))
    assert "Cosine has no landmark" in words
    assert "SLLC" not in words


@pytest.mark.parametrize(("name", "has_picker"), [("stability", True), ("held-out", False)])
def test_a_class_is_picked_only_where_it_matters(name, has_picker):
    assert bool(slide(opened("Lessons", lesson=name, dataset="iris"))["classes"]) == has_picker


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"section": "nonesuch", "beta": "1e-5"}, "miss under SLLC"),
        ({"section": "bound"}, "**13,400**, which **says nothing**"),
        ({"section": "bound", "regularizer": "l21"}, "**no bound is shown**"),
        ({"section": "held-out", "delta": "0.01"}, "99% confidence"),
        ({"section": "bound", "n_prototypes": "4"}, "**no bound is shown**"),
        ({"section": "stability"}, "at most **4.04**"),
        ({"section": "landmarks"}, "2.2% with 128"),
        ({"section": "goodness", "rescale": "1"}, "At γ = 0.0714, **14.0%**"),
        ({"section": "online", "regularizer": "identity"}, "only the Frobenius regulariser"),
    ],
)
def test_a_theory_link_opens_its_scene_with_the_numbers_that_it_had(query, words):
    moved = client().get("http://127.0.0.1/Theory", params=query, follow_redirects=False).next_request.url
    assert moved.path == "/Lessons"
    app = opened("Lessons", **moved.params)
    assert words in said(app, "why" if query["section"] == "stability" else "slide")


def test_a_theory_link_opens_any_scene_by_its_name():
    for name in LESSONS:
        moved = client().get("http://127.0.0.1/Theory", params={"section": name}, follow_redirects=False)
        assert moved.next_request.url.params["lesson"] == name

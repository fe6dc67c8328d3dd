import html
import re
from dataclasses import replace

import pytest

from sllc_core.run.link import from_query, to_query
from sllc_core.run.settings import Settings
from sllc_ui.pages.lessons.course import LESSONS, ROUTE, handout
from tests import visiting
from tests.visiting import choose, click, client, go_to, link, mounted, rerun, widget, widgets


def opened(page, **query):
    return checked(visiting.opened(page, **query))


def checked(app):
    assert not app.error
    return app


def settings(app):
    return from_query(link(app)).settings


def text(app):
    return " ".join(each.value for each in [*app.markdown, *app.caption])


def test_a_short_link_sets_the_lessons_controls_and_a_full_link_keeps_a_moved_slider():
    lesson = LESSONS["goodness"]
    app = opened("Lessons", lesson="goodness", answer="1")
    assert settings(app) == lesson.settings
    before = text(app)
    checked(choose(app, "beta", 0.5))
    reopened = opened("Lessons", **link(app))
    assert settings(reopened) == replace(lesson.settings, beta=0.5)
    assert before != text(app) == text(reopened)


def test_a_setting_in_a_short_link_overrides_the_lessons():
    app = opened("Lessons", lesson="kernel", kernel="gaussian")
    assert settings(app) == replace(LESSONS["kernel"].settings, kernel="gaussian")


def test_buttons_set_the_controls_and_the_contents_give_the_visitors_own_back():
    own = Settings("pima", beta=0.2)
    app = opened("Lessons", **to_query(own))
    checked(click(app, "open-one-knob"))
    checked(choose(app, "trial", "β × 100"))
    assert settings(app) == LESSONS["one-knob"].trials["β × 100"]
    checked(click(app, "next"))
    assert (link(app)["lesson"], settings(app)) == ("reasonable", LESSONS["reasonable"].settings)
    checked(click(app, "contents"))
    assert settings(app) == own
    assert "lesson" not in link(app)


def test_the_visitors_own_settings_outlast_a_lesson_left_by_the_menu():
    own = Settings("pima", beta=0.2)
    app = opened("Lessons", **to_query(own))
    for lesson in ("one-knob", "kernel"):
        checked(click(go_to(app, "Lessons"), f"open-{lesson}"))
        assert "restore" not in [button.key for button in app.button]
        checked(go_to(app, "Data"))
        assert settings(app) == LESSONS[lesson].settings
    checked(click(app, "restore"))
    assert settings(app) == own
    assert "restore" not in [button.key for button in app.button]


def test_other_data_chosen_outside_a_lesson_takes_the_visitors_own_settings():
    app = opened("Lessons", **to_query(Settings("pima", gamma=0.2)))
    checked(go_to(click(app, "open-kernel"), "Data"))
    assert settings(checked(choose(app, "dataset", "iris"))) == Settings("iris", gamma=0.2)
    assert "own" not in link(app)


def test_a_drawing_survives_a_reload_inside_a_lesson():
    own = link(opened("Data", dataset="drawn"))
    app = go_to(opened("Data", **own), "Lessons")
    reloaded = opened("Lessons", **link(click(app, "open-kernel")))
    assert "points" in own
    assert link(checked(click(reloaded, "contents"))) == own


def test_an_unknown_lesson_gets_a_notice_and_the_contents():
    app = opened("Lessons", lesson="nonesuch")
    assert "nonesuch" in app.warning[0].value
    assert [button.key for button in app.button] == ["route", *(f"open-{name}" for name in LESSONS)]


def test_the_route_skips_the_other_scenes_and_hides_each_answer_until_asked():
    app = click(opened("Lessons", presenter="1"), "route")
    for name in ROUTE:
        assert (link(checked(app))["lesson"], link(app)["presenter"]) == (name, "1")
        assert LESSONS[name].answer not in text(app)
        assert LESSONS[name].answer in text(checked(click(app, "reveal")))
        if name != ROUTE[-1]:
            click(app, "next")
    assert app.button(key="next").disabled


@pytest.mark.parametrize("order", [ROUTE, tuple(LESSONS)], ids=["route", "course"])
def test_no_term_is_used_before_its_scene(order):
    for place, name in enumerate(order):
        lesson = LESSONS[name]
        titles = [title for _, _, title in lesson.panels]
        said = ". ".join(
            [lesson.question, lesson.task, lesson.answer, *lesson.terms.values(), *lesson.tries, *titles]
        )
        for term in (term for later in LESSONS.keys() - order[: place + 1] for term in LESSONS[later].terms):
            word = (
                r"(?<=[a-z,] )A\b"
                if term == "A"
                else rf"(?i)\b{term.removesuffix(' points').rstrip('s ★')}s?\b"
            )
            assert not re.search(word, said), (name, term)


def test_the_handout_has_every_question_link_and_term_and_the_answers_apart():
    questions, answers = html.unescape(handout("http://127.0.0.1:8501/Lessons")).split('class="answers"')
    for name, lesson in LESSONS.items():
        link = f'href="http://127.0.0.1:8501/Lessons?lesson={name}"'
        assert all(part in questions for part in (lesson.question, link, *lesson.terms.values()))
        assert lesson.answer in answers
        assert lesson.answer not in questions


def test_cosines_scene_warns_only_of_cosine():
    said = text(opened("Lessons", lesson="separator", l1_penalty="1000", answer="1"))
    assert "Cosine has no landmark" in said
    assert "SLLC" not in said


@pytest.mark.parametrize(("name", "has_picker"), [("stability", True), ("held-out", False)])
def test_a_class_is_picked_only_where_it_matters(name, has_picker):
    app = opened("Lessons", lesson=name, dataset="iris")
    assert bool(widgets(app, "class")) == has_picker


@pytest.mark.parametrize(
    ("query", "said"),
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
def test_a_theory_link_opens_its_scene_with_the_numbers_that_it_had(query, said):
    moved = client().get("http://127.0.0.1/Theory", params=query, follow_redirects=False).next_request.url
    assert moved.path == "/Lessons"
    assert said in text(opened("Lessons", **moved.params))


def test_a_theory_link_opens_any_scene_by_its_name():
    for name in LESSONS:
        moved = client().get("http://127.0.0.1/Theory", params={"section": name}, follow_redirects=False)
        assert moved.next_request.url.params["lesson"] == name


def test_the_stream_steps_plays_to_its_end_and_restarts():
    app = opened("Lessons", lesson="online", n_samples="10", answer="1")
    assert "After **2 rows**" in text(app)
    assert "After **3 rows**" in text(checked(click(app, "stream-step")))
    checked(choose(app, "stream-rows", int(widget(app, "stream-rows").options[-3].split()[0])))
    assert "timer" in mounted(click(app, "stream-play"))
    assert "(60.00 passes)" in text(checked(rerun(app)))
    assert "timer" not in mounted(app)
    assert "Pause" not in [button.label for button in app.button]
    assert "After **2 rows**" in text(checked(click(app, "stream-restart")))

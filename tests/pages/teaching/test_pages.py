from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from sllc_core.run.link import from_query, to_query
from sllc_core.run.settings import Settings
from sllc_ui.cli.serve import APP
from sllc_ui.pages.lessons.course import LESSONS
from sllc_ui.pages.theory import online


def opened(page, **query):
    app = AppTest.from_file(str(APP), default_timeout=120).switch_page(f"pages/{page}.py")
    app.query_params.update(query)
    return checked(app.run())


def checked(app):
    assert not app.exception
    assert not app.error
    return app


def link(app):
    return {name: value if isinstance(value, str) else value[-1] for name, value in app.query_params.items()}


def settings(app):
    return from_query(link(app)).settings


def text(app):
    return " ".join(each.value for each in [*app.markdown, *app.caption])


def test_a_short_link_sets_the_lessons_controls_and_a_full_link_keeps_a_moved_slider():
    lesson = LESSONS["rank-one"]
    app = opened("Lessons", lesson="rank-one")
    assert settings(app) == lesson.settings
    before = text(app)
    checked(app.select_slider(key="beta").set_value(0.5).run())
    reopened = opened("Lessons", **link(app))
    assert settings(reopened) == replace(lesson.settings, beta=0.5)
    assert before != text(app) == text(reopened)


def test_a_setting_in_a_short_link_overrides_the_lessons():
    app = opened("Lessons", lesson="kernel", kernel="gaussian")
    assert settings(app) == replace(LESSONS["kernel"].settings, kernel="gaussian")


def test_buttons_set_the_controls_and_the_contents_give_the_visitors_own_back():
    own = Settings("pima", beta=0.2)
    app = opened("Lessons", **to_query(own))
    checked(app.button(key="open-one-knob").click().run())
    checked(app.button_group(key="scene").set_value("β × 100").run())
    assert settings(app) == LESSONS["one-knob"].scenes["β × 100"]
    checked(app.button(key="next").click().run())
    assert (link(app)["lesson"], settings(app)) == ("reasonable", LESSONS["reasonable"].settings)
    checked(app.button(key="contents").click().run())
    assert settings(app) == own
    assert "lesson" not in link(app)


def test_the_visitors_own_settings_outlast_a_lesson_left_by_the_menu():
    own = Settings("pima", beta=0.2)
    app = opened("Lessons", **to_query(own))
    for lesson in ("one-knob", "kernel"):
        checked(app.switch_page("pages/Lessons.py").run().button(key=f"open-{lesson}").click().run())
        assert "restore" not in [button.key for button in app.button]
        checked(app.switch_page("pages/Data.py").run())
        assert settings(app) == LESSONS[lesson].settings
    checked(app.button(key="restore").click().run())
    assert settings(app) == own
    assert "restore" not in [button.key for button in app.button]


def test_other_data_chosen_outside_a_lesson_takes_the_visitors_own_settings():
    app = opened("Lessons", **to_query(Settings("pima", beta=0.2)))
    checked(app.button(key="open-kernel").click().run().switch_page("pages/Data.py").run())
    assert settings(checked(app.selectbox(key="dataset").select("iris").run())) == Settings("iris", beta=0.2)
    assert "own" not in link(app)


def test_a_drawing_survives_a_reload_inside_a_lesson():
    own = link(opened("Data", dataset="drawn"))
    app = opened("Data", **own).switch_page("pages/Lessons.py").run()
    reloaded = opened("Lessons", **link(app.button(key="open-kernel").click().run()))
    assert "points" in own
    assert link(checked(reloaded.button(key="contents").click().run())) == own


def test_an_unknown_lesson_gets_a_notice_and_the_contents():
    app = opened("Lessons", lesson="nonesuch")
    assert "nonesuch" in app.warning[0].value
    assert len(app.button) == len(LESSONS)


def test_presenter_mode_drops_the_prose_and_keeps_the_three_sliders():
    app = opened("Lessons", lesson="one-knob", presenter="1")
    assert LESSONS["one-knob"].idea not in text(app)
    assert [slider.key for slider in app.select_slider] == ["beta", "gamma", "reasonable_fraction"]
    assert link(checked(app.button(key="next").click().run()))["presenter"] == "1"


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({"section": "nonesuch", "beta": "1e-5"}, "After rescaling"),
        ({"section": "bound"}, "**says nothing**"),
        ({"section": "bound", "regularizer": "l21"}, "**no bound is shown**"),
        ({"section": "held-out", "delta": "0.01"}, "99% confidence"),
        ({"section": "stability", "dataset": "iris"}, "against all the others"),
        ({"section": "online", "regularizer": "identity"}, "only the Frobenius regulariser"),
    ],
)
def test_theory_opens_on_the_section_in_the_link(query, said):
    assert said in text(opened("Theory", **query))


def test_the_stream_steps_plays_to_its_end_and_restarts(monkeypatch):
    monkeypatch.setattr(online, "_FRAME_SECONDS", 0)
    app = opened("Theory", section="online", n_samples="10")
    assert "After **2 rows**" in text(app)
    assert "After **3 rows**" in text(checked(app.button(key="stream-step").click().run()))
    checked(
        app.select_slider(key="stream-rows")
        .set_value(int(app.select_slider(key="stream-rows").options[-3].split()[0]))
        .run()
    )
    assert "(60.00 passes)" in text(checked(app.button(key="stream-play").click().run()))
    assert "Pause" not in [button.label for button in app.button]
    assert "After **2 rows**" in text(checked(app.button(key="stream-restart").click().run()))

"""The stage asks for things by itself, so its requests cross whatever the visitor does meanwhile."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import linked, settle

ASK = "window.sllcStage.stage.state.request(true)"


@pytest.fixture
def page(visit):
    page = visit("/")
    settle(page)
    return page


def shortcut(page, name):
    return page.locator(".st-key-shortcut").get_by_text(name)


def test_a_request_from_the_page_just_left_does_not_blank_the_next(page):
    page.evaluate(f"window.asking = setInterval(() => {ASK}, 5)")
    shortcut(page, "Draw your own").click()
    expect(page.get_by_text("Your drawing, with SLLC's boundary")).to_be_visible()
    page.evaluate("clearInterval(window.asking)")
    settle(page)
    expect(page.get_by_text("Your drawing, with SLLC's boundary")).to_be_visible()


@pytest.mark.parametrize("gap_ms", [10, 20, 40])
def test_a_change_of_page_does_not_take_over_a_requests_old_values(page, gap_ms):
    asks = f"for (let at = 1; at <= 8; at++) setTimeout(() => {ASK}, at * {gap_ms})"
    shortcut(page, "Draw your own").evaluate(f"(pill) => {{ pill.click(); {asks}; }}")
    expect(page.get_by_text("Your drawing, with SLLC's boundary")).to_be_visible()
    settle(page)
    assert linked(page)["dataset"] == "drawn"


def test_a_request_with_the_sidebars_old_values_undoes_nothing(page):
    page.evaluate(f"window.asking = setInterval(() => {ASK}, 5)")
    shortcut(page, "Rings").click()
    page.wait_for_url(lambda url: "dataset=rings" in url)
    page.evaluate("clearInterval(window.asking)")
    settle(page)
    assert linked(page)["dataset"] == "rings"
    expect(page.locator(".st-key-dataset").get_by_role("combobox")).to_have_value("Rings")


def test_a_click_that_is_sent_with_a_request_reruns_the_whole_page(page):
    for name in ("Rings", "Moons"):
        shortcut(page, name).evaluate(f"(pill) => {{ {ASK}; pill.click(); }}")
        expect(page.locator(".st-key-dataset").get_by_role("combobox")).to_have_value(name)
        settle(page)
    tune = page.get_by_role("button", name="Tune for me")
    tune.evaluate(f"(button) => {{ {ASK}; button.click(); }}")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Cross-validated")


@pytest.mark.parametrize("gaps_ms", [[0], range(1, 200, 10)], ids=["with", "after"])
def test_no_click_in_a_lesson_is_lost(visit, gaps_ms):
    page = visit("/Lessons?lesson=kernel")
    asks = f"for (const gap of {list(gaps_ms)}) setTimeout(() => {ASK}, gap)"
    for key, view, value in [
        ("reveal", "answer", "1"),
        ("next", "lesson", "separator"),
        ("previous", "lesson", "kernel"),
        ("contents", "lesson", None),
    ]:
        settle(page)
        page.locator(f".st-key-{key} button").evaluate(f"(button) => {{ {asks}; button.click(); }}")
        settle(page)
        assert linked(page).get(view) == value


@pytest.mark.parametrize("gap_ms", [5, 20, 50])
def test_a_click_with_a_lessons_old_trial_does_not_undo_a_release(visit, gap_ms):
    page = visit("/Lessons?lesson=one-knob")
    settle(page)
    release = "window.sllcStage.stage.state.commit({ beta: 5 })"
    reveal = page.get_by_role("button", name="Show the answer")
    reveal.evaluate(f"(button) => {{ {release}; setTimeout(() => button.click(), {gap_ms}); }}")
    settle(page)
    expect(page.locator(".st-key-findings")).to_contain_text("βγ² = 0.05.")


def test_a_lessons_reasons_stay_open_until_they_are_closed(visit):
    page = visit("/Lessons?lesson=rank-one&answer=1")
    settle(page)
    page.get_by_role("button", name="Why?").evaluate(
        f"(button) => {{ button.click(); setTimeout(() => {ASK}, 20); }}"
    )
    settle(page)
    page.evaluate(ASK)
    settle(page)
    assert page.get_by_role("dialog").is_visible()
    # Not Escape: a request that crosses the opening can take the focus out of the dialog.
    page.get_by_role("dialog").get_by_role("button", name="Close", exact=True).click()
    settle(page)
    page.evaluate(ASK)
    settle(page)
    assert not page.get_by_role("dialog").is_visible()

import pytest
from playwright.sync_api import expect

from benchmarks import app_server
from sllc_ui.pages.lessons.course import LESSONS
from tests.browser.driving import choose, go_to, linked, press_slider, settle


def findings(page):
    return page.locator(".st-key-findings")


def test_every_lessons_link_opens_starting_on_a_cold_server(visit):
    with app_server.serving() as cold:
        page = None
        for name, lesson in LESSONS.items():
            address = f"{cold.url}/Lessons?lesson={name}"
            if page:
                page.goto(address)
            else:
                page = visit(address)
            expect(page.get_by_role("heading", name=lesson.title)).to_be_visible()
            expect(page.locator(".sllc-cell").first).to_be_visible()
            expect(page.locator(".katex").first).to_be_visible()
            settle(page)
            expect(page.locator(".katex-error")).to_have_count(0)
            assert f"dataset={lesson.settings.dataset}&" in page.url

        before = findings(page).inner_text()
        press_slider(page, "beta", "End")
        expect(findings(page)).not_to_have_text(before)
        moved = findings(page).inner_text()
        page.reload()
        expect(findings(page)).to_have_text(moved)
        assert "Traceback" not in cold.log.read_text()
        page.close()  # or it would report the stopped server as a fault


def press(page, key, sign):
    page.locator(f".st-key-{key} button").locator("visible=true").click()
    expect(page.locator(sign).first).to_be_visible()
    settle(page)


@pytest.mark.parametrize("query", ["?dataset=iris&beta=0.2&sigma=2", ""], ids=["chosen", "defaults"])
def test_the_visitors_own_settings_outlast_whatever_is_done_in_a_lesson(visit, query):
    def open_lesson(name):
        press(page, f"open-{name}", ".st-key-findings")
        assert linked(page)["beta"] == str(LESSONS[name].settings.beta)

    page = visit(f"/Lessons{query}")
    contents = ".st-key-lesson-row-1"
    expect(page.locator(contents)).to_be_visible()
    settle(page)
    own = linked(page)

    open_lesson("one-knob")
    choose(page, "dataset", "Rings")
    press_slider(page, "beta", "End")
    go_to(page, "Data", ".st-key-verdict")
    go_to(page, "Lessons", contents)
    open_lesson("kernel")
    page.reload()
    press(page, "contents", contents)
    assert linked(page) == own

    page.get_by_role("link", name="learning online").click()
    expect(findings(page)).to_contain_text("After 2 rows")
    settle(page)
    assert linked(page)["beta"] == "0.01"
    page.reload()
    press(page, "restore", ".st-key-findings")
    assert linked(page) == own | {"section": "online"}


def test_the_stream_plays_and_pauses(visit):
    page = visit("/Theory?section=online")
    expect(findings(page)).to_contain_text("After 2 rows")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(findings(page)).not_to_contain_text("After 2 rows")
    page.get_by_role("button", name="Pause", exact=True).click()
    settle(page)
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    expect(findings(page)).not_to_contain_text("60.00 passes")

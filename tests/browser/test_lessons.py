from playwright.sync_api import expect

from benchmarks import app_server
from sllc_ui.pages.lessons.course import LESSONS
from tests.browser.driving import press_slider, settle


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


def test_the_stream_plays_and_pauses(visit):
    page = visit("/Theory?section=online")
    expect(findings(page)).to_contain_text("After 2 rows")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(findings(page)).not_to_contain_text("After 2 rows")
    page.get_by_role("button", name="Pause", exact=True).click()
    settle(page)
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    expect(findings(page)).not_to_contain_text("60.00 passes")

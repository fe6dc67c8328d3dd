"""What a visitor sees of the token and of a full server."""

from playwright.sync_api import expect

from benchmarks.app_server import serving
from tests.browser.driving import linked

FULL = "SLLC Explorer is full"


def menu(page):
    return page.locator(".st-key-menu")


def visit(context, url):
    page = context.new_page()
    page.goto(url)
    return page


def test_a_shared_link_asks_for_the_token_and_then_opens(browser):
    with serving(SLLC_TOKEN="sesame") as server, browser.new_context() as context:
        page = visit(context, f"{server.url}/Data?dataset=rings")
        page.get_by_label("Token").fill("barley")
        page.get_by_role("button", name="Enter").click()
        expect(page.get_by_text("not this server's token")).to_be_visible()
        page.get_by_label("Token").fill("sesame")
        page.get_by_role("button", name="Enter").click()
        expect(menu(page)).to_be_visible()
        assert page.url.startswith(f"{server.url}/Data?")
        assert linked(page)["dataset"] == "rings"
        assert "sesame" not in page.url + page.content() + page.evaluate("document.cookie")

        context.clear_cookies()
        course = f'<iframe src="{server.url}/Data?token=sesame" width="1000" height="600"></iframe>'
        page.route("**/course.html", lambda route: route.fulfill(body=course, content_type="text/html"))
        page.goto(f"{server.url}/course.html")
        expect(menu(page.frame_locator("iframe"))).to_be_visible()


def test_a_newcomer_finds_the_server_full_until_a_tab_closes(browser):
    with serving(SLLC_MAX_VISITORS="1") as server, browser.new_context() as ann, browser.new_context() as bob:
        inside = visit(ann, f"{server.url}/Data")
        expect(menu(inside)).to_be_visible()
        outside = visit(bob, link := f"{server.url}/Data?dataset=rings")
        expect(outside.get_by_text(FULL)).to_be_visible()
        assert outside.url == link

        menu(inside).get_by_role("link", name="Lessons").click()
        expect(inside.get_by_role("button", name="Start the 20-minute route")).to_be_visible()
        inside.reload()
        expect(menu(inside)).to_be_visible()

        inside.close()
        outside.reload()
        expect(menu(outside)).to_be_visible()


def test_lack_of_memory_bars_only_other_browsers(browser):
    with (
        serving(SLLC_MAX_MEMORY_MB="1") as server,
        browser.new_context() as ann,
        browser.new_context() as bob,
    ):
        for _ in range(2):
            expect(menu(visit(ann, f"{server.url}/Data"))).to_be_visible()
        expect(visit(bob, server.url).get_by_text(FULL)).to_be_visible()

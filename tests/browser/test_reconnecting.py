"""A page that stays open while its server restarts, or its connection drops, loses no setting."""

import re
from urllib.parse import urlparse

from playwright.sync_api import expect

from benchmarks import app_server
from sllc_core import Settings, fit_run, load_builtin, load_model
from tests.browser.driving import download, figures, go_to, keyed, linked, settle, type_value
from tests.run.rare_class import RARE_CSV


def settle_again(page):
    """Wait for the run that follows a reconnection."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
    settle(page)


def assert_shows(page, settings):
    run = fit_run(load_builtin(settings.dataset), settings)
    assert figures(page)[0].startswith(f"{run.sllc.accuracy:.1%}")
    assert [float(linked(page)[name]) for name in ("beta", "gamma")] == [settings.beta, settings.gamma]


def test_a_restart_loses_no_setting_on_any_page(browser, tmp_path):
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        context.set_default_timeout(60_000)
        context.add_init_script(path=app_server.ROOT / "tests/browser/activity.js")
        pages = explore, predict, lesson = [context.new_page() for _ in range(3)]
        with app_server.serving() as first:
            for page, address in zip(
                pages, ["/", "/Predict?beta=0.02", "/Lessons?lesson=one-knob"], strict=True
            ):
                page.goto(first.url + address)
                settle(page)
            keyed(explore, "shortcut").get_by_text("Rings").click()
            settle(explore)
            type_value(explore, "Margin γ", "0.2")  # which no rerun hears
            settle(explore)
        for page in pages:
            expect(page.get_by_test_id("stApp")).not_to_have_attribute(
                "data-test-connection-state", "CONNECTED"
            )
        type_value(explore, "Regularisation β", "50")  # with no server at all
        lesson.get_by_role("slider", name="Regularisation β").press("End")

        with app_server.serving(port=urlparse(first.url).port) as second:
            explore.wait_for_url(re.compile(r"beta=50\.0&"))
            lesson.wait_for_url(re.compile(r"beta=1\.0&"))
            for page in pages:
                settle_again(page)
            assert_shows(explore, Settings(dataset="rings", beta=50.0, gamma=0.2))
            go_to(explore, "Predict", ".why")
            assert load_model(download(explore, "Model", tmp_path)).settings["gamma"] == 0.2

            assert load_model(download(predict, "Model", tmp_path)).settings["beta"] == 0.02
            keyed(predict, "beta").get_by_role("slider").press("Home")
            predict.wait_for_url(re.compile("beta=1e-08&"))

            expect(lesson.locator(".course-controls output").first).to_have_text("1")
            lesson.get_by_role("button", name="Next").click()
            settle(lesson)
            assert linked(lesson)["lesson"] == "reasonable"
            assert "Traceback" not in second.log.read_text()


def test_a_dropped_connection_loses_neither_a_setting_nor_an_upload(visit):
    page = visit("/?dataset=upload&balanced=true")
    file = {"name": "rare.csv", "mimeType": "text/csv", "buffer": RARE_CSV.encode()}
    page.locator("input[type=file]").set_input_files(file)
    type_value(page, "Margin γ", "0.2")
    settle(page)
    before = linked(page), figures(page)
    run = page.locator("[data-run]").get_attribute("data-run")
    page.evaluate("window.socket.close()")
    expect(page.locator("[data-run]")).not_to_have_attribute("data-run", run)
    settle_again(page)
    assert (linked(page), figures(page)) == before
    type_value(page, "Regularisation β", "0.01")
    settle(page)
    assert [linked(page)[name] for name in ("beta", "gamma", "file")] == ["0.01", "0.2", before[0]["file"]]

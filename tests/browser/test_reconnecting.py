"""A page that stays open while its server restarts."""

import re
from contextlib import ExitStack
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect

from benchmarks import app_server
from sllc_core import Settings, fit_run, load_builtin, load_model
from tests.browser.driving import download, figures, linked, settle, type_value


@pytest.fixture
def restarted(browser, tmp_path):
    """Opens an address, restarts the server, and returns as soon as the page has reconnected."""
    with ExitStack() as servers, browser.new_context(viewport={"width": 1440, "height": 900}) as context:

        def open_page(address):
            page = context.new_page()
            page.set_default_timeout(60_000)
            page.add_init_script(path=app_server.ROOT / "tests/browser/activity.js")
            app = page.get_by_test_id("stApp")
            with app_server.serving(SLLC_CACHE_DIR=str(tmp_path)) as first:
                page.goto(first.url + address)
                settle(page)
            expect(app).not_to_have_attribute("data-test-connection-state", "CONNECTED")
            port = urlparse(first.url).port
            servers.enter_context(app_server.serving(port=port, SLLC_CACHE_DIR=str(tmp_path)))
            expect(app).to_have_attribute("data-test-connection-state", "CONNECTED")
            return page

        yield open_page


def assert_shows(page, settings):
    run = fit_run(load_builtin(settings.dataset), settings)
    expect(page.locator(".accuracy").first).to_have_text(f"{run.sllc.accuracy:.1%}")
    settle(page)
    assert figures(page)[0].startswith(f"{run.sllc.accuracy:.1%}")


def test_the_first_change_on_the_stage_is_kept(restarted):
    page = restarted("/?gamma=0.2")
    type_value(page, "Regularisation β", "50")
    page.wait_for_url(re.compile(r"beta=50\.0&gamma=0\.2&"))
    assert_shows(page, Settings(beta=50.0, gamma=0.2))


def test_the_first_change_of_dataset_is_kept(restarted):
    page = restarted("/")
    page.locator(".st-key-shortcut").get_by_text("Rings").click()
    page.wait_for_url(re.compile("dataset=rings"))
    expect(page.locator(".st-key-dataset").get_by_role("combobox")).to_have_value("Rings")
    assert_shows(page, Settings(dataset="rings"))


def test_the_first_move_of_a_sidebar_slider_is_kept(restarted):
    page = restarted("/Predict?gamma=0.2")
    page.locator(".st-key-beta").get_by_role("slider").press("Home")
    page.wait_for_url(re.compile(r"beta=1e-08&gamma=0\.2&"))
    settle(page)
    expect(page.locator(".st-key-beta").get_by_role("slider")).to_have_attribute("aria-valuetext", "1e-8")


def test_the_first_change_outside_the_sidebar_is_kept(restarted):
    page = restarted("/Data?gamma=0.2")
    page.locator(".st-key-source").get_by_text("Your file").click()
    page.wait_for_url(re.compile(r"dataset=upload.*gamma=0\.2&"))
    settle(page)
    expect(page.locator(".st-key-data_upload")).to_be_visible()


def test_the_first_change_is_kept_on_a_page_that_lacks_its_file(restarted):
    page = restarted("/Compare?dataset=upload")
    page.locator(".st-key-compare").get_by_text("The paper").click()
    page.wait_for_url(re.compile("compare=paper"))


def test_the_first_change_in_a_lesson_is_kept(restarted):
    page = restarted("/Lessons?lesson=one-knob")
    type_value(page, "Regularisation β", "50")
    page.wait_for_url(re.compile(r"beta=50\.0&.*lesson=one-knob"))
    settle(page)
    expect(page.get_by_label("Value of Regularisation β")).to_have_value("50")


def test_the_first_button_pressed_acts_once(restarted):
    page = restarted("/Lessons?lesson=picture&presenter=1")
    page.get_by_role("button", name="Next").click()
    page.wait_for_url(re.compile("lesson=kernel"))
    settle(page)
    assert linked(page)["lesson"] == "kernel"


def test_a_download_is_the_first_thing_pressed(restarted, tmp_path):
    page = restarted("/Predict?beta=0.02")
    assert load_model(download(page, "Model", tmp_path)).settings["beta"] == 0.02

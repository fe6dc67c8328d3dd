"""Fits that last until the test lets them end."""

import os
import shutil
import time
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks import app_server
from sllc_core import load_model
from tests.browser.driving import download, figures, keyed, menu, picture, settle, type_value


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("endless")
    shutil.copy(Path(__file__).with_name("endless.py"), folder / "sitecustomize.py")
    return folder


@pytest.fixture(scope="module")
def server(browser, folder):
    with app_server.serving(PYTHONPATH=f"{folder}{os.pathsep}{app_server.ROOT}") as server:
        yield server


@pytest.fixture
def hold(folder):
    """Gives the file whose removal lets a step end."""
    held = []

    def start(step):
        held.append(folder / step)
        held[-1].touch()
        return held[-1]

    yield start
    for file in held:
        file.unlink(missing_ok=True)


def load(server):
    return psutil.Process(server.pid).cpu_percent(interval=1) / 100


def becomes_idle(server):
    deadline = time.monotonic() + 8  # less than the grace that jobs get
    while load(server) > 0.05:
        if time.monotonic() > deadline:
            return False
    return True


def test_sllc_is_shown_and_can_be_moved_while_cosine_is_fitted(visit, hold):
    cosine, page = hold("Cosine"), visit("/?seed=1")
    expect(page.locator(".waiting")).to_contain_text("Choosing cosine's landmarks")
    expect(picture(page, "map", "Cosine")).to_be_hidden()
    before = figures(page)[0]
    type_value(page, "Regularisation β", "100")
    expect(page.locator(".sentence")).to_contain_text("two class means")
    assert "%" in figures(page)[0] != before
    picture(page, "decision").press("ArrowRight")
    expect(page.locator(".close-up")).to_contain_text("SLLC says")
    cosine.unlink()
    settle(page)
    expect(picture(page, "map", "Cosine")).to_be_visible()
    expect(page.locator(".close-up")).to_contain_text("Cosine says")
    assert "beta=100" in page.url


@pytest.mark.parametrize(
    ("step", "sign"), [("embed", "Embedding the rows"), ("Cosine", "cosine's landmarks")]
)
def test_the_processor_returns_to_idle_when_the_visitor_leaves(visit, server, hold, step, sign):
    hold(step)
    page = visit("/?seed=2")
    expect(page.get_by_text(sign)).to_be_visible()
    assert load(server) > 0.1
    page.close()
    assert becomes_idle(server)


@pytest.mark.parametrize(("step", "seed"), [("embed", 3), ("Cosine", 4)])
def test_a_fit_stops_when_its_settings_change(visit, server, hold, step, seed):
    page = visit(f"/?seed={seed}")
    settle(page)
    hold(step)
    door = page.locator(".door").bounding_box()
    keyed(page, "shortcut").get_by_text("Rings").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    assert page.locator(".door").bounding_box() == door
    keyed(page, "shortcut").get_by_text("Upload a file").click()
    expect(page.get_by_role("progressbar")).to_be_hidden()
    assert becomes_idle(server)


def test_the_model_can_be_downloaded_while_cosine_is_fitted(visit, hold, tmp_path):
    hold("Cosine")
    page = visit("/?seed=9")
    expect(page.locator(".waiting")).to_be_visible()
    menu(page)
    assert load_model(download(page, "Model", tmp_path)).settings["seed"] == 9

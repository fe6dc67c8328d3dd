import re
from contextlib import contextmanager
from urllib.parse import parse_qs, urlparse

import psutil
import pytest
from playwright.sync_api import expect

from sllc_core import Settings, load_builtin
from sllc_core.studies.tuning import tune
from tests.browser.driving import cell, keyed, settle, type_value


def in_link(page, name):
    return float(parse_qs(urlparse(page.url).query)[name][0])


def test_the_landscape_and_the_button_set_the_sliders(visit):
    page = visit("/Tune?n_samples=100&recipe=paper")
    picker = page.get_by_role("combobox", name="Go to a cell")
    expect(picker).to_be_visible()  # the sweeps have run with no button pressed
    settle(page)

    area = cell(page, "over β and γ").locator(".nsewdrag").bounding_box()
    page.mouse.click(area["x"] + area["width"] * 4.5 / 21, area["y"] + area["height"] * 0.5 / 9)
    expect(keyed(page, "beta")).to_contain_text("1e-6")
    expect(cell(page, "Along β, at γ = 1")).to_be_visible()
    assert (in_link(page, "beta"), in_link(page, "gamma")) == (1e-6, 1)

    expect(picker).to_be_visible()
    settle(page)
    widths = cell(page, "over β and σ")
    expect(widths).to_contain_text("automatic: β = 0.001")
    widths.locator(".nsewdrag").hover()
    expect(widths.locator(".modebar-btn")).to_have_count(0)
    lowest = float(widths.locator(".ytick text").first.text_content())
    area = widths.locator(".nsewdrag").bounding_box()
    page.mouse.click(area["x"] + area["width"] * 6.5 / 11, area["y"] + area["height"] - 5)
    expect(widths).to_contain_text(f"yours: β = 0.01, σ = {lowest:g}")
    assert (in_link(page, "beta"), in_link(page, "sigma")) == (0.01, lowest)

    expect(picker).to_be_visible()
    settle(page)
    picker.press("ArrowDown")
    best = page.get_by_role("option").first.inner_text()
    picker.press("Enter")
    expect(cell(page, "over β and γ")).to_contain_text(f"yours: {best.split(' at ')[1].split(', σ')[0]}")
    assert f"β = {in_link(page, 'beta'):.3g}, γ = {in_link(page, 'gamma'):.3g}" in best

    page.get_by_role("button", name="Tune for me").click()
    page.get_by_role("link", name="Explore").click()
    settle(page)
    page.get_by_role("link", name="Tune").click()
    expect(page.get_by_text("Cross-validated accuracy on the training rows")).to_be_visible()
    settle(page)
    expect(page.get_by_text(f"σ = {in_link(page, 'sigma'):g},")).to_be_visible()
    expect(widths).to_contain_text(f"Tune for me: β = {in_link(page, 'beta'):.3g}")


@pytest.fixture(scope="module")
def tuned():
    return tune(load_builtin("moons", n_samples=100), Settings(n_samples=100, recipe="paper")).settings


def study_processes(server):
    found = psutil.Process(server.pid).children()
    return [each for each in found if (each.as_dict(["nice"])["nice"] or 0) > 0]


@contextmanager
def while_tuning(page, server):
    """Starts a search, whose process is paused until the block ends."""
    psutil.wait_procs(study_processes(server))  # an earlier visitor's study outlasts them by some seconds
    page.get_by_role("button", name="Tune for me").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    while not (workers := study_processes(server)):
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    (worker,) = workers
    worker.suspend()
    try:
        yield
    finally:
        worker.resume()


def test_tuning_keeps_what_was_changed_while_it_ran(visit, server, tuned):
    page = visit("/?n_samples=100&recipe=paper")
    page.get_by_text("More settings").click()
    settle(page)
    with while_tuning(page, server):
        type_value(page, "Margin γ", "0.5")
        type_value(page, "Reasonable points", "40%")
        page.wait_for_url(re.compile(r"reasonable_fraction=0\.4&"))
        page.get_by_text("Balance the classes").click()
        page.wait_for_url(re.compile("balanced=true"))
    expect(page.get_by_text("Other settings have changed since the search began")).to_be_visible()
    settle(page)
    found = [in_link(page, name) for name in ("beta", "sigma", "gamma", "reasonable_fraction")]
    assert found == [tuned.beta, tuned.sigma, 0.5, 0.4]
    assert "balanced=true" in page.url


def test_tuning_arrives_in_presenter_mode(visit, server, tuned):
    page = visit("/?n_samples=100&recipe=paper")
    settle(page)
    with while_tuning(page, server):
        page.get_by_text("Presenter mode").click()
        expect(page.get_by_role("button", name="Tune for me")).to_have_count(0)
        settle(page)
    page.wait_for_url(lambda url: f"beta={tuned.beta}&" in url)


@pytest.mark.parametrize("regularizer", ["frobenius", "symmetric"])
def test_tuning_stops_play(visit, server, regularizer):
    """With a path Play sends nothing until it ends; without one it asks for fits all the time."""
    page = visit(f"/?n_samples=60&recipe=paper&kernel=none&regularizer={regularizer}")
    settle(page)
    with while_tuning(page, server):
        # Play goes by this clock, so it now outlasts any search.
        page.evaluate(
            "{ const now = performance.now.bind(performance); performance.now = () => now() / 20; }"
        )
        page.get_by_role("button", name="Play β").click()
        expect(page.get_by_role("button", name="■ Stop")).to_be_visible()
    expect(outcome := page.get_by_text("Chose β")).to_be_visible()
    expect(page.get_by_role("button", name="Play β")).to_be_visible()
    settle(page)
    beta = float(page.get_by_label("Value of Regularisation β").input_value())
    expect(outcome).to_contain_text(f"β = {beta:g} at")
    assert in_link(page, "beta") == beta
    type_value(page, "Regularisation β", "50")
    expect(outcome).to_have_count(0)


def test_a_click_on_large_data_moves_no_chart(visit):
    page = visit("/Tune?n_samples=2600&kernel=none")
    page.get_by_role("button", name="Run the sweeps").click()
    expect(page.get_by_role("combobox", name="Go to a cell")).to_be_visible()
    settle(page)
    places = [plot.bounding_box() for plot in page.locator(".sllc-plot").all()]
    area = cell(page, "over β and γ").locator(".nsewdrag").bounding_box()
    page.mouse.click(area["x"] + area["width"] * 4.5 / 21, area["y"] + area["height"] * 2.5 / 9)
    expect(page.get_by_text("These charts are for earlier settings.")).to_be_visible()
    settle(page)
    assert [plot.bounding_box() for plot in page.locator(".sllc-plot").all()] == places


def test_a_search_that_keeps_the_default_does_not_claim_to_have_set_anything(visit):
    page = visit("/?dataset=rings&n_samples=200&noise=0")
    settle(page)
    page.get_by_role("button", name="Tune for me").click()
    expect(page.get_by_text("Tuning has finished, and has changed nothing.")).to_be_visible()

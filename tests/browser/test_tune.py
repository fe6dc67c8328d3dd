from urllib.parse import parse_qs, urlparse

from playwright.sync_api import expect

from tests.browser.driving import cell, settle


def in_link(page, name):
    return float(parse_qs(urlparse(page.url).query)[name][0])


def test_the_landscape_and_the_button_set_the_sliders(visit):
    page = visit("/Tune?n_samples=100")
    picker = page.get_by_role("combobox", name="Go to a cell")
    expect(picker).to_be_visible()  # the sweeps have run with no button pressed
    settle(page)

    area = cell(page, "over β and γ").locator(".nsewdrag").bounding_box()
    page.mouse.click(area["x"] + area["width"] * 4.5 / 21, area["y"] + area["height"] * 0.5 / 9)
    expect(page.locator(".st-key-beta")).to_contain_text("1e-6")
    expect(cell(page, "Along β, at γ = 1")).to_be_visible()
    assert (in_link(page, "beta"), in_link(page, "gamma")) == (1e-6, 1)

    expect(picker).to_be_visible()
    settle(page)
    picker.press("ArrowDown")
    best = page.get_by_role("option").first.inner_text()
    picker.press("Enter")
    expect(cell(page, "at β = 1e-06")).to_have_count(0)
    assert f"β = {in_link(page, 'beta'):.3g}, γ = {in_link(page, 'gamma'):.3g}" in best

    page.get_by_role("button", name="Tune for me").click()
    page.get_by_role("link", name="Explore").click()
    settle(page)
    page.get_by_role("link", name="Tune").click()
    expect(page.get_by_text("Cross-validated accuracy on the training rows")).to_be_visible()
    settle(page)
    expect(page.get_by_text(f"σ = {in_link(page, 'sigma'):g},")).to_be_visible()

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import cell, headline, press_slider, settle


def plot(page, title):
    return cell(page, title).locator(".sllc-plot")


def heatmap(page):
    return plot(page, "A: rank").locator("image").get_attribute("href"), cell(page, "A: rank").inner_text()


def drag(page, chart, *corners):
    box = chart.locator(".nsewdrag").first.bounding_box()
    points = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in corners]
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*point, steps=4)
    page.mouse.up()
    page.wait_for_timeout(500)


def selected_count(chart):
    return chart.evaluate("(plot) => plot.data.flatMap((trace) => trace.selectedpoints ?? []).length")


@pytest.fixture
def page(visit):
    page = visit()
    settle(page)
    return page


def test_move_beta_reopen_the_link_and_upload_a_table(page, visit):
    for title in ("SLLC: decision surface", "A: rank", "SLLC: similarity map", "Cosine: similarity map"):
        expect(cell(page, title)).to_be_in_viewport(ratio=1)
    figures, matrix = headline(page), heatmap(page)
    press_slider(page, "beta", "End")
    assert headline(page)[0] != figures[0]
    assert all(now != before for now, before in zip(heatmap(page), matrix, strict=True))

    tab = visit(page.url)
    settle(tab)
    assert (headline(tab), heatmap(tab)) == (headline(page), heatmap(page))

    rows = [f"{row % 2 * 5 + row % 7 / 10},{row % 11},{['ripe', 'raw'][row % 2]}" for row in range(60)]
    table = "\n".join(["sugar,weight,state", *rows]).encode()
    tab.locator(".st-key-shortcut").get_by_text("Upload a file").click()
    tab.locator("input[type=file]").set_input_files(
        {"name": "fruit.csv", "mimeType": "text/csv", "buffer": table}
    )
    expect(cell(tab, "SLLC: landmarks")).to_contain_text("sugar")
    assert headline(tab)[0] == "100.0% · 1 landmark"


def test_charts_update_in_place_and_keep_their_zoom(page):
    surface = plot(page, "SLLC: decision surface")
    x_range = "(plot) => plot.layout.xaxis.range"
    whole = surface.evaluate(x_range)
    drag(page, surface, (0.3, 0.3), (0.7, 0.7))
    zoomed, element = surface.evaluate(x_range), surface.element_handle()
    press_slider(page, "beta", "End")
    assert whole != zoomed == surface.evaluate(x_range)
    assert element.evaluate("(plot) => plot.isConnected")
    surface.locator(".nsewdrag").dblclick(force=True)
    page.wait_for_timeout(500)
    assert surface.evaluate(x_range) == whole


def test_a_selection_shows_in_every_view(page):
    surface, cloud = plot(page, "SLLC: decision surface"), plot(page, "Cosine: similarity map")
    cell(page, "SLLC: landmarks").locator("tbody tr").press("Enter")
    cloud.scroll_into_view_if_needed()
    page.wait_for_timeout(1200)
    assert selected_count(surface) == 2  # the point and its star
    assert selected_count(cloud) >= 1

    cloud.hover()
    cloud.get_by_role("button", name="Lasso Select").click()
    drag(page, cloud, (0.01, 0.01), (0.99, 0.01), (0.99, 0.99), (0.01, 0.99))
    page.wait_for_timeout(1000)
    assert selected_count(surface) > 300
    expect(cell(page, "Cosine: landmarks").locator("tbody tr:not(.selected)")).to_have_count(0)


def test_the_maps_can_use_two_clicked_points(page):
    page.get_by_text("Map by two points").click()
    settle(page)
    star = plot(page, "SLLC: decision surface").locator(".trace").last.locator(".point").bounding_box()
    page.mouse.move(star["x"] + star["width"] / 2, star["y"] + star["height"] / 2, steps=3)
    page.wait_for_timeout(300)
    page.mouse.down()
    page.mouse.up()
    row = cell(page, "SLLC: landmarks").locator("tbody td").first.inner_text()
    expect(plot(page, "Cosine: similarity map").locator(".ytitle")).to_have_text(f"K(x, row {row})")


def test_a_figure_downloads_as_svg_and_png(page):
    for name, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        with page.expect_download() as download:
            cell(page, "A: rank").get_by_role("button", name=name).click()
        assert download.value.path().read_bytes().startswith(start)


def test_the_charts_follow_a_change_of_theme(page):
    colour = "(plot) => plot.layout.template.layout.font.color"
    light = plot(page, "A: rank").evaluate(colour)
    page.emulate_media(color_scheme="dark")
    page.wait_for_function(f"({colour})(document.querySelector('.sllc-plot')) !== '{light}'")


def test_back_undoes_a_slider_move(page):
    before = headline(page)
    press_slider(page, "beta", "End")
    page.go_back()
    expect(page.get_by_test_id("stMetricValue").first).to_have_text(before[0])


def test_play_sweeps_beta_stops_where_it_is_and_ends_at_the_lowest(page):
    slider = page.locator(".st-key-beta").get_by_test_id("stSliderThumbValue")
    page.get_by_role("button", name="Play β").click()
    expect(slider).to_have_text(re.compile(r"^0\.\d+$"))
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Play β")).to_be_visible()
    settle(page)
    assert f"beta={float(slider.inner_text())}&" in page.url
    page.get_by_role("button", name="Play β").click()
    page.wait_for_url(re.compile("beta=1e-08&"), timeout=120_000)
    expect(slider).to_have_text("1e-8")


def test_every_training_row_is_drawn_and_follows_a_zoom(page):
    surface = plot(page, "SLLC: decision surface")
    places = """(plot) => [...plot.querySelectorAll('.sllc-stamp polyline')]
        .flatMap((line) => [...line.points].map((point) => point.x))"""
    before = surface.evaluate(places)
    assert 340 <= len(before) <= 350  # two rows may share a pixel
    drag(page, surface, (0.25, 0.25), (0.75, 0.75))
    after = surface.evaluate(places)
    assert max(after) - min(after) == pytest.approx(2 * (max(before) - min(before)), rel=0.05)

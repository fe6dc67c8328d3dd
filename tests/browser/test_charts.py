"""The Plotly component, on the pages that use it."""

import time
from itertools import product
from urllib.parse import parse_qs, urlparse

import pytest
from playwright.sync_api import expect

from tests.browser.driving import cell, press_slider, settle

X_RANGE = "(plot) => plot.layout.xaxis.range"
SELECTED = "(plot) => plot.data.flatMap((trace) => trace.selectedpoints ?? []).length"


def plot(page, title):
    return cell(page, title).locator(".sllc-plot")


def wait_until(chart, reading, condition):
    chart.page.wait_for_function(f"(plot) => ({reading})(plot) {condition}", arg=chart.element_handle())


def wait_for_range(chart, comparison, extent):
    wait_until(chart, X_RANGE, f".every((end, side) => end === {extent}[side]) === {comparison}")


def spot(chart, x, y):
    """`x` and `y` are shares of the plotting area, from its top left."""
    chart.scroll_into_view_if_needed()
    box = chart.locator(".nsewdrag").first.bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def drag(chart, *corners):
    mouse, (first, *others) = chart.page.mouse, [spot(chart, *corner) for corner in corners]
    mouse.move(*first)
    mouse.down()
    for point in others:
        mouse.move(*point, steps=4)
    mouse.up()


def zoom(chart):
    """Returns the range that was shown before."""
    whole = chart.evaluate(X_RANGE)
    drag(chart, (0.3, 0.3), (0.7, 0.7))
    wait_for_range(chart, "false", whole)
    return whole


def marker(chart):
    chart.scroll_into_view_if_needed()
    box = chart.locator(".point").last.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.fixture
def lesson(visit):
    page = visit("/Lessons?lesson=svm")
    expect(plot(page, "SLLC")).to_be_visible()
    settle(page)
    return page


def test_a_chart_updates_in_place_and_keeps_its_zoom(lesson):
    surface = plot(lesson, "SLLC")
    zoom(surface)
    zoomed, element = surface.evaluate(X_RANGE), surface.element_handle()
    heights = "(plot) => JSON.stringify(plot.data[0].z)"
    before = surface.evaluate(heights)
    press_slider(lesson, "beta", "End")
    wait_until(surface, heights, f"!== {before!r}")
    assert surface.evaluate(X_RANGE) == zoomed
    assert element.evaluate("(plot) => plot.isConnected")


def test_a_click_selects_in_every_chart_and_a_double_click_only_undoes_the_zoom(lesson):
    surface, cloud = plot(lesson, "SLLC"), plot(lesson, "RBF SVM")
    lesson.mouse.click(*marker(surface))
    wait_until(cloud, SELECTED, "> 0")
    count, whole = cloud.evaluate(SELECTED), zoom(surface)
    lesson.mouse.dblclick(*spot(surface, 0.5, 0.5))
    wait_for_range(surface, "true", whole)
    lesson.mouse.dblclick(*marker(surface))
    settle(lesson)
    assert cloud.evaluate(SELECTED) == count


def test_a_lasso_selects_in_every_chart_until_the_view_is_reset(lesson):
    surface, cloud = plot(lesson, "SLLC"), plot(lesson, "RBF SVM")
    whole = zoom(surface)
    surface.get_by_role("button", name="Lasso Select").click()
    drag(surface, (0.02, 0.02), (0.98, 0.02), (0.98, 0.98), (0.02, 0.98))
    wait_until(cloud, SELECTED, "> 10")
    count = surface.evaluate(SELECTED)
    lesson.mouse.dblclick(*spot(surface, 0.5, 0.5))
    wait_for_range(surface, "true", whole)
    wait_until(surface, SELECTED, f"=== {count}")
    surface.get_by_role("button", name="Reset the view").click()
    wait_until(cloud, SELECTED, "=== 0")


def test_a_figure_downloads_and_follows_the_theme(lesson):
    for name, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        with lesson.expect_download() as download:
            cell(lesson, "SLLC").get_by_role("button", name=name).click()
        assert download.value.path().read_bytes().startswith(start)

    surface, colour = plot(lesson, "SLLC"), "(plot) => plot.layout.template.layout.font.color"
    light = surface.evaluate(colour)
    lesson.emulate_media(color_scheme="dark")
    wait_until(surface, colour, f"!== {light!r}")


def slow_double_click(page, x, y):
    """Its halves are stamped 0.4 s apart, so that no real pause can overrun on a busy machine."""
    session, now = page.context.new_cdp_session(page), time.time()
    page.mouse.move(x, y)
    for stamp, kind in product((now, now + 0.4), ("mousePressed", "mouseReleased")):
        event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1, "timestamp": stamp}
        session.send("Input.dispatchMouseEvent", event)


def test_on_tune_a_double_click_only_undoes_the_zoom_and_a_click_sets_beta(visit):
    page = visit("/Tune?n_samples=100")
    expect(page.get_by_role("combobox", name="Go to a cell")).to_be_visible()
    settle(page)
    curves, link = plot(page, "Along β"), page.url
    curves.locator(".legendtoggle").first.click()
    wait_until(curves, "(plot) => plot.data[0].visible", "=== 'legendonly'")
    whole = zoom(curves)
    slow_double_click(page, *spot(curves, 0.9, 0.5))
    wait_for_range(curves, "true", whole)
    settle(page)
    assert page.url == link
    assert curves.evaluate("(plot) => plot.data[0].visible") == "legendonly"

    zoom(curves)
    low, high = curves.evaluate(X_RANGE)
    page.mouse.click(*spot(curves, (-2 - low) / (high - low), 0.5))
    page.wait_for_url(lambda url: parse_qs(urlparse(url).query).get("beta") == ["0.01"])


def test_quick_clicks_close_together_each_draw_a_point(visit):
    page = visit("/Data?dataset=drawn&points=none")
    canvas = plot(page, "Your drawing")
    expect(canvas).to_be_visible()
    settle(page)
    x, y = spot(canvas, 0.5, 0.5)
    for step in range(4):
        page.mouse.click(x + 4 * step, y)
    expect(page.locator(".st-key-drawing_status")).to_contain_text("Points: 4 blue")

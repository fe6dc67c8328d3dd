"""The grid's charts and pictures, on the pages that use it."""

import re
from itertools import product
from urllib.parse import parse_qs, urlparse

import pytest
from playwright.sync_api import expect

from tests.browser.driving import cell, next_frames, press_slider, settle, slider

X_RANGE = "(plot) => plot.layout.xaxis.range"


def plot(page, title):
    return cell(page, title).locator(".sllc-plot")


def wait_until(chart, reading, condition):
    chart.page.wait_for_function(f"(plot) => ({reading})(plot) {condition}", arg=chart.element_handle())


def wait_for_range(chart, comparison, extent):
    wait_until(chart, X_RANGE, f".every((end, side) => end === {extent}[side]) === {comparison}")


def spot(chart, x, y):
    """`x` and `y` are shares of a picture, or of a chart's plotting area, from its top left."""
    chart.scroll_into_view_if_needed()
    box = chart.locator(".nsewdrag, .picture").first.bounding_box()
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


def pixels(picture):
    next_frames(picture.page)
    return picture.locator("canvas").evaluate("(canvas) => canvas.toDataURL()")


def ticks(picture):
    next_frames(picture.page)
    return sorted(picture.locator("text").all_text_contents())


@pytest.fixture
def lesson(visit):
    page = visit("/Lessons?lesson=svm")
    expect(plot(page, "SLLC")).to_be_visible()
    settle(page)
    return page


def test_a_picture_updates_in_place_and_keeps_its_zoom_until_a_double_click(lesson):
    surface = plot(lesson, "SLLC")
    whole = ticks(surface)
    drag(surface, (0.3, 0.3), (0.7, 0.7))
    zoomed, before, element = ticks(surface), pixels(surface), surface.element_handle()
    press_slider(lesson, "beta", "End")
    assert pixels(surface) != before
    assert ticks(surface) == zoomed != whole
    assert element.evaluate("(plot) => plot.isConnected")
    lesson.mouse.dblclick(*spot(surface, 0.5, 0.5))
    assert ticks(surface) == whole


def test_a_click_or_a_lasso_selects_in_every_picture_until_escape(lesson):
    surface, other = plot(lesson, "SLLC"), plot(lesson, "RBF SVM")
    plain, whole = pixels(other), ticks(surface)
    lesson.mouse.move(*spot(surface, 0.4, 0.2))
    expect(surface.locator(".tip")).to_have_text(re.compile(r"row \d+blue"))
    lesson.mouse.click(*spot(surface, 0.4, 0.2))
    one = pixels(other)
    cell(lesson, "SLLC").get_by_role("button", name="Lasso").click()
    drag(surface, (0.2, 0.1), (0.9, 0.1), (0.9, 0.5), (0.2, 0.5))
    assert len({plain, one, pixels(other)}) == 3
    assert ticks(surface) == whole
    lesson.keyboard.press("Escape")
    assert pixels(other) == plain


def test_pictures_and_charts_download_and_follow_the_theme(visit):
    page = visit("/Lessons?lesson=online")
    settle(page)
    for title, (name, start) in product(
        ("After 2 rows", "Distance"), (("SVG", b"<svg"), ("PNG", b"\x89PNG"))
    ):
        with page.expect_download() as download:
            cell(page, title).get_by_role("button", name=name).click()
        assert download.value.path().read_bytes().startswith(start)

    colour = "(plot) => plot.layout.template.layout.font.color"
    chart, picture = plot(page, "Distance"), plot(page, "After 2 rows")
    ink, light = chart.evaluate(colour), pixels(picture)
    page.emulate_media(color_scheme="dark")
    wait_until(chart, colour, f"!== {ink!r}")
    assert pixels(picture) != light


def test_on_tune_a_double_click_only_undoes_the_zoom_and_a_click_sets_beta(visit):
    page = visit("/Tune?n_samples=100")
    expect(page.get_by_role("combobox", name="Go to a cell")).to_be_visible()
    settle(page)
    curves, link = plot(page, "Along β"), page.url
    curves.locator(".legendtoggle").first.click()
    wait_until(curves, "(plot) => plot.data[0].visible", "=== 'legendonly'")
    whole = zoom(curves)
    page.mouse.dblclick(*spot(curves, 0.9, 0.5))
    wait_for_range(curves, "true", whole)
    settle(page)
    assert page.url == link
    assert curves.evaluate("(plot) => plot.data[0].visible") == "legendonly"

    zoom(curves)
    page.wait_for_timeout(600)  # or the drag's press would be the first half of a double click
    low, high = curves.evaluate(X_RANGE)
    page.mouse.click(*spot(curves, (-2 - low) / (high - low), 0.5))
    page.wait_for_url(lambda url: parse_qs(urlparse(url).query).get("beta") == ["0.01"])


def test_a_chart_updates_in_place_and_keeps_its_zoom(visit):
    page = visit("/Lessons?lesson=goodness")
    settle(page)
    margins, heights = plot(page, "SLLC"), "(plot) => JSON.stringify(plot.data[0].y)"
    zoom(margins)
    zoomed, before = margins.evaluate(X_RANGE), margins.evaluate(heights)
    slider(page, "Regularisation β").press("Home")
    wait_until(margins, heights, f"!== {before!r}")
    assert margins.evaluate(X_RANGE) == zoomed

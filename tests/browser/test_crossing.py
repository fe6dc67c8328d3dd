"""A drag, a click and a change of page cannot undo one another, in whatever order they reach the server."""

import re
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from sllc_core.course.contents import LESSONS
from tests.browser.driving import drag_slider, figures, go_to, keyed, linked, settle, type_value, unfold


@contextmanager
def unheard(server):
    """All that is done inside reaches the server at once, before the page has heard of any of it."""
    process = psutil.Process(server.pid)
    process.suspend()
    try:
        yield
    finally:
        process.resume()


def drag_gamma(page):
    drag_slider(page, "γ", 0.99)
    page.mouse.up()


def pick_rings(page):
    keyed(page, "shortcut").get_by_text("Rings").click()


def open_predict(page):
    keyed(page, "menu").get_by_role("link", name="Predict").click()


@pytest.mark.parametrize(
    "steps",
    [(drag_gamma, pick_rings), (pick_rings, drag_gamma), (drag_gamma, pick_rings, open_predict)],
    ids=lambda steps: "-".join(step.__name__ for step in steps),
)
def test_steps_that_cross_all_count(visit, server, steps):
    page = visit("/")
    settle(page)
    with unheard(server):
        for step in steps:
            step(page)
    settle(page)
    assert [linked(page)[name] for name in ("dataset", "gamma", "beta")] == ["rings", "1.0", "auto"]
    expect(keyed(page, "dataset").get_by_role("combobox")).to_have_value("Rings")
    if open_predict in steps:
        expect(keyed(page, "gamma").get_by_role("slider")).to_have_attribute("aria-valuetext", "1")
    else:
        expect(page.get_by_label("Value of Margin γ")).to_have_value("1")
        expect(page.locator(".sllc-stage .name")).to_have_text("Rings")


def test_a_click_counts_though_the_next_follows_before_the_server_has_heard_it(visit, server):
    page = visit("/Predict?dataset=drawn&edits=25_9_9_0&beta=0.5&gamma=0.2")
    settle(page)
    with unheard(server):
        for key in ("new_drawing", "automatic_beta"):
            keyed(page, key).get_by_role("button").click()
        keyed(page, "menu").get_by_role("link", name="Data").click()
    settle(page)
    assert [linked(page).get(name) for name in ("edits", "beta", "gamma")] == [None, "auto", "0.2"]


def test_back_and_forward_retrace_clicks_and_releases(visit):
    page, links = visit("/"), []
    for step in (settle, pick_rings, drag_gamma):
        step(page)
        settle(page)
        links.append((page.url, figures(page)))
    for move, at in [("back", 1), ("back", 0), ("forward", 1), ("forward", 2)] * 2:
        run = page.locator("[data-run]").get_attribute("data-run")
        page.evaluate(f"history.{move}()")
        expect(page.locator("[data-run]")).not_to_have_attribute("data-run", run)
        settle(page)
        assert (page.url, figures(page)) == links[at]


@pytest.mark.parametrize("address", ["/", "/Data?dataset=drawn", "/Predict?v=1&beta=0.02"])
def test_one_press_of_back_leaves_the_app_that_has_just_opened(visit, address):
    page = visit(address)
    settle(page)
    assert linked(page)["v"] == "2"
    unfold(page, "More settings")  # a run that changes no setting
    settle(page)
    page.go_back()
    assert page.url == "about:blank"


def test_one_press_of_back_returns_from_each_page(visit):
    page = visit("/?beta=0.02")
    settle(page)
    first, signs = page.url, {"Data": ".st-key-verdict", "Tune": ".sllc-plot", "Predict": ".why"}
    for name, sign in signs.items():
        go_to(page, name, sign)
        assert linked(page)["beta"] == "0.02"
        page.go_back()
        expect(page.locator(".sllc-stage .name")).to_have_text("Moons")
        settle(page)
        assert page.url == first
    go_to(page, "Data", signs["Data"])
    entries = page.evaluate("history.length")
    page.get_by_role("button", name="Explore this data").click()
    expect(page.locator(".sllc-stage .name")).to_have_text("Moons")
    settle(page)
    assert (page.url, page.evaluate("history.length")) == (first, entries + 1)
    page.get_by_text("Take the course").click()
    page.wait_for_url(re.compile("/Lessons.*lesson=picture"))
    settle(page)
    assert page.evaluate("history.length") == entries + 2


def test_more_settings_stays_as_it_was_left_on_another_page(visit):
    page = visit("/")
    unfold(page, "More settings")
    settle(page)
    go_to(page, "Predict", ".why")
    expect(keyed(page, "seed")).to_be_visible(timeout=1000)
    pick_rings(page)
    settle(page)
    expect(keyed(page, "seed")).to_be_visible(timeout=1000)
    page.locator("summary").filter(has_text="More settings").click()
    settle(page)
    go_to(page, "Data", ".st-key-verdict")
    assert not keyed(page, "seed").count()


def test_a_release_ends_a_links_notice(visit):
    page = visit("/?seed=many")
    expect(keyed(page, "link-notices")).to_contain_text("In the link, seed")
    settle(page)
    type_value(page, "Regularisation β", "50")
    settle(page)
    assert not keyed(page, "link-notices").get_by_text("In the link").count()


def test_back_asks_for_one_run_since_another_could_write_the_old_link(visit):
    page = visit("/")
    for step in (settle, pick_rings):
        step(page)
        settle(page)
    sent = page.evaluate("window.messagesSent")
    page.evaluate("history.back()")
    expect(page.locator(".sllc-stage .name")).to_have_text("Moons")
    settle(page)
    assert page.evaluate("window.messagesSent") == sent + 1


def test_a_change_of_page_resets_no_control_even_at_the_next_click(visit):
    page = visit('/Data?dataset=iris&balanced=true&seed=3&scaling=range&classes=["setosa","virginica"]')
    settle(page)
    before = linked(page)
    for name, sign in (("Explore", ".sllc-stage"), ("Predict", ".why"), ("Data", ".st-key-verdict")):
        go_to(page, name, sign)
        expect(keyed(page, "dataset").get_by_role("combobox")).to_have_value("Iris")
        page.locator("summary").filter(has_text="More settings").click()
        settle(page)
        assert linked(page) == before


def test_a_release_that_arrives_after_the_next_page_reaches_it(visit):
    page, held = visit("/"), []
    settle(page)
    page.route("**/api/release*", lambda route: held.append(route))
    drag_gamma(page)
    go_to(page, "Predict", ".why", settled=False)
    for route in held:
        route.continue_()
    page.unroute("**/api/release*")
    expect(keyed(page, "gamma").get_by_role("slider")).to_have_attribute("aria-valuetext", "1")
    settle(page)
    assert linked(page)["gamma"] == "1.0"


def test_a_release_needs_no_rerun_and_outlasts_a_click_that_changes_nothing(visit):
    page = visit("/")
    settle(page)
    run = page.locator("[data-run]").get_attribute("data-run")
    type_value(page, "Regularisation β", "50")
    settle(page)
    numbers = figures(page)
    assert (linked(page)["beta"], page.locator("[data-run]").get_attribute("data-run")) == ("50.0", run)
    unfold(page, "More settings")
    settle(page)
    assert (linked(page)["beta"], figures(page)) == ("50.0", numbers)
    page.get_by_role("button", name="Reset all settings").click()
    expect(page.locator('[data-name="beta"] .automatic')).to_have_attribute("aria-pressed", "true")
    assert linked(page)["beta"] == "auto"


def test_a_slow_answer_does_not_replace_a_newer_one(visit):
    page, held = visit("/"), []
    settle(page)
    page.route("**/api/answer/fit*", lambda route: held.append(route), times=1)
    type_value(page, "Regularisation β", "1e-8")
    type_value(page, "Regularisation β", "100")
    expect(page.locator('.sllc-stage[data-exact="true"] .sentence')).to_contain_text("two class means")
    held[0].continue_()
    settle(page)
    expect(page.locator(".sentence")).to_contain_text("two class means")
    assert linked(page)["beta"] == "100.0"


def test_an_answer_does_not_replace_what_is_being_typed(visit):
    page, held = visit("/?beta=5"), []
    settle(page)
    box = page.get_by_label("Value of Regularisation β")
    page.route("**/api/answer/fit*", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/answer/fit*"):
        page.locator('[data-name="beta"] .automatic').click()
    box.fill("100")
    held[0].continue_()
    settle(page)
    expect(box).to_have_value("100", timeout=1000)
    box.press("Enter")
    settle(page)
    assert linked(page)["beta"] == "100.0"


def test_a_release_and_a_click_in_a_lesson_both_count(visit, server):
    page = visit("/Lessons?lesson=one-knob")
    settle(page)
    with unheard(server):
        drag_slider(page, "Regularisation β", 1)
        page.mouse.up()
        page.get_by_role("button", name="Show the answer").click()
    settle(page)
    expect(page.locator(".course-findings")).to_contain_text("βγ² = 0.01.")
    assert (linked(page)["beta"], linked(page)["answer"]) == ("1.0", "1")


def test_each_quick_press_of_next_is_a_step(visit, server):
    page = visit("/Lessons?lesson=picture")
    settle(page)
    with unheard(server):
        for _ in range(3):
            page.get_by_role("button", name="Next").click()
    settle(page)
    names = list(LESSONS)
    assert linked(page)["lesson"] == names[names.index("picture") + 3]

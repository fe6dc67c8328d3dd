"""The sliders that need a fit at each step, and the points under the hand."""

import json
import re

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from sllc_core import Settings, fit_run, load_builtin
from sllc_core.run.plane import place as place_of
from sllc_ui.cli import app as command
from tests.browser.driving import (
    drag_slider,
    figures,
    linked,
    next_frames,
    opened,
    picture,
    pixels,
    settle,
    slider,
)

PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}
SMALL = "/?n_samples=50"
RUN = fit_run(load_builtin("moons", n_samples=50), Settings())
ROW = RUN.data.split.train[0]
NUMBER, LABEL, (START,) = RUN.dataset.source_rows[ROW], RUN.dataset.labels[ROW], place_of(RUN.data, [ROW])


def on_screen(page, x, y):
    """Where a place in the plane lies, going by the first and last label of each axis."""
    picture(page, "decision").scroll_into_view_if_needed()
    ticks = picture(page, "decision").evaluate(
        """(picture) => [...picture.querySelectorAll('text')].map((text) => {
          const { e, f } = text.getScreenCTM();
          return [text.getAttribute('text-anchor'), Number(text.textContent.replace('−', '-')), e, f];
        }).filter(([, value]) => Number.isFinite(value))"""
    )
    found = []
    for wanted, anchor, axis in ((x, "middle", 2), (y, "end", 3)):
        (low, start), *_, (high, end) = sorted((each[1], each[axis]) for each in ticks if each[0] == anchor)
        found.append(start + (wanted - low) / (high - low) * (end - start))
    return found


def by_command(page):
    link = linked(page)
    names = [
        name for name in ("n_samples", "beta", "sigma", "n_components", "l1_penalty", "edits") if name in link
    ]
    flags = [f"--{name.replace('_', '-')}={link[name]}" for name in names]
    fit = json.loads(CliRunner().invoke(command, ["fit", link["dataset"], *flags, "--json"]).stdout)
    return [(f"{fit['accuracy'][name]:.1%}", fit["landmarks"][name]) for name in ("sllc", "cosine")]


def shown(page):
    return [(text.split()[0], int(text.split()[2])) for text in figures(page)]


def swipe(page, start, end):
    session = page.context.new_cdp_session(page)
    for step in range(9):
        x, y = (first + (last - first) * step / 8 for first, last in zip(start, end, strict=True))
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        next_frames(page)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page)


@pytest.mark.parametrize(
    ("label", "name"), [("σ", "sigma"), ("Components", "n_components"), ("λ", "l1_penalty")]
)
def test_the_pictures_follow_a_held_slider_and_its_release_equals_the_command(visit, label, name):
    page = opened(visit)
    before, link = pixels(page, "map", "Cosine"), page.url
    drag_slider(page, label, 0.8 if name == "l1_penalty" else 0.15)
    settle(page)
    assert (pixels(page, "map", "Cosine") != before, page.url) == (True, link)
    page.mouse.up()
    page.wait_for_url(lambda url: url != link)
    settle(page)
    assert float(linked(page)[name]) == float(slider(page, label).get_attribute("aria-valuetext"))
    assert shown(page) == by_command(page)
    expect(page.locator(".sllc-stage")).to_have_attribute("data-live", "true")


@pytest.mark.parametrize("address", ["/?presenter=1", "/?dataset=pima&scaling=none&recipe=paper"])
def test_sigma_shows_the_recipes_value_and_a_nudge_starts_from_it(visit, address):
    page = opened(visit, address)
    box = page.get_by_label("Value of Kernel width σ")
    chosen = float(box.input_value())
    slider(page, "σ").press("ArrowRight")
    page.wait_for_url(re.compile(r"sigma=\d"))
    assert chosen < float(linked(page)["sigma"]) < 1.3 * chosen
    page.locator('[data-name="sigma"] .automatic').click()
    expect(box).to_have_value(re.compile(f"^{str(chosen)[:4]}"))


def test_large_data_follows_on_a_sample_and_is_exact_on_release(visit):
    page = opened(visit, "/?n_samples=5000&n_components=8")
    drag_slider(page, "σ", 0.3)
    expect(page.locator('[data-shows="decision"] figcaption')).to_contain_text("a quick fit")
    assert all(each.startswith("≈") for each in figures(page))
    page.mouse.up()
    settle(page)
    assert shown(page) == by_command(page)


def test_a_dragged_point_moves_the_boundary_and_travels_in_the_link(visit):
    page = opened(visit, SMALL)
    link, before, accuracy = page.url, pixels(page, "matrix"), shown(page)[0][0]
    page.mouse.move(*on_screen(page, *START))
    page.mouse.down()
    page.mouse.move(*on_screen(page, -START[0], -START[1]), steps=4)
    expect(page.locator('[data-shows="decision"] figcaption')).to_contain_text("a quick fit")
    assert (pixels(page, "matrix") != before, page.url) == (True, link)
    expect(page.locator(".pinned").first).to_have_text(f"before: {accuracy}")
    page.mouse.up()
    page.wait_for_url(re.compile("edits="))
    settle(page)
    assert [*map(float, linked(page)["edits"].split("_"))] == pytest.approx(
        [NUMBER, *-START, LABEL], abs=0.05
    )
    assert shown(page) == by_command(page)
    assert pixels(opened(visit, page.url), "matrix") == pixels(page, "matrix")
    page.get_by_role("button", name="Undo").click()
    page.wait_for_url(link)
    settle(page)
    assert pixels(page, "matrix") == before


def test_points_are_added_flipped_and_erased_and_no_quick_click_is_lost(visit):
    page = opened(visit, SMALL)
    page.get_by_role("button", name="Flip").click()
    page.mouse.click(*on_screen(page, *START))
    page.wait_for_url(re.compile(f"edits={NUMBER}_{1 - LABEL}$"))
    page.get_by_role("button", name="Erase").click()
    page.mouse.click(*on_screen(page, *START))
    page.wait_for_url(re.compile(f"edits={NUMBER}$"))
    page.get_by_role("button", name="Add orange").click()
    for spot in [on_screen(page, x, 0) for x in (-1, -0.5, 0, 0.5, 1)]:
        page.mouse.click(*spot)
    settle(page)
    added = [code.split("_") for code in linked(page)["edits"].split("~")[1:]]
    assert [(each[0], each[3]) for each in added] == [(str(number), "1") for number in range(51, 56)]
    expect(page.locator('[data-name="reasonable_fraction"]')).to_contain_text("38 of 38")
    page.get_by_role("button", name="Restore").click()
    page.wait_for_url(lambda url: "edits" not in url)


def test_the_keyboard_does_every_edit(visit):
    page = opened(visit, SMALL)
    plane = picture(page, "decision")
    page.mouse.click(*on_screen(page, *START))
    for key, pattern in [
        ("Shift+ArrowUp", rf"{NUMBER}_[^~]+_{LABEL}"),
        ("f", rf"{NUMBER}_[^~]+_{1 - LABEL}"),
        ("a", rf"{NUMBER}_[^~]+~51_[^~]+_{1 - LABEL}"),
        ("Delete", rf"51_[^~]+~{NUMBER}"),
        ("z", rf"{NUMBER}_[^~]+~51_[^~]+"),
    ]:
        plane.press(key)
        settle(page)
        assert re.fullmatch(pattern, linked(page)["edits"]), key


def test_a_finger_drags_a_point_or_a_slider_but_a_swipe_only_scrolls(visit):
    page = opened(visit, SMALL, **PHONE)
    link, track = page.url, slider(page, "σ").bounding_box()
    x, y = track["x"] + 0.9 * track["width"], track["y"] + track["height"] / 2
    sigma = slider(page, "σ").input_value()
    swipe(page, (x, y), (x + 3, y - 90))
    assert slider(page, "σ").bounding_box()["y"] < track["y"]
    assert (page.url, slider(page, "σ").input_value()) == (link, sigma)
    x, y = on_screen(page, *START)
    swipe(page, (x, y), (x + (60 if x < 200 else -60), y))
    assert linked(page)["edits"].startswith(f"{NUMBER}_")
    track = slider(page, "σ").bounding_box()
    swipe(page, (track["x"] + 60, track["y"] + 10), (track["x"] + 130, track["y"] + 10))
    assert linked(page)["sigma"] != "auto"


def test_a_drawing_can_be_cleared_and_given_test_rows(visit):
    page = opened(visit, "/?dataset=drawn")
    page.get_by_role("button", name="Clear").click()
    expect(page.locator('[data-name="reasonable_fraction"]')).to_contain_text("2 of 2")
    page.get_by_role("button", name="Add blue").click()
    page.get_by_label("as test rows").check()
    page.mouse.click(*on_screen(page, 5, 5))
    page.wait_for_url(re.compile("_0_t$"))
    expect(page.locator(".below")).to_contain_text("of 2 test rows wrong")


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_switching_to_sllc_moves_the_rows_from_cosines_map(visit, motion, moves):
    page = opened(visit, reduced_motion=motion)
    line = pixels(page, "map")
    page.get_by_role("button", name="Cosine fixed").click()
    expect(picture(page, "matrix", "Cosine")).to_be_visible()
    seen = picture(page, "map").evaluate(
        """async (picture) => {
          document.querySelector('.cards button').click();
          await new Promise(requestAnimationFrame);
          return picture.querySelector('canvas').toDataURL();
        }"""
    )
    assert (seen != line) == moves
    expect(picture(page, "map")).to_contain_text("place on the line")
    assert pixels(page, "map") == line


def test_the_front_door_states_the_result_and_starts_the_course(visit):
    page = opened(visit, "/?dataset=rings")
    count = len(fit_run(load_builtin("rings"), Settings()).cosine.landmarks)
    expect(page.locator(".outcome")).to_have_text(
        f"As accurate as cosine, with 1 landmark instead of {count}"
    )
    drag_slider(page, "Components", 0)
    page.mouse.up()
    expect(page.locator(".outcome")).to_contain_text(re.compile("guessing|No landmark"))
    page.get_by_role("link", name="Take the course").click()
    page.wait_for_url(re.compile(r"Lessons\?.*lesson=picture"))
    expect(page.get_by_text("How does SLLC tell two classes apart?")).to_be_visible()


def test_a_typed_value_outlasts_its_page_and_a_refused_one_leaves_its_box(visit):
    page = opened(visit)
    gamma = page.get_by_label("Value of Margin γ")
    gamma.fill("-3")
    page.get_by_label("Value of Regularisation β").fill("0.02")
    expect(gamma).to_have_value("0.1")
    page.locator(".st-key-menu").get_by_role("link", name="Data").click()
    page.wait_for_url(re.compile(r"Data\?.*beta=0\.02&gamma=0\.1&"))

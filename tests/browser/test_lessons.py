import re

import pytest
from playwright.sync_api import expect

from benchmarks import app_server
from sllc_core.course.contents import EXERCISES, LESSONS, ROUTE
from tests.browser.driving import (
    answered,
    cell,
    choose,
    download,
    drag_slider,
    drag_the_one_point,
    figures,
    go_to,
    linked,
    picture,
    pixels,
    set_control,
    settle,
    slider,
    solve,
)

PROJECTOR = {"width": 1280, "height": 720}
OVERFLOW = """() => {
  const boxes = document.querySelectorAll('[data-testid="stMain"], dialog');
  const beyond = (box) => [box.scrollHeight - box.clientHeight, box.scrollWidth - box.clientWidth];
  return Math.max(...[...boxes].flatMap(beyond));
}"""
DRAWN = "(box) => box.innerHTML + [...box.querySelectorAll('canvas')].map((each) => each.toDataURL())"


def findings(page):
    return page.locator(".course-findings")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def expect_scene(page, name):
    expect(page.get_by_role("heading", name=LESSONS[name].question)).to_be_in_viewport(ratio=1)


def test_the_slide_show_starts_on_a_cold_server_and_every_scene_fits_a_projector(visit):
    with app_server.serving() as cold:
        page = visit(f"{cold.url}/Lessons?lesson=picture&presenter=1", viewport=PROJECTOR)
        for place, (name, lesson) in enumerate(LESSONS.items()):
            expect_scene(page, name)
            expect(findings(page)).to_be_hidden()
            page.keyboard.press("ArrowDown")
            expect(findings(page)).to_contain_text(lesson.answer, use_inner_text=True)
            settle(page)
            assert linked(page)["dataset"] == lesson.settings.dataset
            assert page.evaluate(OVERFLOW) <= 0, name
            assert page.locator(".course-picture").bounding_box()["height"] > 480, name
            expect(button(page, "Next")).to_be_in_viewport(ratio=1)
            button(page, "Why?").click()
            settle(page)
            expect(page.locator("dialog math")).to_have_count(len(lesson.formulas))
            assert page.evaluate(OVERFLOW) <= 0, name
            page.keyboard.press("Escape")
            page.keyboard.press(("ArrowRight", "PageDown")[place % 2])
        assert "Traceback" not in cold.log.read_text()
        page.close()  # or it would report the stopped server as a fault


@pytest.mark.parametrize("viewport", [PROJECTOR, {"width": 360, "height": 640}], ids=["laptop", "phone"])
def test_every_scene_on_the_route_fits_and_its_control_moves_its_picture(visit, viewport):
    page = visit("/Lessons?lesson=picture&route=1&answer=1", viewport=viewport)
    for name in ROUTE:
        expect_scene(page, name)
        if name != ROUTE[0]:
            button(page, "Show the answer").click()
        settle(page)
        main = page.get_by_test_id("stMain")
        assert main.evaluate("(box) => box.scrollWidth - box.clientWidth") <= 0, name
        assert viewport != PROJECTOR or page.evaluate(OVERFLOW) <= 0, name
        control = next(each for each in LESSONS[name].controls if each.look == "slider")
        far_end = list(control.stops)[0 if LESSONS[name].choice(LESSONS[name].stops(control)[0]) else -1]
        shown = page.locator(".course-picture")
        before = shown.evaluate(DRAWN)
        set_control(page, LESSONS[name], control.label, far_end)
        page.wait_for_function(
            f"([box, before]) => ({DRAWN})(box) !== before", arg=[shown.element_handle(), before]
        )
        if name != ROUTE[-1]:
            button(page, "Next").click()
    expect(button(page, "Next")).to_be_disabled()
    button(page, "Contents").click()
    settle(page)
    assert main.evaluate("(box) => box.scrollWidth - box.clientWidth") <= 0


def test_a_scenes_slider_moves_with_the_hand_leaves_a_ghost_and_gives_the_keys_back(visit):
    page = visit("/Lessons?lesson=one-knob&presenter=1&answer=1")
    settle(page)
    start, ghost = figures(page), page.locator(".pinned")
    expect(ghost).to_be_empty()
    drag_slider(page, "Regularisation β", 0.9)
    expect(ghost).to_have_text(f"was {start[0].split()[0]}")
    assert figures(page) != start
    assert linked(page)["beta"] == "0.001"
    page.mouse.up()
    settle(page)
    slider(page, "Regularisation β").press("ArrowRight")  # reached by keyboard, a slider keeps the arrows
    settle(page)
    moved = findings(page).inner_text()
    assert linked(page)["lesson"] == "one-knob"
    page.reload()
    expect(findings(page)).to_have_text(moved, use_inner_text=True)
    settle(page)

    button(page, "Why?").click()
    expect(cell(page, "Accuracy against βγ²")).to_be_visible()
    page.keyboard.press("Escape")
    drag_slider(page, "Margin γ", 0.9)
    page.mouse.up()
    settle(page)
    page.keyboard.press("ArrowLeft")
    expect(picture(page, "matrix")).to_be_visible()
    settle(page)
    assert linked(page)["beta"] == "0.001"


def test_the_route_lasts_from_the_contents_and_start_over_resets_every_control(visit):
    page = visit("/Lessons?route=1&presenter=1&lesson=nonesuch")
    expect(page.get_by_role("alert")).to_contain_text("There is no scene called “nonesuch”")
    page.keyboard.press("ArrowRight")
    expect_scene(page, ROUTE[0])
    page.keyboard.press("ArrowLeft")
    page.locator('[data-name="goodness"] button').click()
    set_control(page, LESSONS["goodness"], "Rescale to [−1, 1]", "on")
    settle(page)
    assert linked(page)["rescale"] == "1"
    button(page, "Start over").click()
    expect(page.get_by_role("checkbox", name="Rescale")).not_to_be_checked()
    settle(page)
    assert "rescale" not in linked(page)
    page.keyboard.press("ArrowRight")
    expect_scene(page, ROUTE[ROUTE.index("goodness") + 1])


def test_back_leads_to_the_scene_before_as_it_was_left(visit):
    page = visit("/Lessons")
    page.get_by_role("button", name="Start the 20-minute route").click()
    for name in ROUTE[:2]:
        expect_scene(page, name)
        settle(page)
        button(page, "Show the answer").click()
        set_control(page, LESSONS[name], "Regularisation β", "0.1")
        settle(page)
        button(page, "Next").click()
    settle(page)
    for name in reversed(ROUTE[:2]):
        page.go_back()
        expect_scene(page, name)
        expect(findings(page)).to_be_visible()
        expect(page.locator(".course-controls output").first).to_have_text("0.1")
        settle(page)
    page.go_back()
    expect(page.locator(".course-parts")).to_be_visible()


def test_every_exercise_refuses_a_wrong_answer_and_the_browser_remembers_the_right_ones(visit):
    page = visit(f"/Lessons?lesson={next(iter(EXERCISES))}")
    page.get_by_text("Hint").click()
    for place, exercise in enumerate(EXERCISES.values()):
        if place:
            button(page, "Next").click()
        else:
            expect(page.get_by_text(exercise.hint)).to_be_visible()
        solve(page, exercise)
    button(page, "Contents").click()
    settle(page)
    page.reload()
    expect(page.get_by_role("heading", name="Homework: 10 of 10 solved")).to_be_visible()


def test_the_handout_links_to_the_given_address_and_the_answers_print_apart(visit, tmp_path):
    page = visit("/Lessons")
    page.get_by_role("button", name="Handout and answers").click()
    address = page.get_by_role("textbox", name="The address that the handout links to")
    expect(address).to_have_value(page.url.split("?")[0])
    address.fill("https://example.org/course.html")
    address.press("Enter")
    settle(page)
    printed = page.context.new_page()
    for label, pages in (("Answers", 1), ("Handout", 2)):
        printed.set_content(download(page, label, tmp_path).read_text(encoding="utf-8"))
        assert all(b"/Count %d\n" % pages in printed.pdf(format=paper) for paper in ("A4", "Letter"))
    first = printed.get_by_role("link").first
    expect(first).to_have_attribute("href", "https://example.org/course.html?lesson=picture")


def press(page, target, sign):
    page.locator(f"{target} button").locator("visible=true").last.click()
    expect(page.locator(sign).first).to_be_visible()
    settle(page)


@pytest.mark.parametrize("query", ["?dataset=iris&beta=0.2&sigma=2", ""], ids=["chosen", "defaults"])
def test_the_visitors_own_settings_outlast_whatever_is_done_in_a_lesson(visit, query):
    def open_lesson(name):
        press(page, f'[data-name="{name}"]', ".course-slide")
        assert linked(page)["beta"] == str(LESSONS[name].settings.beta)

    page = visit(f"/Lessons{query}")
    contents = ".course-parts"
    expect(page.locator(contents)).to_be_visible()
    settle(page)
    own = linked(page)

    open_lesson("one-knob")
    choose(page, "dataset", "Rings")
    expect(page.locator(".course-question")).to_contain_text("Rings")
    expect(page.locator(".course-controls output").first).to_have_text("0.001 (auto)")
    set_control(page, LESSONS["one-knob"], "Regularisation β", "1")
    settle(page)
    go_to(page, "Data", ".st-key-verdict")
    go_to(page, "Lessons", contents)
    open_lesson("kernel")
    page.reload()
    button(page, "Contents").click()
    settle(page)
    assert linked(page) == own

    page.get_by_role("link", name="selecting features").click()
    expect(page.locator(".sllc-stage")).to_be_visible()
    settle(page)
    assert linked(page)["beta"] == "0.05"
    page.reload()
    press(page, ".st-key-restore", ".sllc-stage")
    assert linked(page) == own


def test_the_stream_plays_pauses_by_keyboard_steps_and_stops_at_its_end(visit):
    page = visit("/Theory?section=online&presenter=1")
    expect(findings(page)).to_contain_text("After 2 rows")
    page.keyboard.press("Space")
    expect(findings(page)).to_contain_text(re.compile(r"After [\d,]{2,} rows"))
    page.keyboard.press("Space")
    expect(button(page, "Play")).to_be_visible()
    answered(page)
    step = slider(page, "Step")
    paused, said = int(step.input_value()), findings(page).inner_text()
    step.press("ArrowRight")
    expect(findings(page)).not_to_have_text(said, use_inner_text=True)
    assert int(step.input_value()) == paused + 1
    set_control(page, LESSONS["online"], "Step", "38")
    button(page, "Play").press("Enter")
    expect(findings(page)).to_contain_text("(60.00 passes)")
    expect(button(page, "Play")).to_be_focused()


def test_dragging_the_one_point_moves_the_boundary_over_a_ghost_and_reaches_the_link(visit):
    page = visit("/Lessons?lesson=stability&answer=1")
    settle(page)
    plane, ghost = picture(page, "decision"), page.locator(".pinned")
    start = pixels(page, "decision")
    plane.press("Shift+ArrowUp")
    expect(ghost).to_contain_text("was ")
    page.wait_for_url(re.compile("edits=26_"))
    button(page, "Start over").click()
    expect(ghost).to_be_empty()
    settle(page)
    assert pixels(page, "decision") == start

    drag_the_one_point(page)
    expect(findings(page)).to_contain_text("The move changes")
    assert "edits" not in linked(page)
    page.mouse.up()
    settle(page)
    moved = findings(page).inner_text()
    assert linked(page)["edits"].startswith("26_-")
    assert "own settings" not in moved
    page.reload()
    expect(findings(page)).to_have_text(moved, use_inner_text=True)
    expect(ghost).to_contain_text("was ")

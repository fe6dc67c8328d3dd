import re

import pytest
from playwright.sync_api import expect

from benchmarks import app_server
from sllc_ui.pages.lessons.course import LESSONS
from tests.browser.driving import (
    cell,
    choose,
    download,
    drag_slider,
    figures,
    go_to,
    keyed,
    linked,
    picture,
    settle,
    type_value,
)


def findings(page):
    return page.locator(".st-key-findings")


OVERFLOW = """() => {
  const main = document.querySelector('[data-testid="stMain"]');
  return Math.max(main.scrollHeight - innerHeight, main.scrollWidth - innerWidth);
}"""


def test_the_slide_show_starts_on_a_cold_server_and_every_scene_fits_a_projector(visit):
    with app_server.serving() as cold:
        page = visit(
            f"{cold.url}/Lessons?lesson=picture&presenter=1", viewport={"width": 1280, "height": 720}
        )
        for place, (name, lesson) in enumerate(LESSONS.items()):
            expect(page.get_by_role("heading", name=lesson.question)).to_be_in_viewport(ratio=1)
            settle(page)
            expect(findings(page)).to_have_count(0)
            page.keyboard.press("ArrowDown")
            expect(findings(page)).to_contain_text(lesson.answer)
            settle(page)
            assert linked(page)["dataset"] == lesson.settings.dataset
            assert page.evaluate(OVERFLOW) <= 0, name
            assert page.locator(".st-key-picture").bounding_box()["height"] > 480, name
            expect(page.locator(".st-key-next button").first).to_be_in_viewport(ratio=1)
            page.keyboard.press(("ArrowRight", "PageDown")[place % 2])
        assert "Traceback" not in cold.log.read_text()
        page.close()  # or it would report the stopped server as a fault


def test_a_scenes_slider_moves_with_the_hand_leaves_a_ghost_and_keeps_its_keys(visit):
    page = visit("/Lessons?lesson=one-knob&presenter=1&answer=1")
    settle(page)
    start, ghost = figures(page), page.locator(".pinned")
    expect(ghost).to_be_empty()
    drag_slider(page, "Regularisation β", 0.9)
    expect(ghost).to_have_text(f"was {start[0].split()[0]}")
    assert figures(page) != start
    assert linked(page)["beta"] == "0.001"
    page.mouse.up()
    page.keyboard.press("ArrowRight")
    settle(page)
    moved = findings(page).inner_text()
    assert linked(page)["lesson"] == "one-knob"
    page.reload()
    expect(findings(page)).to_have_text(moved, use_inner_text=True)
    settle(page)

    page.get_by_role("button", name="Why?").click()
    expect(cell(page, "Accuracy against βγ²")).to_be_visible()
    expect(page.locator(".katex")).to_have_count(2)
    page.keyboard.press("Escape")
    settle(page)
    page.keyboard.press("PageUp")
    expect(picture(page, "matrix")).to_be_visible()
    settle(page)
    assert linked(page)["beta"] == "0.001"


def test_the_handout_prints_on_one_page_with_the_answers_on_another(visit, tmp_path):
    page = visit("/Lessons")
    address = page.url.split("?")[0]
    printed = page.context.new_page()
    printed.set_content(download(page, "Handout", tmp_path).read_text(encoding="utf-8"))
    expect(printed.get_by_role("link").first).to_have_attribute("href", f"{address}?lesson=picture")
    assert all(b"/Count 2\n" in printed.pdf(format=paper) for paper in ("A4", "Letter"))


def press(page, key, sign):
    page.locator(f".st-key-{key} button").locator("visible=true").click()
    expect(page.locator(sign).first).to_be_visible()
    settle(page)


@pytest.mark.parametrize("query", ["?dataset=iris&beta=0.2&sigma=2", ""], ids=["chosen", "defaults"])
def test_the_visitors_own_settings_outlast_whatever_is_done_in_a_lesson(visit, query):
    def open_lesson(name):
        press(page, f"open-{name}", ".st-key-reveal")
        assert linked(page)["beta"] == str(LESSONS[name].settings.beta)

    page = visit(f"/Lessons{query}")
    contents = ".st-key-parts"
    expect(page.locator(contents)).to_be_visible()
    settle(page)
    own = linked(page)

    open_lesson("one-knob")
    choose(page, "dataset", "Rings")
    type_value(page, "Regularisation β", "100")
    settle(page)
    go_to(page, "Data", ".st-key-verdict")
    go_to(page, "Lessons", contents)
    open_lesson("kernel")
    page.reload()
    press(page, "contents", contents)
    assert linked(page) == own

    page.get_by_role("link", name="selecting features").click()
    expect(page.locator(".sllc-stage")).to_be_visible()
    settle(page)
    assert linked(page)["beta"] == "0.05"
    page.reload()
    press(page, "restore", ".sllc-stage")
    assert linked(page) == own


def test_the_stream_plays_pauses_and_then_steps_one_frame(visit):
    page = visit("/Theory?section=online")
    expect(findings(page)).to_contain_text("After 2 rows")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(findings(page)).to_contain_text(re.compile(r"After [\d,]{2,} rows"))
    page.get_by_role("button", name="Pause", exact=True).click()
    settle(page)
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    slider = keyed(page, "stream-rows").get_by_role("slider")
    paused = int(slider.input_value())
    press(page, "stream-step", ".st-key-findings")
    assert int(slider.input_value()) == paused + 1

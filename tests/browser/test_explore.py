import json
import re

import psutil
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from sllc_core import Settings, fit_run, load_builtin
from sllc_ui.cli import app as command
from tests.browser.driving import (
    choose,
    drag_slider,
    figures,
    keyed,
    menu,
    opened,
    picture,
    pixels,
    settle,
    slider,
    unfold,
)

STEPS = ("matrix", "similarity", "map", "decision")


def place(page, step, x, y, method="SLLC"):
    box = picture(page, step, method).bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def drag(page, step, *corners, method="SLLC"):
    page.mouse.move(*place(page, step, *corners[0], method))
    page.mouse.down()
    for corner in corners[1:]:
        page.mouse.move(*place(page, step, *corner, method), steps=3)
    page.mouse.up()


def history(page):
    return page.evaluate("history.length")


@pytest.fixture
def page(visit):
    return opened(visit)


@pytest.mark.parametrize(("name", "share"), [("β", 0.72), ("γ", 0.97), ("Reasonable", 0.1)])
def test_the_pictures_follow_a_drag_while_the_server_is_paused(page, server, name, share):
    before, entries, process = (
        [pixels(page, step) for step in STEPS],
        history(page),
        psutil.Process(server.pid),
    )
    process.suspend()
    try:
        drag_slider(page, name, share)
        expect(page.locator(".accuracy").first).to_contain_text("≈")
        assert all(pixels(page, step) != each for step, each in zip(STEPS, before, strict=True))
        layout = [picture(page, step).bounding_box() for step in STEPS]
        page.mouse.up()
        expect(page.locator(".accuracy").first).to_contain_text("≈")
    finally:
        process.resume()
    settle(page)
    assert "≈" not in figures(page)[0]
    assert [picture(page, step).bounding_box() for step in STEPS] == layout
    assert history(page) == entries + 1


def test_released_numbers_equal_the_command_and_the_link_and_back_undoes_them(page, visit):
    before, chosen = figures(page), page.get_by_label("Value of Regularisation β").input_value()
    drag_slider(page, "β", 0.7)
    page.mouse.up()
    settle(page)
    beta = page.get_by_label("Value of Regularisation β").input_value()
    assert f"beta={beta}&" in page.url
    fitted = json.loads(CliRunner().invoke(command, ["fit", "moons", "--beta", beta, "--json"]).stdout)
    assert figures(page)[0].startswith(f"{fitted['accuracy']['sllc']:.1%}")
    tab = opened(visit, page.url)
    assert (figures(tab), pixels(tab, "matrix")) == (figures(page), pixels(page, "matrix"))
    page.go_back()
    expect(page.get_by_label("Value of Regularisation β")).to_have_value(chosen)
    assert figures(page) == before


def test_beta_is_automatic_until_a_slider_pins_it_and_one_click_frees_it(page):
    button, box = (
        page.locator('[data-name="beta"] .automatic'),
        page.get_by_label("Value of Regularisation β"),
    )
    chosen = fit_run(load_builtin("moons"), Settings()).resolved.beta
    expect(button).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".recipe")).to_contain_text(f"automatic recipe, which chose β = {chosen:g}")
    assert (float(box.input_value()), "beta=auto&" in page.url) == (chosen, True)
    slider(page, "γ").press("End")
    page.wait_for_url(re.compile(rf"beta={chosen}&gamma=1\.0&"))
    expect(button).to_have_attribute("aria-pressed", "false")
    button.click()
    page.wait_for_url(re.compile(r"beta=auto&gamma=1\.0&"))
    settle(page)
    assert float(box.input_value()) == pytest.approx(chosen / 100)


def test_another_penalty_follows_by_exact_fits_and_the_last_value_wins(visit):
    page = opened(visit, "/?regularizer=l21")
    before, entries, link = pixels(page, "matrix"), history(page), page.url
    drag_slider(page, "β", 0.68)
    settle(page)
    assert (pixels(page, "matrix") != before, page.url) == (True, link)
    page.mouse.up()
    beta = page.get_by_label("Value of Regularisation β").input_value()
    page.wait_for_url(re.compile(f"beta={beta}&"))
    run = fit_run(load_builtin("moons"), Settings(regularizer="l21", beta=float(beta)))
    assert figures(page)[0].startswith(f"{run.sllc.accuracy:.1%}")
    assert history(page) == entries + 1


def test_a_run_of_key_presses_and_a_play_are_one_history_entry_each(visit):
    page = opened(visit, "/?beta=0.001")
    entries = history(page)
    slider(page, "β").focus()
    for _ in range(20):
        page.keyboard.press("ArrowRight")
    page.wait_for_url(re.compile(r"beta=0\.01&"))
    assert history(page) == entries + 1
    page.get_by_role("button", name="Play β").click()
    expect(page.get_by_label("Value of Regularisation β")).to_have_value(re.compile(r"^0\.\d+$"))
    page.get_by_role("button", name="■ Stop").click()
    page.wait_for_function(f"history.length === {entries + 2}")
    assert f"beta={float(page.get_by_label('Value of Regularisation β').input_value())}&" in page.url
    page.get_by_role("button", name="Play β").click()
    page.wait_for_url(re.compile("beta=1e-08&"))
    assert history(page) == entries + 3


def test_a_value_can_be_typed_and_a_bad_one_is_refused(page):
    def typed(label, text):
        box = page.get_by_label(f"Value of {label}")
        box.fill(text)
        box.press("Enter")
        return box.evaluate("(box) => box.validationMessage")

    assert typed("Regularisation β", "0,0123") == typed("Reasonable points", "12.5%") == ""
    page.wait_for_url(re.compile(r"beta=0\.0123&gamma=0\.1&reasonable_fraction=0\.125&"))
    for text in ("-1", "much", "", "1,000"):
        assert typed("Margin γ", text).startswith("Type a number from 1e-6 to 1000")
    assert "gamma=0.1&" in page.url


def test_a_zoom_outlives_a_slider_move_and_a_double_click_only_undoes_it(visit):
    page = opened(visit, "/?anchors=1,2")
    whole, ticks = (
        pixels(page, "map", "Cosine"),
        picture(page, "map", "Cosine").locator("text").all_text_contents(),
    )
    drag(page, "map", (0.3, 0.2), (0.7, 0.6), method="Cosine")
    zoomed = pixels(page, "map", "Cosine")
    drag_slider(page, "β", 0.6)
    page.mouse.up()
    settle(page)
    assert whole != zoomed == pixels(page, "map", "Cosine")
    assert picture(page, "map", "Cosine").locator("text").all_text_contents() != ticks
    link, entries = page.url, history(page)
    page.mouse.dblclick(*place(page, "map", 0.4, 0.3, "Cosine"))
    settle(page)
    assert (pixels(page, "map", "Cosine"), page.url, history(page)) == (whole, link, entries)


def test_a_selected_row_is_marked_everywhere_and_shown_up_close(visit):
    page = opened(visit, "/?dataset=pima")
    marked = [*((step, "SLLC") for step in ("given", *STEPS[1:])), ("map", "Cosine")]
    before = [pixels(page, *each) for each in marked]
    page.locator(".landmarks button").first.press("Enter")
    run = fit_run(load_builtin("pima"), Settings())
    row = run.data.split.train[run.sllc.landmarks[0]]
    close_up = page.locator(".close-up")
    expect(close_up.locator(".row-heading")).to_contain_text(f"row {row + 1}")
    assert [float(cell) for cell in close_up.locator("dd").all_inner_texts()] == run.dataset.features.iloc[
        row
    ].tolist()
    assert all(pixels(page, *each) != old for each, old in zip(marked, before, strict=True))
    distances = ((run.data.train - run.data.train[run.sllc.landmarks[0]]) ** 2).sum(axis=1)
    nearest = run.data.split.train[distances.argsort()[1]]
    expect(close_up.locator(".neighbours button").first).to_contain_text(f"row {nearest + 1}")

    page.locator(".confusion button").nth(1).click()
    expect(close_up).to_contain_text(f"1 of {run.sllc.confusion[0, 1]} selected")
    expect(close_up.locator(".verdicts div").first).to_contain_text("wrong")


def test_the_lasso_the_keyboard_and_the_colouring(page):
    menu(page).get_by_role("button", name="Lasso").click()
    page.keyboard.press("Escape")
    drag(page, "map", (0.01, 0.01), (0.99, 0.01), (0.99, 0.99), (0.01, 0.99), method="Cosine")
    expect(page.locator(".close-up")).to_contain_text(re.compile(r"of 35\d selected"))
    expect(page.locator(".landmarks tbody tr:not(.selected)")).to_have_count(0)
    picture(page, "decision").press("Escape")
    expect(page.locator(".landmarks .selected")).to_have_count(0)
    plain = pixels(page, "decision")
    menu(page).get_by_label("Colour the rows by").select_option("Colour: x2")
    assert pixels(page, "decision") != plain
    picture(page, "decision").press("ArrowRight")
    expect(page.locator(".close-up dd")).to_have_count(2)


def test_the_field_follows_the_pointer_and_a_pin_leaves_a_ghost(page):
    field = pixels(page, "similarity")
    page.mouse.move(*place(page, "similarity", 0.8, 0.5))
    expect(picture(page, "similarity").locator(".tip")).to_contain_text("orange")
    assert pixels(page, "similarity") != field
    accuracy = figures(page)[0].split()[0]
    menu(page).get_by_role("button", name="Pin").click()
    page.keyboard.press("Escape")
    drag_slider(page, "β", 0.9)
    page.mouse.up()
    settle(page)
    expect(page.locator(".pinned").first).to_have_text(f"before: {accuracy}")
    with_ghost = pixels(page, "decision")
    menu(page).get_by_role("button", name="Pin").click()
    assert pixels(page, "decision") != with_ghost


def test_the_colour_lock_holds_until_a_reset_or_a_new_dataset(page):
    lock, limit = (
        menu(page).get_by_role("button", name="Lock colours", include_hidden=True),
        picture(page, "matrix").locator("text", has_text="+"),
    )
    before = limit.text_content()
    lock.click()
    page.keyboard.press("Escape")
    drag_slider(page, "β", 0.9)
    page.mouse.up()
    settle(page)
    assert (limit.text_content(), "colour_limit=" in page.url) == (before, True)
    choose(page, "dataset", "Rings")
    expect(lock).to_have_attribute("aria-pressed", "false")
    menu(page)
    lock.click()
    page.wait_for_url(re.compile("colour_limit="))
    unfold(page, "More settings")
    page.get_by_role("button", name="Reset all settings").click()
    expect(lock).to_have_attribute("aria-pressed", "false")


def test_an_anchor_outside_the_sample_is_fetched(visit):
    page = opened(visit, "/?n_samples=20000&n_components=8&anchors=1,2")
    menu(page).get_by_label("Row for the vertical axis").fill("19998")
    page.keyboard.press("Enter")
    expect(picture(page, "map", "Cosine")).to_contain_text("K(x, row 19998)")


def test_digits_are_images_and_a_class_can_be_singled_out(visit):
    page = opened(visit, "/?dataset=digits&classes=" + '["1","7","8"]&n_components=6')
    assert page.locator(".gallery img").count() > 0
    expect(page.locator(".landmarks").first.locator("img")).to_have_count(6)
    page.locator(".key").get_by_role("button", name="7").click()
    page.wait_for_url(re.compile("class=7"))
    expect(page.locator(".sentence")).to_contain_text("“7” against the rest")
    page.mouse.move(*place(page, "similarity", 0.5, 0.5))
    expect(page.locator(".tip img")).to_be_visible()


@pytest.mark.parametrize("step", STEPS)
def test_a_picture_downloads_as_svg_and_png(page, step):
    for name, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        with page.expect_download() as download:
            menu(page).locator(f'.saver[data-step="{step}"]').get_by_role("button", name=name).click()
        content = download.value.path().read_bytes()
        assert content.startswith(start)
        assert len(content) > 5000


def test_the_pictures_follow_a_change_of_theme(page):
    light = pixels(page, "decision")
    page.emulate_media(color_scheme="dark")
    page.wait_for_function(
        "(light) => document.querySelector('[data-step=decision] canvas').toDataURL() !== light", arg=light
    )


@pytest.mark.parametrize(
    ("address", "width", "height"), [("/", 1440, 900), ("/?presenter=1&dataset=wine", 1280, 720)]
)
def test_the_pictures_and_the_sliders_fit_the_screen(visit, address, width, height):
    page = opened(visit, address, viewport={"width": width, "height": height})
    parts = page.locator(".door, .outcome, .picture:visible, .headline, .slider, .sentence").all()
    assert len(parts) == 16 + ("wine" in address)
    for part in parts:
        expect(part).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("width", [1280, 320])
def test_no_label_of_a_slider_is_cut_short_or_collides_and_the_data_is_named(visit, width):
    page = opened(visit, "/?beta=0.000387", viewport={"width": width, "height": 720})
    parts = page.locator(".slider-head, .slider-head > *, .ends, .ends > *, .step h3, .cards button, .tools")
    cut = "(all) => all.filter((part) => part.scrollWidth > part.clientWidth + 1).map((it) => it.innerText)"
    assert parts.evaluate_all(cut) == []
    expect(page.locator(".step .name")).to_have_text("Moons")
    expect(page.locator(".step .name")).to_be_visible()


def test_a_tip_stays_in_the_window(visit):
    page = opened(
        visit, '/?dataset=digits&classes=["1","7"]&n_components=6', viewport={"width": 320, "height": 600}
    )
    picture(page, "similarity").scroll_into_view_if_needed()
    for x in (0.2, 0.9):
        page.mouse.move(*place(page, "similarity", x, 0.8))
        expect(picture(page, "similarity").locator(".tip")).to_be_in_viewport(ratio=0.99)


def test_on_a_phone_a_slider_and_a_picture_show_together_and_touch_works(visit):
    page = opened(visit, viewport={"width": 390, "height": 740}, has_touch=True, is_mobile=True)
    for name in ("λ", "β", "σ"):
        slider(page, name).evaluate("(range) => range.scrollIntoView({ block: 'end' })")
        for part in (slider(page, name), picture(page, "decision")):
            expect(part).to_be_in_viewport(ratio=0.95)
    page.touchscreen.tap(*place(page, "decision", 0.3, 0.35))
    expect(page.locator(".row-heading")).to_contain_text("blue")
    menu(page).get_by_role("button", name="Map by two points").tap()
    page.wait_for_url(re.compile("anchors="))
    link = page.url
    page.keyboard.press("Escape")
    page.touchscreen.tap(*place(page, "decision", 0.65, 0.6))
    page.wait_for_url(lambda url: url != link and "anchors=" in url)
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_test_id("stSidebarCollapseButton").get_by_role("button").tap()
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


def test_drawing_and_uploading_are_one_click_away(page):
    rows = [f"{row % 2 * 5 + row % 7 / 10},{row % 11},{['ripe', 'raw'][row % 2]}" for row in range(60)]
    table = "\n".join(["sugar,weight,state", *rows]).encode()
    keyed(page, "shortcut").get_by_text("Upload a file").click()
    page.locator("input[type=file]").set_input_files(
        {"name": "fruit.csv", "mimeType": "text/csv", "buffer": table}
    )
    expect(page.locator(".landmarks").first).to_contain_text("sugar")
    assert figures(page)[0] == "100.0% ★ 1 landmark"
    keyed(page, "shortcut").get_by_text("Draw your own").click()
    expect(page.locator(".step .name")).to_have_text("Your drawing")
    expect(page.get_by_role("button", name="Add blue")).to_be_visible()


def test_the_check_with_cvxpy_is_for_the_fit_on_screen(visit):
    page = opened(visit, "/?n_components=4")
    menu(page).get_by_role("button", name="Check with cvxpy").click()
    expect(page.locator(".checked")).to_contain_text(re.compile(r"cvxpy.* differ by \d\.\de-(0[6-9]|1\d)"))
    slider(page, "γ").press("End")
    expect(page.locator(".checked")).to_have_text("")


def test_a_count_of_large_data_selects_rows_that_are_not_drawn_and_they_get_reasons(visit):
    page = opened(visit, "/?n_samples=10000&n_components=4")
    right, wrong = page.locator(".confusion button").all()[:2]
    right.click()
    expect(page.locator(".close-up h3")).to_contain_text(f"selected, a sample of {right.inner_text()}")
    settle(page)
    wrong.click()
    expect(page.locator(".close-up h3")).to_contain_text(f"1 of {wrong.inner_text()} selected›")
    page.locator(".close-up").scroll_into_view_if_needed()
    expect(page.locator(".close-up .why")).to_contain_text("x1")

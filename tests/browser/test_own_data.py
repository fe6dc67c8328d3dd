import numpy as np
from playwright.sync_api import expect

from tests.browser.driving import cell, choose, drag_slider, figures, next_frames, settle

AWKWARD = ["![x](/nope.png)", "<b>x</b>", ":red[x]", "$x$", "=1+1"]


def rows(classes, columns=2):
    noise = np.random.default_rng(0).normal(size=(60, columns))
    return [[*(f"{value + at % 2:.3f}" for value in row), classes[at % 2]] for at, row in enumerate(noise)]


def upload(page, key, lines, name="orchard.csv", encoding="utf-8"):
    content = "".join(",".join(line) + "\n" for line in lines).encode(encoding)
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    settle(page)
    page.locator(f".st-key-{key} input[type=file]").set_input_files(file)
    in_use = page.get_by_text("In use:").locator("visible=true")
    assert in_use.inner_text().replace("\u2060", "") == f"In use: “{name}”"
    settle(page)


def go_to(page, name, sign):
    page.locator(".st-key-menu").get_by_role("link", name=name).click()
    expect(page.locator(sign).first).to_be_visible()
    settle(page)


def place(page, x, y):
    area = page.locator(".st-key-canvas .nsewdrag").bounding_box()
    return area["x"] + area["width"] * (x + 0.2) / 10.4, area["y"] + area["height"] * (10.2 - y) / 10.4


def test_an_upload_lasts_for_its_visitor_and_is_hidden_from_another(visit):
    page = visit("/?dataset=upload")
    upload(page, "upload", [["height", "weight", "fruit"], *rows(["quince", "medlar"])])
    drag_slider(page, "β", 0.6)
    page.mouse.up()
    settle(page)
    numbers = figures(page)
    go_to(page, "Data", ".st-key-verdict")
    expect(cell(page, "Classes")).to_contain_text("quince")
    go_to(page, "Explore", ".sllc-stage")
    assert figures(page) == numbers != []

    other = visit(page.url)
    expect(other.get_by_text("the file is needed")).to_be_visible()
    go_to(other, "Data", ".st-key-data_upload")
    assert not any(word in other.content() + other.url for word in ("orchard", "quince", "fruit"))


def test_an_override_fixes_a_misread_file(visit):
    page = visit("/Data?dataset=upload")
    upload(page, "data_upload", [["a", "b", "c"], *rows(["айва", "слива"])], encoding="cp1251")
    expect(cell(page, "Classes")).to_contain_text("àéâà")
    choose(page, "read_encoding", "cp1251")
    expect(cell(page, "Classes")).to_contain_text("айва")
    expect(page.locator(".st-key-read_encoding")).to_contain_text("set by you")
    page.get_by_role("button", name="Back to the guesses").click()
    expect(page.locator(".st-key-read_encoding").get_by_role("combobox")).to_have_value("cp1252")


def test_names_stay_text(visit):
    page = visit("/Data?dataset=upload&kernel=none")
    upload(page, "data_upload", [AWKWARD[::-1], *rows(AWKWARD, columns=4)], name="<i>:red[x] $x$.csv")
    expect(page.locator(".st-key-verdict")).to_contain_text(AWKWARD[0])
    for name in AWKWARD:
        expect(cell(page, "Columns")).to_contain_text(name)
    page.get_by_role("button", name="Explore this data").click()
    for name in AWKWARD[1:]:
        expect(page.get_by_label("Colour the rows by")).to_contain_text(name)
    expect(page.locator('img[src*="nope"], .katex')).to_have_count(0)


def test_clicks_add_and_remove_a_point_and_the_boundary_follows(visit):
    page = visit("/Data?dataset=drawn")
    settle(page)
    status = page.locator(".st-key-drawing_status")
    surface = "JSON.stringify(document.querySelector('.st-key-canvas .sllc-plot').data[0].z)"
    expect(page.locator(".st-key-canvas .nsewdrag")).to_be_visible()
    before = page.evaluate(surface)
    page.mouse.click(*place(page, 9, 9))
    expect(status).to_contain_text("13 blue and 12 orange")
    page.wait_for_function(f"(before) => {surface} !== before", arg=before)
    page.get_by_role("radio", name="Remove").click()
    settle(page)
    page.mouse.click(*place(page, 9.1, 9))
    expect(status).to_contain_text("12 blue and 12 orange")
    page.wait_for_function(f"(before) => {surface} === before", arg=before)


def test_a_tap_adds_one_point_and_no_quick_click_is_lost(visit):
    page = visit("/Data?dataset=drawn&points=none", has_touch=True)
    settle(page)
    page.touchscreen.tap(*place(page, 5, 5))
    settle(page)
    for spot in [place(page, x, 8) for x in range(1, 9)]:
        page.mouse.click(*spot)
        next_frames(page)
    status = page.locator(".st-key-drawing_status")
    expect(status).to_contain_text("Points: 9 blue and 0 orange")
    settle(page)
    expect(status).to_contain_text("Points: 9 blue and 0 orange")

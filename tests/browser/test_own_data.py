import json
import re
import shutil
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

from benchmarks import app_server
from tests.browser.driving import (
    cell,
    choose,
    drag_slider,
    figures,
    go_to,
    keyed,
    linked,
    menu,
    settle,
)

AWKWARD = ["![x](/nope.png)", "<b>x</b>", ":red[x]", "$x$", "=1+1"]


def rows(classes, columns=2):
    noise = np.random.default_rng(0).normal(size=(60, columns))
    return [[*(f"{value + at % 2:.3f}" for value in row), classes[at % 2]] for at, row in enumerate(noise)]


def offer(page, key, lines, name, encoding="utf-8"):
    content = "".join(",".join(line) + "\n" for line in lines).encode(encoding)
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    settle(page)
    page.locator(f".st-key-{key} input[type=file]").set_input_files(file)


def upload(page, key, lines, name="orchard.csv", encoding="utf-8"):
    offer(page, key, lines, name, encoding)
    in_use = page.get_by_text("In use:").locator("visible=true")
    expect(in_use).to_have_text(re.compile("^" + "\u2060*".join(map(re.escape, f"In use: “{name}”")) + "$"))
    settle(page)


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
    expect(keyed(page, "read_encoding")).to_contain_text("set by you")
    page.get_by_role("button", name="Back to the guesses").click()
    expect(keyed(page, "read_encoding").get_by_role("combobox")).to_have_value("cp1252")


def trees(*classes):
    return [["a", "b", "kind"], *rows(classes[:2]), *rows(classes[1:])]


def keep_classes(page, *names):
    for name in names:
        choose(page, "data_classes", name)
        page.keyboard.press("Escape")
    expect(page.locator(".st-key-verdict")).to_contain_text("2 classes")


def test_back_undoes_an_encoding_together_with_its_spelling_of_the_classes(visit):
    page = visit("/Data?dataset=upload")
    upload(page, "data_upload", trees("айва", "слива", "fig"), encoding="cp1251")
    keep_classes(page, "àéâà", "fig")
    before = page.url
    choose(page, "read_encoding", "cp1251")
    page.go_back()
    expect(cell(page, "Classes")).to_contain_text("àéâà")
    settle(page)
    assert page.url == before


def test_a_files_settings_stay_with_it_and_pass_to_no_other(visit):
    def per_file():
        settle(page)
        return [linked(page)[name] for name in ("classes", "sigma", "n_components", "balanced", "beta")]

    fresh = ["all", "auto", "auto", "false", "auto"]
    page = visit("/Data?dataset=upload&sigma=2&n_components=3&balanced=true&beta=0.02")
    verdict = page.locator(".st-key-verdict")
    upload(page, "data_upload", trees("айва", "слива", "fig"), encoding="cp1251")
    keep_classes(page, "àéâà", "fig")
    choose(page, "read_encoding", "cp1251")
    expect(cell(page, "Classes")).to_contain_text("слива (left out)")
    first, first_link = per_file(), page.url
    assert json.loads(first[0]) == ["айва", "fig"]
    assert first[1:] == ["2.0", "3", "true", "0.02"]

    offer(page, "data_upload", [], "empty.csv")
    expect(page.locator(".st-key-file-notices")).to_contain_text("was not taken")
    expect(verdict).to_contain_text("2 classes")
    assert (per_file(), page.url) == (first, first_link)

    upload(page, "data_upload", trees("ash", "elm", "oak"), name="second.csv")
    assert per_file() == fresh
    second_file = linked(page)["file"]
    page.go_back()
    page.wait_for_function("(file) => location.search.includes(file)", arg=second_file)
    assert per_file() == fresh
    expect(verdict).to_contain_text("3 classes")

    page.goto(first_link)
    upload(page, "data_upload", trees("ash", "elm", "oak"), name="second.csv")
    assert per_file() == fresh
    expect(verdict).to_contain_text("3 classes")


def test_an_upload_is_freed_when_its_session_expires_even_the_first_visitors(visit, tmp_path):
    def until_held(kinds, is_held):
        deadline, wanted = time.monotonic() + 40, dict.fromkeys(kinds, is_held).items()
        while not (found := json.loads(census.read_text()).items()) >= wanted and time.monotonic() < deadline:
            time.sleep(0.1)
        assert found >= wanted

    shutil.copy(Path(__file__).with_name("census.py"), tmp_path / "sitecustomize.py")
    (census := tmp_path / "census.json").write_text("{}")
    environment = {"PYTHONPATH": str(tmp_path), "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}
    with app_server.serving(**environment) as cold:
        for _ in range(2):
            page = visit(f"{cold.url}/?dataset=upload")
            upload(page, "upload", trees("ash", "elm", "oak"))
            menu(page)
            expect(page.get_by_role("button", name="Model", exact=True)).to_be_visible()
            until_held(["Dataset", "Source", "Table"], True)  # a Run may be gone with its job
            page.close()
            until_held(["Dataset", "Run", "Source", "Table"], False)
        assert "Traceback" not in cold.log.read_text()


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

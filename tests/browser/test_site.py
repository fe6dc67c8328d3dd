"""The static site, in Chromium and in Firefox. It is built once, so all that needs it is in this file."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

import numpy as np
import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect
from typer.testing import CliRunner

from sllc_core import Settings, fit_run, load_builtin
from sllc_core.course.contents import EXERCISES, LESSONS, ROUTE
from sllc_core.figures.stage.scene import plane_of
from sllc_core.figures.stage.subset import subset_of
from sllc_core.figures.stage.view import View
from sllc_core.run.settings import flag_of
from sllc_core.run.stage_cache import StageCache
from sllc_ui.cli import app
from tests.browser.conftest import PATIENCE_MS
from tests.browser.driving import (
    answered,
    drag_slider,
    drag_the_one_point,
    figures,
    linked,
    next_frames,
    picture,
    set_control,
    slider,
    solve,
    type_value,
)
from tests.browser.test_lessons import DRAWN, PROJECTOR

PHONE = {"width": 360, "height": 640}
TABLE = "<b>&amp;'{{x}}.csv" if os.name == "posix" else "table.csv"
CLASSES = ("</script><script>top.hacked = 1</script>", "<img src=x onerror=top.hacked=1>")


@pytest.fixture(scope="module")
def folder(browser, tmp_path_factory):
    """A site with Moons and a table, inside the folder that `hosts` serves."""
    root = tmp_path_factory.mktemp("host")
    rows = [f"{row % 2 + row % 7 / 5},{row % 5},{row % 11},{CLASSES[row % 2]}" for row in range(60)]
    (table := tmp_path_factory.mktemp("own") / TABLE).write_text("\n".join(["x,y,z,kind", *rows]))
    command = ["site", root / "our site", "--table", table, "--datasets", "moons"]
    subprocess.run([sys.executable, "-m", "sllc_ui.cli", *command], check=True)
    return root / "our site"


@pytest.fixture(scope="module")
def hosts(folder):
    """The site's address on the disk, and in a subfolder of a server."""
    handler = partial(SimpleHTTPRequestHandler, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield {"file": f"{folder.as_uri()}/", "server": f"http://127.0.0.1:{server.server_port}/our%20site/"}
        server.shutdown()


@pytest.fixture
def faults():
    found = []
    yield found
    assert not found


@pytest.fixture
def visit(browser, hosts, faults):
    """Opens one of the site's pages. A console error, or a request for anything else, fails the test."""

    def refuse(route):
        faults.append(f"request to {route.request.url}")
        route.abort()

    with ExitStack() as contexts:

        def open_page(address, host="file", **options):
            context = browser.new_context(**({"viewport": PROJECTOR} | options))
            page = contexts.enter_context(context).new_page()
            page.set_default_timeout(PATIENCE_MS)
            page.route(lambda url: not url.startswith(tuple(hosts.values())), refuse)
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("console", lambda message: message.type == "error" and faults.append(message.text))
            page.goto(hosts[host] + address)
            return page

        yield open_page


def loaded(page, exact=True):
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    next_frames(page)
    expect(page.locator(".sllc-stage")).to_have_attribute("data-exact", str(exact).lower())


def overflow(page):
    return page.locator("html").evaluate("(box) => box.scrollWidth - box.clientWidth")


def expect_a_new_picture(page, box, move):
    before = box.evaluate(DRAWN)
    move()
    page.wait_for_function(
        f"([box, before]) => ({DRAWN})(box) !== before", arg=[box.element_handle(), before]
    )


def move_a_control(page, lesson):
    answered(page)
    shown = page.locator(".course-picture")
    expect(shown.locator("canvas, .main-svg, table").first).to_be_visible()
    next_frames(page)
    control = next(each for each in lesson.controls if each.look in ("slider", "player"))
    at = int(page.get_by_role("slider", name=control.label, exact=True).input_value())
    farthest = list(control.stops)[-1 if at < len(control.stops) / 2 else 0]
    expect_a_new_picture(page, shown, lambda: set_control(page, lesson, control.label, farthest))
    expect(shown.get_by_role("alert", include_hidden=True)).to_be_empty()


@pytest.mark.parametrize("host", ["file", "server"])
@pytest.mark.parametrize("name", LESSONS)
def test_a_scene_opens_and_its_control_moves_its_picture(visit, name, host):
    page = visit(f"course.html?lesson={name}&answer=1", host)
    expect(page.get_by_role("heading", name=LESSONS[name].question)).to_be_visible()
    move_a_control(page, LESSONS[name])


@pytest.mark.parametrize(
    ("viewport", "query"), [(PROJECTOR, ""), (PROJECTOR, "&presenter=1"), (PHONE, "")], ids=str
)
def test_every_scene_on_the_route_fits_and_works(visit, viewport, query):
    page = visit(f"course.html?route=1&lesson={ROUTE[0]}{query}", viewport=viewport)
    for name in ROUTE:
        expect(page.get_by_role("heading", name=LESSONS[name].question)).to_be_in_viewport(ratio=1)
        page.get_by_role("button", name="Show the answer").click()
        move_a_control(page, LESSONS[name])
        assert overflow(page) <= 0, name
        if viewport == PROJECTOR:
            assert page.evaluate("scrollY") == 0, name
            assert page.locator(".sllc-course").evaluate("(box) => box.offsetTop + box.scrollHeight") <= 720
        if name != ROUTE[-1]:
            page.get_by_role("button", name="Next").click()


def test_the_dragged_point_moves_the_boundary_and_is_in_the_address(visit):
    page = visit("course.html?lesson=stability&answer=1")
    answered(page)
    expect(picture(page, "decision").locator("text").first).to_be_visible()
    drag_the_one_point(page)
    page.mouse.up()
    expect(page.locator(".course-findings")).to_contain_text("The move changes")
    assert "edits" in linked(page)


def test_every_exercise_refuses_a_wrong_answer_and_the_right_ones_are_remembered(visit):
    page = visit(f"course.html?lesson={next(iter(EXERCISES))}")
    for place, exercise in enumerate(EXERCISES.values()):
        if place:
            page.get_by_role("button", name="Next").click()
        solve(page, exercise)
    page.get_by_role("link", name="Course").click()
    expect(page.get_by_role("heading", name=f"{len(EXERCISES)} of {len(EXERCISES)} solved")).to_be_visible()


def test_the_pages_link_to_each_other_and_formulas_need_no_network(visit):
    page = visit("index.html")
    page.get_by_role("link", name="Take the course").click()
    expect(page.locator(".sllc-course")).to_have_attribute("data-lesson", ROUTE[0])
    page.get_by_role("link", name="Handout").click()
    name = next(name for name, lesson in LESSONS.items() if lesson.formulas)
    page.locator(f'a[href$="lesson={name}"]').first.click()
    page.get_by_role("button", name="Show the answer").click()
    page.get_by_role("button", name="Why?").click()
    expect(page.locator("dialog math").first).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Next").click()
    page.go_back()
    expect(page.locator(".sllc-course")).to_have_attribute("data-lesson", name)


def test_the_first_picture_needs_about_a_megabyte(visit, folder):
    page = visit("index.html?dataset=moons", "server")
    loaded(page)
    asked = page.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")
    files = [folder / "index.html", *(folder / "data" / Path(urlsplit(url).path).name for url in asked)]
    assert len(files) == 2
    assert sum(file.stat().st_size for file in files) < 1e6


def expect_the_commands_figures(page):
    """Compare with `sllc fit` at the values in the address."""
    loaded(page)
    values = linked(page)
    flags = [word for name in values.keys() - {"dataset"} for word in (flag_of(name), values[name])]
    said = json.loads(CliRunner().invoke(app, ["fit", values["dataset"], *flags, "--json"]).stdout)
    counts = [(said["accuracy"][method], said["landmarks"][method]) for method in ("sllc", "cosine")]
    assert figures(page) == [f"{share:.1%} ★ {count} landmark{'s' * (count != 1)}" for share, count in counts]


@pytest.mark.parametrize("host", ["file", "server"])
def test_the_saved_steps_are_exact_and_in_the_address(visit, host):
    page = visit("index.html?dataset=moons", host)
    expect_the_commands_figures(page)
    for name, share in (("Kernel width σ", 0.1), ("Components", 0.6), ("Sparsity λ", 0.5)):
        shown = picture(page, "map", "Cosine") if "λ" in name else picture(page, "decision")
        expect_a_new_picture(page, shown, partial(drag_slider, page, name, share))
        page.mouse.up()
        expect_the_commands_figures(page)
    before = figures(page), page.url
    page.reload()
    loaded(page)
    assert (figures(page), page.url) == before


UNPACKED = """async (file) => {
  const names = ["site/load.js", "site/parts.js", "stage/arithmetic.js"];
  const [{ load }, { restore }, { answers }] = await Promise.all(names.map((name) => import(name)));
  const { steps, parts } = await load(file);
  return Object.values(steps).map((step) => {
    const { scene, fit } = restore(step, parts);
    const errors = [fit.sllc, scene.cosine].map((model) => answers(model, scene).errors.length);
    const some = (rows) => rows.filter((_, row) => row % 97 === 0).map((row) => [...row]);
    return [fit.values, errors, some(scene.rows.embedded), some(scene.plane.probes)];
  });
}"""


@pytest.mark.filterwarnings("ignore:No landmark is left")
def test_every_step_in_a_file_is_unpacked_to_the_rows_and_the_errors_of_its_fit(visit):
    page = visit("index.html?dataset=moons&sigma=0.16", "server")
    loaded(page)
    steps = page.evaluate(UNPACKED, page.evaluate("performance.getEntriesByType('resource')[0].name"))
    moons, cache = load_builtin("moons"), StageCache()
    assert len({str(values) for values, *_ in steps}) == 30
    for values, errors, rows, probes in steps:
        run = fit_run(moons, Settings(**values), cache)
        assert errors == [each.n_errors for each in run.outcomes]
        np.testing.assert_allclose(rows, subset_of(run, View()).embedded[::97], atol=1e-5)
        np.testing.assert_allclose(probes, plane_of(run).probes[::97], atol=5e-3)


def test_the_free_sliders_are_marked_approximate_until_the_recipes_values_are_back(visit):
    page = visit("index.html?dataset=moons")
    loaded(page)
    start = figures(page)
    for name in ("Regularisation β", "Margin γ", "Reasonable points"):
        expect_a_new_picture(page, picture(page, "matrix"), partial(drag_slider, page, name, 0.3))
        page.mouse.up()
        loaded(page, exact=False)
    type_value(page, "Kernel width σ", "1.5")
    loaded(page, exact=False)
    assert linked(page)["sigma"] == "1.6"
    moved = figures(page)
    assert moved[0].startswith("≈")
    expect(page.get_by_text("≈ marks figures that are interpolated")).to_be_visible()
    page.reload()
    loaded(page, exact=False)
    assert figures(page) == moved
    page.get_by_role("button", name="↺ auto").first.click()
    loaded(page)
    assert (figures(page), linked(page)) == (start, {"dataset": "moons"})


def test_a_table_stays_text_its_rows_can_be_picked_and_back_undoes_the_picker(visit):
    page = visit("index.html", viewport=PHONE, color_scheme="dark")
    loaded(page)
    expect(page.get_by_role("combobox", name="Data").locator(":checked")).to_contain_text(TABLE[:-4])
    expect(page.locator(".key")).to_contain_text(CLASSES[0])
    page.locator(".landmarks button").first.click()
    expect(page.locator(".close-up dt")).to_have_text(["x", "y", "z"])
    expect(page.get_by_text("To upload a table, edit points")).to_be_visible()
    page.get_by_role("combobox", name="Data").select_option("Moons")
    expect(page.locator(".key")).to_contain_text("orange")
    assert linked(page) == {"dataset": "moons"}
    assert overflow(page) <= 0
    page.go_back()
    expect(page.locator(".key")).to_contain_text(CLASSES[1])
    assert page.evaluate("window.hacked") is None


def test_a_bad_address_opens_what_is_nearest(visit):
    page = visit(
        "index.html?dataset=moons&sigma=1e99&n_components=x&beta=Infinity&gamma=-1&anchors=,&class=0"
    )
    loaded(page, exact=False)
    shown = [
        page.get_by_label(f"Value of {name}").input_value() for name in ("Kernel", "Comp", "Reg", "Margin")
    ]
    assert shown == ["2.5", "64", "1e9", "0.1"]
    expect(visit("index.html?dataset=splice").get_by_text("does not have the link's dataset")).to_be_visible()


def test_a_file_that_does_not_load_is_reported_and_asked_for_again(visit, faults):
    page = visit("index.html?dataset=moons", "server")
    loaded(page)
    page.route("**/data/*", lambda route: route.abort(), times=1)
    slider(page, "Kernel width σ").press("End")
    expect(page.locator(".notice")).to_contain_text("did not load")
    loaded(page, exact=False)
    slider(page, "Components").press("ArrowLeft")
    loaded(page)
    expect(page.locator(".notice")).to_be_empty()
    assert "Failed to load resource" in faults.pop()


def test_both_pages_work_in_sandboxed_frames(visit, hosts):
    page = visit("sllc-site.txt", "server")
    exercise = next(iter(EXERCISES.values()))
    frames = (f"course.html?lesson={exercise.name}", "index.html?dataset=moons")
    tag = '<iframe sandbox="allow-scripts" width="900" height="700" src="{}"></iframe>'
    page.set_content("".join(tag.format(hosts["server"] + each) for each in frames))
    course, playground = page.main_frame.child_frames
    solve(course, exercise)
    loaded(playground)
    type_value(playground, "Components", "2")
    loaded(playground)
    assert linked(playground)["n_components"] == "2"


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        reason = "Firefox is not on the PATH; install firefox-esr"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    workspace = tmp_path_factory.mktemp("firefox")
    driver = Marionette(
        port=port,
        bin=program,
        headless=True,
        workspace=str(workspace),
        gecko_log=str(workspace / "log"),
        prefs={"network.dns.disabled": True},  # so that it calls no one
        startup_timeout=PATIENCE_MS // 1000,
    )
    driver.start_session()
    driver.timeout.implicit = PATIENCE_MS / 1000
    driver.set_window_rect(width=1440, height=1000)
    yield driver
    driver.quit()
    driver.cleanup()


@pytest.mark.parametrize(
    ("host", "address", "shown", "control"),
    [
        ("file", "index.html?dataset=moons", '.picture[data-step="decision"]', '[data-name="sigma"]'),
        ("server", "index.html", '.picture[data-step="matrix"]', '[data-name="beta"]'),
        ("file", "course.html?lesson=picture", ".course-picture", ".course-controls"),
        ("server", "course.html?lesson=goodness", ".course-picture", ".course-controls"),
        ("app", "/", '.picture[data-step="decision"]', '[data-name="beta"]'),
    ],
)
def test_firefox_draws_and_follows_a_slider(firefox, hosts, request, host, address, shown, control):
    def drawn():
        return firefox.execute_script(f"return ({DRAWN})(document.querySelector(arguments[0]))", [shown])

    firefox.navigate((request.getfixturevalue("server").url if host == "app" else hosts[host]) + address)
    firefox.find_element(By.CSS_SELECTOR, f"{shown} svg text")
    watch = "window.faults = []; addEventListener('error', (event) => faults.push(event.message))"
    firefox.execute_script(watch, sandbox=None)
    before = drawn()
    firefox.find_element(By.CSS_SELECTOR, f"{control} [type=range]").send_keys(Keys.END)
    Wait(firefox, timeout=PATIENCE_MS / 1000).until(lambda _: drawn() != before)
    assert firefox.execute_script("return window.faults", sandbox=None) == []

"""In Chromium: the frames during a drag of β, the wait for exact numbers after it, and a cold start."""

import statistics
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page, expect

from benchmarks.app_server import ROOT, chromium, serving
from benchmarks.harness import Row, duration

_EMPTY_APP = Path(__file__).parent / "empty_app.py"
_SETS = ("moons", "ionosphere", "svmguide1", "digits", "cod-rna")
_STOPS = (8, 20, 11, 23, 14, 5, 17, 26, 9, 19, 12, 22, 6, 16, 25, 10, 18)
"""In thirtieths of the track. None comes twice, so no answer is from a cache. The first two warm up."""

# The clock stops in the task after the frame that shows the answer, which is once it is painted.
_STOPWATCH = """() => {
  const state = () =>
    document.querySelector('.sllc-stage')?.dataset.exact ??
    document.querySelector('[data-testid="stText"]').textContent;
  const before = state();
  performance.clearResourceTimings();
  window.lap = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("No answer came.")), 10000);
    let released;
    addEventListener('pointerup', () => (released = performance.now()), { capture: true, once: true });
    const look = () => state() === before
      ? requestAnimationFrame(look)
      : setTimeout(() => resolve(performance.now() - released));
    look();
  });
}"""
# The processor time of the lap's fit, which the server gives in a header.
_FIT = "performance.getEntriesByType('resource').flatMap((each) => each.serverTiming)[0].duration / 1000"
# A hand that never rests: the slider takes a new value in every frame. Without a slider, the page is idle.
_FRAMES = """async ([name, count]) => {
  const slider = document.querySelector(`[data-name="${name}"] [type=range]`);
  const times = [];
  for (let frame = 0; frame <= count; frame++) {
    times.push(await new Promise(requestAnimationFrame));
    if (!slider) continue;
    slider.value = Math.abs((frame % (2 * slider.max)) - slider.max);
    slider.dispatchEvent(new Event('input'));
  }
  slider?.dispatchEvent(new Event('change'));
  return times.slice(1).map((time, frame) => (time - times[frame]) / 1000);
}"""
_FIRST_PICTURE = '.sllc-stage .picture text, [data-testid="stText"]'


def measure() -> Iterator[Row]:
    with chromium() as browser:
        starts = [[_cold_start(browser, app) for app in (ROOT / "app.py", _EMPTY_APP)] for _ in range(5)]
        yield _ratio("cold start to the first picture", starts, 2.5)
        with serving() as server, serving(_EMPTY_APP) as yardstick, _open(browser, yardstick.url) as empty:
            for name in _SETS:
                with _open(browser, f"{server.url}/?dataset={name}") as ours:
                    ours.wait_for_selector(".sllc-stage[data-live=true]", timeout=300_000)
                    expect(ours.locator(".verdict")).to_contain_text("boosting", timeout=300_000)
                    # They take turns, so that a busy moment slows both.
                    laps = [(_lap(ours, stop), ours.evaluate(_FIT), _lap(empty, stop)) for stop in _STOPS]
                    whole, fitting, other = np.array(laps[2:]).T
                    yield Row(f"release to exact numbers, {name}", duration(float(np.median(whole))), "", "")
                    yield _ratio(
                        f"the same, beyond the fit, {name}", np.c_[whole - fitting, other].tolist(), 2
                    )
                    yield _ratio(f"90th-percentile frame of a drag, {name}", [_frame_seconds(ours)], 2)


def _ratio(what: str, pairs: Sequence[Sequence[float]], target: float) -> Row:
    ours, other = np.median(pairs, axis=0)
    ratio = round(ours / other, 1)  # frame times are whole multiples of one, up to the clock's rounding
    return Row(
        what, duration(ours), duration(other), f"{ratio}× its time", f"at most {target}×", ratio <= target
    )


def _open(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(url)
    page.wait_for_function(
        "(selector) => document.querySelector(selector)", arg=_FIRST_PICTURE, timeout=300_000
    )
    return page


def _cold_start(browser: Browser, script: Path) -> float:
    started = time.perf_counter()
    with serving(script) as server, _open(browser, server.url):
        return time.perf_counter() - started


def _frame_seconds(page: Page) -> tuple[float, float]:
    """The worst slider's 90th percentile, and the median idle frame."""
    idle, slowest = statistics.median(page.evaluate(_FRAMES, ["", 60])), 0.0
    for name in ("beta", "gamma", "reasonable_fraction"):
        slowest = max(slowest, float(np.percentile(page.evaluate(_FRAMES, [name, 150]), 90)))
        page.wait_for_selector(".sllc-stage[data-exact=true]")
        page.wait_for_timeout(500)
    return slowest, idle


def _lap(page: Page, stop: int) -> float:
    _drag_without_releasing(page, stop)
    page.wait_for_timeout(200)
    page.evaluate(_STOPWATCH)
    page.mouse.up()
    seconds = page.evaluate("window.lap") / 1000
    page.wait_for_timeout(400)
    return seconds


def _drag_without_releasing(page: Page, stop: int) -> None:
    track = page.locator('.st-key-beta, [data-name="beta"] [type=range]').bounding_box()
    value = page.get_by_test_id("stSliderThumbValue").locator("..")
    thumb = track if page.locator(".sllc-stage").count() else value.bounding_box()
    assert track and thumb
    height = thumb["y"] + thumb["height"] / 2
    page.mouse.move(thumb["x"] + thumb["width"] / 2, height)
    page.mouse.down()
    page.mouse.move(track["x"] + 6 + (track["width"] - 12) * stop / 30, height, steps=3)

"""In Chromium: from releasing the β slider to the repainted charts, and from a cold start to the first."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.app_server import ROOT, chromium, serving
from benchmarks.harness import Row, duration

_EMPTY_APP = Path(__file__).parent / "empty_app.py"
_TARGETS = {"moons": 10, "svmguide1": 10, "cod-rna": 20}
_STOPS = (8, 20, 11, 23, 14, 5, 17, 26, 9, 19, 12, 22, 6, 16, 25, 10, 18)
"""Of the slider's 31. None comes twice, so that no answer comes from a cache. The first two warm up."""

# The clock stops in the task after the frame that follows the last change, which is once it is painted.
_STOPWATCH = """(isEmpty) => {
  const state = () => isEmpty
    ? [document.querySelector('[data-testid="stText"]').textContent]
    : [0, 2, 3].map((index) => document.querySelectorAll('.sllc-plot')[index].data);
  const before = state();
  window.lap = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("The charts did not change.")), 10000);
    let released;
    addEventListener('pointerup', () => (released = performance.now()), { capture: true, once: true });
    const look = () => state().every((part, index) => part !== before[index])
      ? setTimeout(() => resolve(performance.now() - released))
      : requestAnimationFrame(look);
    look();
  });
}"""
_FIRST_PICTURE = "() => document.querySelector('.sllc-plot .point, [data-testid=\"stText\"]')"


def measure() -> Iterator[Row]:
    with chromium() as browser:
        cold = [
            statistics.median(_cold_start(browser, app) for _ in range(3))
            for app in (ROOT / "app.py", _EMPTY_APP)
        ]
        yield Row(
            "cold start to the first picture",
            duration(cold[0]),
            duration(cold[1]),
            f"{cold[0] / cold[1]:.1f}× its time",
        )
        with serving() as server, serving(_EMPTY_APP) as yardstick:
            for name, target in _TARGETS.items():
                ours, empty = _slider_seconds(browser, f"{server.url}/?dataset={name}", yardstick.url)
                ratio = ours / empty
                figures = (duration(ours), duration(empty), f"{ratio:.1f}× its time")
                yield Row(
                    f"β slider to repainted charts, {name}", *figures, f"at most {target}×", ratio <= target
                )


def _open(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(url)
    page.wait_for_function(_FIRST_PICTURE, timeout=300_000)
    return page


def _cold_start(browser: Browser, script: Path) -> float:
    started = time.perf_counter()
    with serving(script) as server, _open(browser, server.url):
        return time.perf_counter() - started


def _slider_seconds(browser: Browser, url: str, empty_url: str) -> list[float]:
    """The median for each app. They take turns, so that a busy moment slows both."""
    with _open(browser, url) as ours, _open(browser, empty_url) as empty:
        ours.wait_for_timeout(2000)
        laps = [(_lap(ours, stop, is_empty=False), _lap(empty, stop, is_empty=True)) for stop in _STOPS]
    return [statistics.median(times) for times in zip(*laps[2:], strict=True)]


def _lap(page: Page, stop: int, *, is_empty: bool) -> float:
    _drag_without_releasing(page, stop)
    page.wait_for_timeout(200)
    page.evaluate(_STOPWATCH, is_empty)
    page.mouse.up()
    seconds = page.evaluate("window.lap") / 1000
    page.wait_for_timeout(100 if is_empty else 1000)  # the charts out of view are drawn after a pause
    return seconds


def _drag_without_releasing(page: Page, stop: int) -> None:
    slider = page.locator(".st-key-beta")
    track = slider.bounding_box()
    thumb = slider.get_by_test_id("stSliderThumbValue").locator("..").bounding_box()
    assert track and thumb
    height = thumb["y"] + thumb["height"] / 2
    page.mouse.move(thumb["x"] + thumb["width"] / 2, height)
    page.mouse.down()
    page.mouse.move(track["x"] + 6 + (track["width"] - 12) * stop / 30, height, steps=3)

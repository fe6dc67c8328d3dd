"""In Chromium: how soon a held σ or a dragged point gets a new picture, and the frames meanwhile."""

from collections.abc import Iterator

import numpy as np
from playwright.sync_api import Page, expect

from benchmarks.app_server import chromium, serving
from benchmarks.harness import Row, duration

_PLANAR = ("moons", "rings", "xor", "blobs", "spirals")
_SMALL = (*_PLANAR, "breast", "ionosphere")
_LARGE = ("svmguide1", "digits", "cod-rna")
"""These follow on a sample."""

# `hands[name](step)` swings σ between a quarter of the recipe's and four times it, or takes a point round a
# circle. No value comes twice, so no answer is from a cache.
_SET_UP = """async () => {
  const loaded = performance.getEntriesByType('resource').map((each) => each.name);
  const { stage } = await import(loaded.find((name) => name.endsWith('/sllc_ui/scripts/stage.js')));
  const { state, editor } = stage;
  const { sigma } = state.wanted;
  const point = editor.isOn && editor.pointOf(state.scene.rows.isTest.indexOf(0));
  const around = (angle) => state.view.map(([low, high], axis) =>
    (low + high) / 2 + 0.4 * (high - low) * Math.cos(angle + axis * Math.PI / 2));
  window.state = state;
  window.hands = {
    'σ': (step) => state.move({ sigma: sigma * 4 ** Math.sin(step) }),
    'point': (step) => editor.move(point, around(step)),
  };
}"""
# One move at a time. The clock stops in the task after the frame that shows its answer.
_LAGS = """async (name) => {
  const lags = [];
  for (let step = 1; step <= 15; step++) {
    const [before, started] = [state.fit, performance.now()];
    hands[name](0.4321 * step);
    do await new Promise(requestAnimationFrame); while (state.fit === before);
    await new Promise(setTimeout);
    lags.push((performance.now() - started) / 1000);
  }
  return lags;
}"""
# A hand that never rests. Without one, the page is idle. The server gives each fit's processor time.
_HOLD = """async ([name, count]) => {
  const [frames, fits] = [[], new Set()];
  performance.clearResourceTimings();
  for (let frame = 0; frame <= count; frame++) {
    frames.push(await new Promise(requestAnimationFrame) / 1000);
    fits.add(state.fit);
    hands[name]?.(0.05 * frame);
  }
  const timings = performance.getEntriesByType('resource').flatMap((each) => each.serverTiming);
  state.cancel();
  return [frames, fits.size - 1, timings.map((each) => each.duration / 1000)];
}"""


def measure() -> Iterator[Row]:
    with chromium() as browser, serving() as server:
        for name in (*_SMALL, *_LARGE):
            with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
                page.add_init_script("performance.setResourceTimingBufferSize(5000)")
                page.goto(f"{server.url}/?dataset={name}")
                page.wait_for_selector(".sllc-stage[data-live=true]", timeout=300_000)
                expect(page.locator(".verdict")).to_contain_text("boosting", timeout=300_000)
                page.evaluate(_SET_UP)
                for hand in ("σ", "point") if name in _PLANAR else ("σ",):
                    yield from _held(page, hand, name)


def _held(page: Page, hand: str, name: str) -> Iterator[Row]:
    idle = float(np.median(np.diff(page.evaluate(_HOLD, ["", 60])[0])))
    lag = float(np.median(page.evaluate(_LAGS, hand)))
    frames, pictures, fits = page.evaluate(_HOLD, [hand, 240])
    every, fit = float(np.ptp(frames)) / pictures, float(np.mean(fits))
    allowed = 1.5 * fit + idle
    yield Row(
        f"time between pictures for a held {hand}, {name}",
        duration(every),
        duration(fit),
        f"{1 / every:.0f} a second",
        f"at most {duration(allowed)}" * (name in _SMALL),
        every <= allowed if name in _SMALL else None,
    )
    yield Row(f"from one move of {hand} to its picture, {name}", duration(lag), "", "")
    frame = float(np.percentile(np.diff(frames), 90))
    ratio = round(frame / idle, 1)
    what = f"90th-percentile frame of a held {hand}, {name}"
    yield Row(what, duration(frame), duration(idle), f"{ratio}× its time", "at most 2×", ratio <= 2)
    page.wait_for_selector(".sllc-stage[data-exact=true]", timeout=300_000)

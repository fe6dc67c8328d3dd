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

# `hands[name](step)` moves σ to a stop near the recipe's, or a point round a circle. No step comes twice.
_SET_UP = """async () => {
  const loaded = performance.getEntriesByType('resource').map((each) => each.name);
  const { stage } = await import(loaded.find((name) => name.endsWith('/sllc_ui/scripts/stage.js')));
  const { state, editor, sliders: { sigma: { range } } } = stage;
  const start = range.valueAsNumber;
  const point = editor.isOn && editor.pointOf(state.scene.rows.isTest.indexOf(0));
  const around = (angle) => state.view.map(([low, high], axis) =>
    (low + high) / 2 + 0.4 * (high - low) * Math.cos(angle + axis * Math.PI / 2));
  window.state = state;
  window.hands = {
    'σ': (step) => {
      range.value = start - 15 + Math.abs(((step + 30) % 60) - 30);
      range.dispatchEvent(new Event('input'));
    },
    'point': (step) => editor.move(point, around(0.05 * step)),
  };
}"""
# The clock stops in the task after the frame that shows the answer. The server times its own fit.
_PICTURES = """async (name) => {
  const laps = [];
  for (let step = 0; step <= 30; step++) {
    performance.clearResourceTimings();
    const [before, started] = [state.fit, performance.now()];
    hands[name](step);
    if (!state.isUncommitted) continue;
    do await new Promise(requestAnimationFrame); while (state.fit === before);
    await new Promise(setTimeout);
    const [fit] = performance.getEntriesByType('resource').flatMap((each) => each.serverTiming);
    if (fit && step > 1) laps.push([(performance.now() - started) / 1000, fit.duration / 1000]);
  }
  return laps;
}"""
# A hand that never rests. Without one, the page is idle.
_FRAMES = """async ([name, count]) => {
  const times = [];
  for (let frame = 0; frame <= count; frame++) {
    times.push(await new Promise(requestAnimationFrame));
    hands[name]?.(31 + frame);
  }
  state.cancel();
  return times.slice(1).map((time, frame) => (time - times[frame]) / 1000);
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
    idle = float(np.median(page.evaluate(_FRAMES, ["", 60])))
    wait, fit = map(float, np.median(page.evaluate(_PICTURES, hand), axis=0))
    allowed = 1.5 * fit + idle
    yield Row(
        f"a new picture for a held {hand}, {name}",
        duration(wait),
        duration(fit),
        f"{1 / wait:.1f} a second",
        f"at most {duration(allowed)}" if name in _SMALL else "",
        wait <= allowed if name in _SMALL else None,
    )
    frame = float(np.percentile(page.evaluate(_FRAMES, [hand, 150]), 90))
    ratio = round(frame / idle, 1)
    what = f"90th-percentile frame of a held {hand}, {name}"
    yield Row(what, duration(frame), duration(idle), f"{ratio}× its time", "at most 2×", ratio <= 2)
    page.wait_for_selector(".sllc-stage[data-exact=true]", timeout=300_000)

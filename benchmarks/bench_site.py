"""The default static site: the time to build it, its size, and in Chromium its frames during a drag."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.app_server import chromium
from benchmarks.bench_app import _FRAMES, _ratio
from benchmarks.harness import Row, duration
from sllc_core.course.contents import ROUTE
from sllc_core.run.settings import LIVE_SLIDERS

_SETS = ("moons", "ionosphere", "digits")


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "sllc_ui.cli", "site", folder], check=True, capture_output=True)
        yield Row("build the site", duration(time.perf_counter() - started), "", "")
        megabytes = sum(path.stat().st_size for path in Path(folder).rglob("*.*")) / 1e6
        yield Row("the site's size", f"{megabytes:.1f} MB", "", "", "at most 60 MB", megabytes <= 60)
        yield from frames(Path(folder))


def frames(folder: Path) -> Iterator[Row]:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        for name in _SETS:
            address = f"{folder.as_uri()}/index.html?dataset={name}"
            laps = [_frame_seconds(page, address, f'[data-name="{slider}"]') for slider in LIVE_SLIDERS]
            yield _ratio(f"90th-percentile frame of a drag on the site, {name}", [max(laps)], 2)
        for name in ROUTE:
            lap = _frame_seconds(page, f"{folder.as_uri()}/course.html?lesson={name}", ".course-controls")
            yield _ratio(f"the same, in the scene “{name}”", [lap], 2)


def _frame_seconds(page: Page, address: str, holder: str) -> tuple[float, float]:
    """Give the 90th percentile of a drag of the first slider in `holder`, and the median idle frame."""
    page.goto(address)
    page.wait_for_selector("[aria-busy=false] svg text")
    page.locator(holder).evaluate("(holder) => (holder.dataset.name = 'dragged')")
    idle = statistics.median(page.evaluate(_FRAMES, ["", 60]))
    return float(np.percentile(page.evaluate(_FRAMES, ["dragged", 150]), 90)), idle

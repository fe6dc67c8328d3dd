import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks import app_server

PATIENCE_MS = 240_000
"""A study runs at low priority, so beside other tests it can take ten times as long."""
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    if not app_server.chromium_path():
        reason = "Chromium is not on the PATH; install it, or set SLLC_CHROMIUM"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with app_server.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with app_server.serving(SLLC_CACHE_DIR=str(tmp_path_factory.mktemp("cache"))) as server:
        yield server


@pytest.fixture
def visit(browser, server):
    """Opens a path or a whole URL as a new visitor. A console error or foreign request fails the test."""
    faults = []

    def only_loopback(route):
        faults.append(f"request to {route.request.url}")
        route.abort()

    with ExitStack() as contexts:

        def open_page(address="/", **options):
            context = browser.new_context(**({"viewport": {"width": 1440, "height": 900}} | options))
            page = contexts.enter_context(context).new_page()
            page.set_default_timeout(PATIENCE_MS)
            page.add_init_script(path=Path(__file__).with_name("activity.js"))
            page.route(lambda url: not url.startswith("http://127.0.0.1:"), only_loopback)
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("console", lambda message: is_fault(message) and faults.append(message.text))
            page.goto(address if address.startswith("http") else server.url + address)
            return page

        yield open_page
    assert not faults
    assert "Traceback" not in server.log.read_text()


def is_fault(message):
    # On a deep link, Streamlit first asks for /Page/_stcore/…, in case /Page is the app's root.
    return message.type == "error" and "/_stcore/" not in message.location["url"]

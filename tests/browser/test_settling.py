"""Every other browser test trusts `settle`."""

import threading

import psutil

from tests.browser.driving import keyed, settle


def test_settle_waits_for_a_rerun_that_the_server_has_not_yet_heard_of(visit, server):
    page = visit("/Lessons?lesson=kernel&answer=1&kernel=gaussian&n_components=3")
    settle(page)
    findings, process = page.locator(".course-findings"), psutil.Process(server.pid)
    before = findings.inner_text()
    process.suspend()
    threading.Timer(2, process.resume).start()
    keyed(page, "noise").get_by_role("slider").press("End")
    settle(page)
    assert findings.inner_text() != before

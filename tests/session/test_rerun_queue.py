import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from sllc_ui.session import rerun_queue


def test_short_reruns_never_overlap(monkeypatch):
    monkeypatch.setattr(rerun_queue, "_LONGEST_SECONDS", 60)
    events = []

    def rerun(number):
        with rerun_queue.in_turn():
            events.append(number)
            threading.Event().wait(0.002)
            events.append(number)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(rerun, range(24)))
    assert events[::2] == events[1::2]


def test_a_rerun_that_hangs_or_fails_does_not_block_the_next():
    def rerun():
        with rerun_queue.in_turn():
            return "drawn"

    with ThreadPoolExecutor(1) as pool, pytest.raises(ZeroDivisionError), rerun_queue.in_turn():
        assert pool.submit(rerun).result(timeout=60) == "drawn"
        raise ZeroDivisionError
    assert rerun() == "drawn"

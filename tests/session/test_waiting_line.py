import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from sllc_core.progress import Cancelled, checkpoint, in_parts
from sllc_core.run.stage_cache import StageCache
from sllc_ui.session import waiting_line
from sllc_ui.session.waiting_line import WaitingLine


@pytest.fixture
def line(monkeypatch):
    """One place, and all work is heavy."""
    monkeypatch.setattr(waiting_line, "MOST_RUNNING", 1)
    monkeypatch.setattr(waiting_line, "HEAVY_SECONDS", -1)
    monkeypatch.setattr(waiting_line, "POLL_SECONDS", 0)
    return WaitingLine()


def test_heavy_work_waits_its_turn_and_is_told_so(line):
    line.join("another")
    told = []

    def report(share, ahead):
        told.append(ahead)
        line.leave("another")

    with line.once_heavy(report):
        checkpoint()
        line.join("later")
        assert line.ahead("later") == 1
    assert told[0] == 1
    assert line.ahead("later") == 0


def test_quick_work_never_waits(line, monkeypatch):
    monkeypatch.setattr(waiting_line, "HEAVY_SECONDS", 60)
    line.join("another")
    told = []
    with line.once_heavy(lambda share, ahead: told.append(ahead)):
        checkpoint()
    assert not any(told)


def test_cancelled_work_gives_up_its_place(line):
    def report(share, ahead):
        raise Cancelled

    with pytest.raises(Cancelled), line.once_heavy(report):
        checkpoint()
    line.join("next")
    assert line.ahead("next") == 0


def test_work_that_wants_the_result_of_one_behind_it_lets_that_one_by(line):
    cache, is_queued = StageCache(), threading.Event()

    def behind():
        with line.once_heavy(lambda share, ahead: is_queued.set()):
            return cache.get("key", lambda: checkpoint() or "theirs")

    with ThreadPoolExecutor(1) as pool, line.once_heavy(lambda share, ahead: None):
        checkpoint()
        pool.submit(behind)
        assert is_queued.wait(60)
        assert cache.get("key", lambda: "mine") == "theirs"


def test_the_share_rises_through_the_classes(line):
    shares = []
    with line.once_heavy(lambda share, ahead: shares.append(share)):
        in_parts(2, lambda part: [checkpoint(share) for share in (0.5, 0.2, 1.0)])
    assert shares == [0.25, 0.25, 0.5, 0.75, 0.75, 1.0]

import threading

import pytest

from sllc_core.progress import checkpoint
from sllc_core.run.fit import Stages
from sllc_core.run.stage_cache import StageCache
from sllc_ui.session import background, slots


@pytest.fixture
def wanted(monkeypatch):
    """Stands for a visitor, who leaves when it is cleared."""
    (present := threading.Event()).set()
    monkeypatch.setattr(slots.st, "session_state", {})
    monkeypatch.setattr(background, "_wanted", lambda ignoring: present.is_set)
    yield present
    present.clear()


def test_idle_work_waits_for_what_is_in_front_and_is_started_once(wanted):
    stages, order = Stages(StageCache(), "split"), []
    with background.in_front():
        task = background.when_idle(stages, "key", lambda: order.append("idle"), ())
        assert background.when_idle(stages, "key", lambda: order.append("again"), ()) is task
        assert not task.ended.wait(0.3)
        order.append("front")
    task.ended.wait()
    assert order == ["front", "idle"]


def test_paused_work_stops_when_the_visitor_leaves(wanted):
    begun = threading.Event()

    def endless():
        while True:
            begun.set()
            checkpoint()

    task = background.when_idle(Stages(StageCache(), "split"), "key", endless, ())
    begun.wait()
    with background.in_front():
        wanted.clear()
        assert task.ended.wait(60)
    assert not task.error

import subprocess
import sys

import pytest

from sllc_core.errors import SettingsError
from sllc_ui.server import capacity
from sllc_ui.session import visitors


@pytest.fixture
def seat(monkeypatch):
    """Gives a function that adds a connected visitor to an empty server."""
    monkeypatch.setattr(visitors, "VISITORS", {})

    def add(browser=None):
        visitor = visitors.Visitor(slots={"sllc-browser": browser})
        visitors.VISITORS[visitor.key] = visitor
        return visitor

    return add


def test_by_default_two_hundred_tabs_fit_and_a_closed_one_frees_its_place(seat, monkeypatch):
    monkeypatch.setattr(capacity, "megabytes_in_use", lambda: 500)
    for _ in range(200):
        assert capacity.has_room("ann")
        last = seat("ann")
    assert not capacity.has_room("ann")
    last.leave()
    assert capacity.has_room("bob")


@pytest.mark.parametrize("browser", ["ann", None])
def test_memory_bars_a_newcomer_only_while_someone_is_connected(seat, monkeypatch, browser):
    monkeypatch.setenv("SLLC_MAX_MEMORY_MB", "1")
    inside = seat(browser)
    assert not capacity.has_room("bob")
    assert not capacity.has_room(None)
    inside.leave()
    assert capacity.has_room(None)


def test_memory_does_not_bar_a_visitor_who_reloads(seat, monkeypatch):
    monkeypatch.setenv("SLLC_MAX_MEMORY_MB", "1")
    seat("ann")
    seat("bob").leave()
    assert capacity.has_room("bob")


def test_a_workers_memory_counts():
    before = capacity.megabytes_in_use()
    program = "held = b'x' * 100_000_000; print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as worker:
        worker.stdout.readline()
        during = capacity.megabytes_in_use()
        worker.communicate(b"\n")
    assert during - before > 90


@pytest.mark.parametrize("text", ["0", "-1", "2GB", "1.5"])
def test_a_mistyped_limit_is_refused(monkeypatch, text):
    monkeypatch.setenv("SLLC_MAX_MEMORY_MB", text)
    with pytest.raises(SettingsError, match="SLLC_MAX_MEMORY_MB"):
        capacity.middleware()

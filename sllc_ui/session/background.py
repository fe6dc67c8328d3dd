"""What the stage can do without for a while, cosine and the sliders' path, is computed in a thread.

A thread and not a job, since it fills the cache of stages. A visitor has one at a time, and one more
for the verdict's baselines, which gives way to the rest.
"""

import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field

from sllc_core.errors import OUT_OF_MEMORY, SLLCError
from sllc_core.progress import WAITING, Cancelled, checkpoint, watched
from sllc_core.run.fit import Run, Stages
from sllc_core.run.settings import FIELDS
from sllc_ui import streamlit_private
from sllc_ui.session import state
from sllc_ui.session.slots import Slot
from sllc_ui.session.waiting_line import POLL_SECONDS, WaitingLine

_LINE = WaitingLine()
_IDLE_LINE = WaitingLine()
"""Apart, so that no baseline is ever ahead of a cosine or a path."""


@dataclass(eq=False)
class Task:
    key: Hashable
    share: float = 0.0
    ahead: int = 0
    error: str = ""
    is_replaced: bool = False
    ended: threading.Event = field(default_factory=threading.Event)

    def do(
        self, work: Callable[[], object], is_wanted: Callable[[], bool], line: WaitingLine = _LINE
    ) -> None:
        def report(share: float, ahead: int) -> None:
            self.share, self.ahead = share, ahead
            if self.is_replaced or not is_wanted():
                raise Cancelled

        try:
            with line.once_heavy(report):
                work()
        except Cancelled:
            pass
        except SLLCError as error:
            self.error = str(error)
        except MemoryError:
            self.error = OUT_OF_MEMORY
        except Exception as error:
            self.error = f"It stopped on an unexpected {type(error).__name__}; the server's log has details."
            raise
        finally:
            self.ended.set()


_TASK = Slot[Task | None]("background", lambda: None)
_IDLE_TASK = Slot[Task | None]("idle_background", lambda: None)
_IN_FRONT = Slot[set[threading.Event]]("in_front", set)
"""The ends of the visitor's urgent work."""


def pending(
    run: Run, key: Hashable, work: Callable[[], object], ignoring: Collection[str], patience: float | None = 0
) -> Task | None:
    """Has `work` put `key` in the run's stages. Gives None if it is there within `patience` seconds.

    The work stops when the visitor leaves, or changes any setting but those that it is `ignoring`.
    """
    if key in run.stages:
        return None
    if task := _kept(_TASK, (run.stages.key, key)):
        return task
    _TASK.set(task := Task((run.stages.key, key)))
    _put_in_front(task.ended)
    threading.Thread(target=task.do, args=(work, _wanted(ignoring)), daemon=True).start()
    task.ended.wait(patience)
    return None if key in run.stages else task


def when_idle(stages: Stages, key: Hashable, work: Callable[[], object], ignoring: Collection[str]) -> Task:
    """Start `work` as `pending` does, but pause it while the visitor has anything pending or `in_front`."""
    if task := _kept(_IDLE_TASK, (stages.key, key)):
        return task
    _IDLE_TASK.set(task := Task((stages.key, key)))
    urgent = _IN_FRONT.get()

    def giving_way() -> None:
        outer = copy_context()

        def wait(share: float | None = None) -> None:
            while not all(ended.is_set() for ended in urgent.copy()):
                outer.run(checkpoint, WAITING)
                time.sleep(POLL_SECONDS)
            outer.run(checkpoint, share)

        with watched(wait):
            wait()
            work()

    threading.Thread(target=task.do, args=(giving_way, _wanted(ignoring), _IDLE_LINE), daemon=True).start()
    return task


@contextmanager
def in_front() -> Iterator[None]:
    """Pause the visitor's work `when_idle` until this ends."""
    _put_in_front(ended := threading.Event())
    try:
        yield
    finally:
        ended.set()


def _put_in_front(ended: threading.Event) -> None:
    urgent = _IN_FRONT.get()
    urgent -= {each for each in urgent.copy() if each.is_set()}
    urgent.add(ended)


def _kept(slot: Slot[Task | None], key: Hashable) -> Task | None:
    """Give the slot's task if it is at work on `key`, or has failed at it. Stop any other."""
    task = slot.get()
    if task and task.key == key and (task.error or not task.ended.is_set()):
        return task
    if task:
        task.is_replaced = True
    return None


def _wanted(ignoring: Collection[str]) -> Callable[[], bool]:
    is_connected, present = streamlit_private.connection_check(), state.settings_reader()
    fixed = {name: getattr(present(), name) for name in FIELDS if name not in ignoring}
    return lambda: is_connected() and all(getattr(present(), name) == value for name, value in fixed.items())

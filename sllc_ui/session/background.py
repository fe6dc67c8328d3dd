"""What the stage can do without for a while, cosine and the sliders' path, is computed in a thread.

A thread and not a job, since it fills the cache of stages. A visitor has one at a time.
"""

import threading
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field

from sllc_core.errors import OUT_OF_MEMORY, SLLCError
from sllc_core.progress import Cancelled
from sllc_core.run.fit import Run
from sllc_core.run.settings import FIELDS
from sllc_ui import streamlit_private
from sllc_ui.session import state
from sllc_ui.session.slots import Slot
from sllc_ui.session.waiting_line import WaitingLine

_LINE = WaitingLine()


@dataclass(eq=False)
class Task:
    key: Hashable
    share: float = 0.0
    ahead: int = 0
    error: str = ""
    is_replaced: bool = False
    ended: threading.Event = field(default_factory=threading.Event)

    def do(self, work: Callable[[], object], is_wanted: Callable[[], bool]) -> None:
        def report(share: float, ahead: int) -> None:
            self.share, self.ahead = share, ahead
            if self.is_replaced or not is_wanted():
                raise Cancelled

        try:
            with _LINE.once_heavy(report):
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


def pending(
    run: Run, key: Hashable, work: Callable[[], object], ignoring: Collection[str], patience: float | None = 0
) -> Task | None:
    """Has `work` put `key` in the run's stages. Gives None if it is there within `patience` seconds.

    The work stops when the visitor leaves, or changes any setting but those that it is `ignoring`.
    """
    if key in run.stages:
        return None
    task = _TASK.get()
    if task and task.key == (run.stages.key, key) and (task.error or not task.ended.is_set()):
        return task
    if task:
        task.is_replaced = True
    _TASK.set(task := Task((run.stages.key, key)))
    threading.Thread(target=task.do, args=(work, _wanted(ignoring)), daemon=True).start()
    task.ended.wait(patience)
    return None if key in run.stages else task


def _wanted(ignoring: Collection[str]) -> Callable[[], bool]:
    is_connected, present = streamlit_private.connection_check(), state.settings_reader()
    fixed = {name: getattr(present(), name) for name in FIELDS if name not in ignoring}
    return lambda: is_connected() and all(getattr(present(), name) == value for name, value in fixed.items())

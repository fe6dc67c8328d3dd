"""Visitors' reruns take turns, first come first served.

Python runs one thread at a time anyway. Interleaved, every rerun in a burst ends late, and each of NumPy's
many short calls must win the interpreter back. In turn, the first ends as early as it would alone.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

_LONGEST_SECONDS = 0.12
"""A slow rerun, such as the first fit of a large table, holds up the next for no longer than this."""


@dataclass
class _Turn:
    began: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    deadline: float = 0.0

    def wait_out(self) -> None:
        self.began.wait()
        self.ended.wait(max(self.deadline - time.monotonic(), 0))


_latest: list[_Turn] = []
_joining = threading.Lock()


@contextmanager
def in_turn() -> Iterator[None]:
    mine = _Turn()
    with _joining:
        ahead, _latest[:] = list(_latest), [mine]
    for turn in ahead:
        turn.wait_out()
    mine.deadline = time.monotonic() + _LONGEST_SECONDS
    mine.began.set()
    try:
        yield
    finally:
        mine.ended.set()

"""Jobs that start by themselves. On built-in data, visitors who want the same one share its work."""

import threading
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from cachetools import LRUCache

from sllc_core.datasets.dataset import Dataset
from sllc_ui.session.jobs import Job, Request, Result, Work

_MOST_ROWS = 2_000
_MOST_CELLS = 15_000
_LEADERS: LRUCache[Hashable, Job[Any, Any]] = LRUCache(64)
_LOCK = threading.Lock()


def is_small(dataset: Dataset) -> bool:
    rows = len(dataset) * (len(dataset.classes) - 1)
    return rows <= _MOST_ROWS and rows * len(dataset.feature_names) <= _MOST_CELLS


@dataclass(eq=False)
class UnaskedJob(Job[Request, Result]):
    """It copies the first job of its `shared` key, and takes over the work if that one is stopped."""

    shared: Hashable | None = None

    def start(self, work: Work) -> None:
        with _LOCK:
            leader = _LEADERS.get(self.shared)
            if leader is None or leader.status in ("cancelled", "failed"):
                leader = self
                if self.shared:
                    _LEADERS[self.shared] = self
        if leader is self:
            super().start(work)
        elif self._copy(leader):
            threading.Thread(target=self._follow, args=(leader, work), daemon=True).start()

    def _follow(self, leader: Job[Request, Result], work: Work) -> None:
        self._wait_while(lambda: self._copy(leader) and leader.active)
        if self.active:
            self.start(work)

    def _copy(self, leader: Job[Request, Result]) -> bool:
        """Whether there is more to come."""
        is_done = leader.status == "done"  # read first, so that the result is then the last
        self.receive("progress", leader.progress)
        if leader.result is not None:
            self.receive("result", leader.result)
        if is_done:
            self.receive("done")
        return self.active

"""A cache of a run's stages, bounded in bytes and safe to share between threads."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd
from cachetools import LRUCache

from sllc_core.progress import WAITING, checkpoint

T = TypeVar("T")
_MOST_RESULTS = 4000
"""A hundred visitors hold about 600, and add 150 a second."""


class StageCache:
    """Keeps the most recently used `max_bytes`. Threads that want the same result compute it once."""

    def __init__(self, max_bytes: int = 1_000_000_000) -> None:
        # The floor bounds the number of results. The ceiling lets one huge result stay while it is in use.
        floor, ceiling = max_bytes // _MOST_RESULTS, max_bytes // 2
        self._results: LRUCache[Hashable, Any] = LRUCache(
            max_bytes, getsizeof=lambda value: min(max(footprint(value), floor), ceiling)
        )
        self._guard = threading.Lock()
        self._computing: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._guard:
            turn = self._computing.setdefault(key, threading.RLock())
        while not turn.acquire(timeout=0.1):
            checkpoint(WAITING)
        try:
            with self._guard:
                if key in self._results:
                    return self._results[key]
            result = compute()
            with self._guard:
                self._results[key] = result
            return result
        finally:
            turn.release()

    def clear(self) -> None:
        with self._guard:
            self._results.clear()

    def __contains__(self, key: Hashable) -> bool:
        with self._guard:
            return key in self._results


def footprint(value: Any, seen: set[int] | None = None) -> int:
    """Roughly the bytes that a result keeps alive."""
    seen = set() if seen is None else seen
    if value is None or isinstance(value, int | float | type) or id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, str | bytes):
        return len(value) + 50
    if isinstance(value, pd.DataFrame):
        return value.size * 8
    if isinstance(value, list | tuple):
        return sum(footprint(part, seen) for part in value)
    members = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    return sum(footprint(part, seen) for part in members.values())

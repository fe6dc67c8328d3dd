"""A cache of a run's stages, bounded in bytes and safe to share between threads."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd
from cachetools import LRUCache

T = TypeVar("T")
_OVERHEAD = 500
"""Bytes counted for each object, so that many small results also fill the cache."""


class StageCache:
    """Keeps the most recently used `max_bytes`. Threads that want the same result compute it once."""

    def __init__(self, max_bytes: int = 1_000_000_000) -> None:
        self._results: LRUCache[Hashable, Any] = LRUCache(
            max_bytes, getsizeof=lambda value: min(footprint(value), max_bytes // 2)
        )
        self._guard = threading.Lock()
        self._computing: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._guard:
            turn = self._computing.setdefault(key, threading.RLock())
        with turn:
            with self._guard:
                if key in self._results:
                    return self._results[key]
            result = compute()
            with self._guard:
                self._results[key] = result
            return result


def footprint(value: Any, seen: set[int] | None = None) -> int:
    """Roughly the bytes that a result keeps alive."""
    seen = set() if seen is None else seen
    if value is None or isinstance(value, int | float | type) or id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes + _OVERHEAD
    if isinstance(value, str | bytes):
        return len(value) + 50
    if isinstance(value, pd.DataFrame):
        return value.size * 8
    parts = value if isinstance(value, list | tuple) else getattr(value, "__dict__", value)
    parts = parts.values() if isinstance(parts, dict) else parts if isinstance(parts, list | tuple) else ()
    return _OVERHEAD + sum(footprint(part, seen) for part in parts)

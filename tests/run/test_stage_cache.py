import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from sllc_core.run.stage_cache import StageCache


def test_old_results_leave_when_the_bytes_run_out():
    cache = StageCache(max_bytes=30_000)
    results = [cache.get(key, lambda: np.zeros(1000)) for key in range(10)]
    assert cache.get(9, list) is results[9]
    assert cache.get(0, list) == []


def test_threads_that_want_one_result_compute_it_once():
    cache, calls, together = StageCache(), [], threading.Barrier(8)

    def compute():
        calls.append(np.linalg.svd(np.ones((200, 200))))
        return "result"

    def ask(_):
        together.wait()
        return cache.get("key", compute)

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(ask, range(8))) == {"result"}
    assert len(calls) == 1


def test_a_failure_is_not_kept():
    cache = StageCache()
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0)
    assert cache.get("key", lambda: 2) == 2


def test_many_tiny_results_leave_too():
    cache = StageCache()
    for key in range(4001):
        cache.get(key, lambda: "old")
    assert (cache.get(1, str), cache.get(0, str)) == ("old", "")

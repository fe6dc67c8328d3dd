"""How long work reports its progress, and how it is stopped."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Progress: TypeAlias = Callable[[float, str], None]
"""Takes the share done, from 0 to 1, and what is being done. Raises `Cancelled` to stop the work."""


class Cancelled(BaseException):
    """Raised by a progress callback. Not an `Exception`, so that it also stops a forgiving sweep."""


def silent(share: float, message: str) -> None:
    """The progress callback of a caller that does not watch."""


WAITING = -1.0
"""The share at a checkpoint where a thread only waits for another's result."""
_watcher: ContextVar[Callable[[float | None], None]] = ContextVar("watcher", default=lambda share: None)


def checkpoint(share: float | None = None) -> None:
    """Inner loops call this several times a second, with the share of their solve that is done, if known."""
    _watcher.get()(share)


@contextmanager
def watched(watcher: Callable[[float | None], None]) -> Iterator[None]:
    """Have this thread's checkpoints call `watcher`, which raises `Cancelled` to stop the work."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def portion(start: float, end: float) -> Iterator[None]:
    """The work inside is this stretch of the whole. The share that is passed on never falls."""
    outer, done = _watcher.get(), 0.0

    def watch(share: float | None) -> None:
        nonlocal done
        done = max(done, share or 0.0)
        outer(share if share == WAITING else start + (end - start) * done)

    with watched(watch):
        yield


def in_parts(count: int, do: Callable[[int], T]) -> list[T]:
    """Call `do` for each part, whose checkpoints then give the share of the whole."""
    results = []
    for part in range(count):
        with portion(part / count, (part + 1) / count):
            results.append(do(part))
    return results

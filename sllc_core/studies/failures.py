"""The failures that cost a study one point. Any other exception is a bug, and ends it with a traceback."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeVar

from numpy.linalg import LinAlgError

from sllc_core.errors import SLLCError

T = TypeVar("T")

EXPECTED = (SLLCError, LinAlgError, FloatingPointError, MemoryError)


@dataclass(frozen=True)
class Failure:
    reason: str
    """One line that says why a point has no result."""

    @classmethod
    def of(cls, error: Exception) -> Self:
        line = str(error).strip().partition("\n")[0]
        return cls(line if isinstance(error, SLLCError) else f"{type(error).__name__}: {line}")


def attempt(work: Callable[..., T], *arguments: object) -> T | Failure:
    try:
        return work(*arguments)
    except EXPECTED as error:
        return Failure.of(error)

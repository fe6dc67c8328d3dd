"""How long work reports its progress, and how it is stopped."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float, str], None]
"""Takes the share done, from 0 to 1, and what is being done. Raises `Cancelled` to stop the work."""


class Cancelled(BaseException):
    """Raised by a progress callback. Not an `Exception`, so that it also stops a forgiving sweep."""


def silent(share: float, message: str) -> None:
    """The progress callback of a caller that does not watch."""

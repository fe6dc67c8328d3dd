"""Build an estimator from whatever holds its parameters."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


def from_attributes(estimator: Callable[..., T], source: object, **given: Any) -> T:
    """Build an estimator, with each parameter that is not `given` from the attribute of `source` so named."""
    names = inspect.signature(estimator).parameters
    return estimator(**{name: getattr(source, name) for name in names if hasattr(source, name)} | given)

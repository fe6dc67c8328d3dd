"""What the visitor's present page lets their browser do by a route: upload, download, or ask about it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeAlias

from sllc_ui.session import visitors
from sllc_ui.session.slots import CALLBACKS, Slot

Action: TypeAlias = Callable[[Mapping[str, str], bytes], bytes | str | None]
"""Takes a request's query and body, and gives the response's body."""

OFFERED = Slot[dict[str, Action]]("actions", dict)


def offer(name: str, action: Action) -> str:
    """Offer an action for as long as the page does so at every run. Give its address."""
    OFFERED.get()[name] = action
    return f"action/{name}?visitor={visitors.current().key}"


@contextmanager
def renewed() -> Iterator[None]:
    """Drop the actions and callbacks that a whole run did not offer again, with the data that they hold."""
    tables: list[dict[str, Any]] = [OFFERED.get(), CALLBACKS.get()]
    earlier = [(table, name, function) for table in tables for name, function in table.items()]
    yield
    for table, name, function in earlier:
        if table.get(name) is function:
            table.pop(name, None)

"""A grid of Plotly charts, the stage's pictures and plain tables, which update in place and keep their zoom.

`st.plotly_chart` remounts at every change, so this is a small component of our own around `Plotly.react`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sllc_core.figures import style
from sllc_core.figures.figure import Figure
from sllc_core.figures.stage.pictures import Picture
from sllc_ui.components import scripts
from sllc_ui.session.slots import Slot, callback, widget_value

_LAST_CLICK_TIME = Slot("last_click_time", float)


@dataclass(frozen=True)
class Table:
    """A table of plain text."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    marked: int | None = None
    """The position of the chosen row, in a table whose rows can be clicked."""


def grid(
    key: str,
    items: Sequence[Figure | Picture | Table],
    *,
    columns: int = 2,
    height: int = 300,
    scope: str = "",
    on_click: Callable[[int, float, float], None] | None = None,
) -> None:
    """Draw the items in up to `columns` columns, fewer on a narrow screen. `height` is in pixels, for each.

    The pictures share a selection, which lasts, like any zoom, until `scope` changes. `on_click` gets the
    item's position, then x and y: a chart's nearest point, a picture's place, or 0 and a table's row.
    """
    data = {
        "key": key,
        "items": [_described(item) for item in items],
        "columns": columns,
        "height": height,
        "scope": scope,
        "reportClicks": on_click is not None,
        "ink": style.INK,
        "paper": style.PAPER,
    }

    def clicked() -> None:
        for time, click in (widget_value(key, {}).get("clicked") or {}).get("clicks", ()):
            if on_click and time > _LAST_CLICK_TIME.get():
                _LAST_CLICK_TIME.set(time)
                on_click(click["chart"], click["x"], click["y"])

    scripts.mount("components/charts/scripts/mount", key, data, on_clicked_change=callback(key, clicked))


def _described(item: Figure | Picture | Table) -> dict[str, Any]:
    text = {"title": item.title, "caption": item.caption}
    if isinstance(item, Table):
        return text | {"table": [item.columns, item.rows], "marked": item.marked}
    if isinstance(item, Picture):
        return text | {"picture": item.json, "hasRows": "scene" in item.spec}
    return text | {"figure": item.json}

"""A grid of Plotly charts, the stage's pictures and plain tables, which update in place and keep their zoom.

`st.plotly_chart` remounts at every change, so this is a small component of our own around `Plotly.react`.
"""

from collections.abc import Callable, Sequence

from sllc_core.figures.charts import Table, grid_data
from sllc_core.figures.figure import Figure
from sllc_core.figures.stage.pictures import Picture
from sllc_ui.components import scripts
from sllc_ui.session.slots import Slot, callback, widget_value

_LAST_CLICK_TIME = Slot("last_click_time", float)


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
    item's position, then x and y: a chart's nearest point, or 0 and a table's row.
    """
    data = grid_data(items, columns, scope) | {"key": key, "height": height, "reportClicks": bool(on_click)}

    def clicked() -> None:
        for time, click in (widget_value(key, {}).get("clicked") or {}).get("clicks", ()):
            if on_click and time > _LAST_CLICK_TIME.get():
                _LAST_CLICK_TIME.set(time)
                on_click(click["chart"], click["x"], click["y"])

    scripts.mount("scripts/charts", key, data, on_clicked_change=callback(key, clicked))

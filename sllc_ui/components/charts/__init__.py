"""Charts that update in place, keep their zoom, and share a selection with each other; and plain tables.

`st.plotly_chart` remounts at every change, so this is a small component of our own around `Plotly.react`.
"""

import importlib.util
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import streamlit as st
import streamlit.components.v2

from sllc_core.figures import style
from sllc_core.figures.figure import Figure
from sllc_ui.session.slots import Slot, component_value
from sllc_ui.streamlit_private import once_per_runtime, served

_HERE = Path(__file__).parent
_LAST_CLICK_TIME = Slot("last_click_time", float)
_LOADER = """
const loaded = import(new URL("%smount.js", document.baseURI));
export default (call) => {
  const mounted = loaded.then(({ mount }) => mount(call));
  return () => mounted.then((unmount) => unmount());
};
"""


@dataclass(frozen=True)
class Table:
    """Plain text throughout."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    marked: int | None = None
    """The position of the chosen row, in a table whose rows can be clicked."""


def grid(
    key: str,
    items: Sequence[Figure | Table],
    *,
    columns: int = 2,
    height: int = 300,
    scope: str = "",
    on_click: Callable[[int, float, float], None] | None = None,
) -> None:
    """Draw the items in up to `columns` columns, fewer on a narrow screen. `height` is in pixels, for each.

    Zoom and selection last until `scope` changes. With `on_click`, a click goes there instead of selecting:
    the item's position, then x and y in the units of its axes. A table's y is the row's position.
    """
    keys = [item.key for item in items if isinstance(item, Figure) and item.key]
    component, plotly_url = _registered()
    data = {
        "key": key,
        "items": [_described(item) for item in items],
        "legend": [asdict(entry) for entry in keys[0]] if keys else [],
        "columns": columns,
        "height": height,
        "scope": scope,
        "reportClicks": on_click is not None,
        "plotly": plotly_url,
        "ink": style.INK,
        "paper": style.PAPER,
    }

    def clicked() -> None:
        for time, click in (component_value(key, "clicked") or {}).get("clicks", ()):
            if on_click and time > _LAST_CLICK_TIME.get():
                _LAST_CLICK_TIME.set(time)
                on_click(click["chart"], click["x"], click["y"])

    # As bytes, or Streamlit would search every value for a data frame.
    component(key=key, data=json.dumps(data).encode(), on_clicked_change=clicked)


def _described(item: Figure | Table) -> dict[str, Any]:
    if isinstance(item, Table):
        table = [item.columns, item.rows]
        return {"title": item.title, "caption": item.caption, "table": table, "marked": item.marked}
    return {"title": item.title, "caption": item.caption, "figure": item.json, "sharesKey": bool(item.key)}


@once_per_runtime
def _registered() -> tuple[Callable[..., Any], str]:
    """Our component, and the address of plotly.js."""
    package = importlib.util.find_spec("plotly")
    assert package and package.origin
    plotly = served(Path(package.origin).parent / "package_data")
    script = _LOADER % served(_HERE / "scripts")
    css = (_HERE / "charts.css").read_text(encoding="utf-8")
    component = st.components.v2.component("sllc_charts", js=script, css=css, isolate_styles=False)
    return component, f"{plotly}plotly.min.js"

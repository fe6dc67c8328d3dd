"""A Plotly figure held as plain dictionaries, which cost far less to build than graph objects."""

import base64
import html
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

Spec: TypeAlias = dict[str, Any]
"""A trace, a layout or a part of one, as Plotly's schema has it. Values may be NumPy arrays."""


def literal(text: object, longest: int | None = None) -> str:
    """Users' text for a tick, legend, title or hover box, all of which Plotly reads as HTML."""
    shown = str(text)
    if longest and len(shown) > longest:
        shown = shown[: longest - 1] + "…"
    return html.escape(shown, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


@dataclass(frozen=True, eq=False)
class Figure:
    """A chart. `title` and `caption` are plain text; users' text in `data` and `layout` needs `literal`."""

    title: str
    data: list[Spec]
    layout: Spec
    caption: str = ""

    @cached_property
    def json(self) -> str:
        """The traces and layout for plotly.js, with float arrays packed in binary."""
        return packed_json({"data": self.data, "layout": self.layout})

    def to_plotly(self) -> Any:
        """Make a `plotly.graph_objects.Figure`, with the title and the caption above it."""
        import plotly.graph_objects as go

        title = {"text": literal(self.title), "subtitle": {"text": literal(self.caption)}}
        figure = go.Figure(self.data, self.layout)
        return figure.update_layout(title=title, margin_t=110, template="plotly_white")


def packed_json(value: Spec) -> str:
    return json.dumps(value, default=_packed, separators=(",", ":"))


def _packed(value: Any) -> Any:
    if not isinstance(value, np.ndarray) or value.dtype.kind != "f" or value.size < 16:
        return _listed(value)
    finite = value[np.isfinite(value)]
    peak, spread = (np.abs(finite).max(), np.ptp(finite)) if finite.size else (1.0, 1.0)
    single_is_enough = 1e-30 < peak < 1e30 and spread > 1e-3 * peak
    dtype = "f4" if single_is_enough else "f8"
    packed = {"dtype": dtype, "bdata": base64.b64encode(value.astype(f"<{dtype}").tobytes()).decode()}
    return packed | {"shape": ",".join(map(str, value.shape))} if value.ndim > 1 else packed


def _listed(value: Any) -> Any:
    array = np.asarray(value)
    return (np.ma.masked_invalid(array) if array.dtype.kind == "f" else array).tolist()

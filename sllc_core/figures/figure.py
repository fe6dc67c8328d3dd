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


@dataclass(frozen=True)
class KeyEntry:
    glyph: str
    colour: str
    label: str


@dataclass(frozen=True, eq=False)
class Figure:
    """`title`, `caption` and `key` are plain text. Users' text in `data` and `layout` needs `literal`."""

    title: str
    data: list[Spec]
    layout: Spec
    caption: str = ""
    key: tuple[KeyEntry, ...] = ()
    """What the markers mean. Neighbouring figures in the app share one key in place of their legends."""

    @cached_property
    def json(self) -> str:
        """The traces and layout for plotly.js, with float arrays packed in binary."""
        return packed_json({"data": self.data, "layout": self.layout})

    def to_plotly(self) -> Any:
        """A `plotly.graph_objects.Figure`, with its own title and legend."""
        import plotly.graph_objects as go

        figure = go.Figure(self.data, self.layout)
        figure.update_layout(title_text=literal(self.title), margin_t=60, template="plotly_white")
        return figure.update_layout(showlegend=True) if self.key else figure

    def _ipython_display_(self) -> None:
        self.to_plotly().show()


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

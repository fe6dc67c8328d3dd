"""A grid of Plotly charts, the stage's pictures and plain tables, as the modules in `scripts` draw it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sllc_core.figures import style
from sllc_core.figures.figure import Figure, Spec
from sllc_core.figures.stage.pictures import Picture

SCRIPTS = Path(__file__).parent / "scripts"


@dataclass(frozen=True)
class Table:
    """A table of plain text."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    marked: int | None = None
    """The position of the chosen row, in a table whose rows can be clicked."""


def grid_data(items: Sequence[Figure | Picture | Table], columns: int, scope: str) -> Spec:
    """Describe a grid, as a `GridData`. Zooms and the pictures' selection last until `scope` changes."""
    described = [_described(item) for item in items]
    return {"items": described, "columns": columns, "scope": scope, "ink": style.INK, "paper": style.PAPER}


def _described(item: Figure | Picture | Table) -> Spec:
    text = {"title": item.title, "caption": item.caption}
    if isinstance(item, Table):
        return text | {"table": [item.columns, item.rows], "marked": item.marked}
    if isinstance(item, Picture):
        return text | {"picture": item.json, "hasRows": "scene" in item.spec}
    return text | {"figure": item.json}

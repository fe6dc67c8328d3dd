"""How a run is looked at: whose A, which map axes, and whether the colour scale is locked."""

import math
from dataclasses import dataclass

import numpy as np
import streamlit as st

from sllc_core.experiments.run import Run
from sllc_core.figures.matrix import colour_limit
from sllc_ui import state, widgets
from sllc_ui.charts import Click


@dataclass(frozen=True)
class View:
    problem: int
    """Which of the run's two-class problems is shown."""
    anchors: tuple[int, int] | None
    """The source rows whose similarities are the maps' axes, or None for principal components."""
    colour_limit: float | None


def current(run: Run) -> View:
    """The view in the URL. What does not fit this run falls back to the default."""
    classes = run.dataset.classes
    problem = classes.index(state.view("class")) if len(classes) > 2 and state.view("class") in classes else 0
    return View(problem, _anchors(run) if state.view("anchors") else None, _colour_limit())


def class_picker(run: Run, view: View) -> None:
    if len(run.similarities) > 1:
        st.selectbox(
            "A for the class",
            run.dataset.classes,
            help="Each class has its own A, learned against all the others.",
            **widgets.bound(
                "class", run.dataset.classes[view.problem], lambda name: state.set_view("class", name)
            ),
        )


def toggles(run: Run, view: View) -> None:
    matrix = run.similarities[view.problem].matrix_
    st.toggle(
        "Lock A's colour scale",
        help="Keep the present scale, so that you see A shrink as β grows.",
        **widgets.bound(
            "lock",
            view.colour_limit is not None,
            lambda on: state.set_view("colour_limit", f"{colour_limit(matrix):.4g}" if on else None),
        ),
    )
    default = _default_anchors(run)
    st.toggle(
        "Map by two points",
        help="Make the maps' axes the similarities to two rows of your choice.",
        **widgets.bound(
            "by_points", view.anchors is not None, lambda on: _set_anchors(default if on else None)
        ),
    )


def anchor_pickers(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if view.anchors:
            first, second = view.anchors
            st.caption("The maps' axes are the similarities to these two rows. Type a row, or click a point.")
            for label, row, change in (
                ("Row for the horizontal axis", first, lambda row: _set_anchors((row, second))),
                ("Row for the vertical axis", second, lambda row: _set_anchors((first, row))),
            ):
                binding = widgets.bound(label, row, change)
                st.number_input(label, min_value=1, label_visibility="collapsed", width=150, **binding)


def pick_anchor(view: View, click: Click) -> None:
    """The clicked point replaces the older of the two."""
    if view.anchors and click.row:
        _set_anchors((view.anchors[1], click.row))


def _set_anchors(rows: tuple[int, int] | None) -> None:
    state.set_view("anchors", f"{rows[0]},{rows[1]}" if rows else None)


def _anchors(run: Run) -> tuple[int, int]:
    """A number that is no row in use moves to the nearest that is."""
    try:
        first, second = (min(abs(int(part)), 2**40) for part in state.view("anchors").split(","))
    except ValueError:
        return _default_anchors(run)
    rows = run.dataset.source_rows
    return int(rows[np.abs(rows - first).argmin()]), int(rows[np.abs(rows - second).argmin()])


def _default_anchors(run: Run) -> tuple[int, int]:
    """The first training row of each of the first two classes."""
    first, second = (run.data.split.train[np.argmax(run.data.train_labels == label)] for label in (0, 1))
    return int(run.dataset.source_rows[first]), int(run.dataset.source_rows[second])


def _colour_limit() -> float | None:
    try:
        limit = float(state.view("colour_limit"))
    except ValueError:
        return None
    return limit if 0 < limit < math.inf else None

"""Draw your own data: the canvas, its tools, and the model that follows it."""

import streamlit as st

from sllc_core.datasets.sketch import CLASSES, MOST_POINTS, SIDE, Point, Sketch
from sllc_core.errors import SLLCError
from sllc_core.figures.stage.pictures import bare_canvas, fitted_canvas
from sllc_core.messages import counted
from sllc_core.run.explanation import fit_warnings
from sllc_core.run.faults import fault_of
from sllc_core.run.fit import Run
from sllc_core.run.settings import Settings
from sllc_ui.components import charts, downloads, loading, shell, widgets
from sllc_ui.pages.data import summary
from sllc_ui.session.own_data import drawing
from sllc_ui.session.slots import Slot, widget_value

_REMOVE = len(CLASSES)
_MARKS = [f"{shape} {name}" for shape, name in zip("●▲", CLASSES, strict=True)]
_TOOLS = [*(f"Add {mark}" for mark in _MARKS), "Remove"]
_TOOL = Slot("drawing_tool", int)
_REACH = 0.04 * SIDE
"""How near a click must be to remove a point."""


def panel(settings: Settings) -> None:
    sketch = drawing.sketch()
    _tools(sketch)
    picture, beside = st.columns([3, 2], gap="medium")
    with beside, st.container():
        run = _fitted(settings)
    with picture:
        canvas = fitted_canvas(run) if run else bare_canvas(sketch)
        charts.grid("canvas", [canvas], columns=1, height=600, scope="canvas", on_click=_click)
    with beside:
        _link_status(sketch)
        _typed_point(sketch)


def _tools(sketch: Sketch) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            "A click on the canvas will",
            range(len(_TOOLS)),
            format_func=_TOOLS.__getitem__,
            default=_TOOL.get(),
            required=True,
            help="Add a point of one class where you click, or remove the point that you click on.",
            **widgets.bound("tool", _TOOL.get(), _TOOL.set),
        )
        history = st.container(horizontal=True, gap="xsmall", width="content")
        history.button(
            "Undo",
            key="undo",
            on_click=drawing.undo,
            disabled=not drawing.can_undo(),
            help="Take back the last change.",
        )
        history.button(
            "Clear",
            key="clear",
            on_click=drawing.change,
            args=(Sketch(),),
            disabled=not sketch.points,
            help="Remove every point; Undo brings them back.",
        )


def _click(chart: int, x: float, y: float) -> None:
    if _TOOL.get() == _REMOVE:
        _remove(x, y, _REACH)
    else:
        _add(x, y, _TOOL.get())


def _add(x: float, y: float, label: int) -> None:
    drawing.change(drawing.sketch().adding(Point.at(x, y, label)))


def _remove(x: float, y: float, reach: float) -> None:
    drawing.change(drawing.sketch().without_nearest(x, y, reach))


def _fitted(settings: Settings) -> Run | None:
    try:
        run = loading.run(settings)
    except SLLCError as error:
        shell.refuse(error)
        return None
    with st.container(horizontal=True):
        for outcome in run.outcomes:
            tested = len(outcome.predictions)
            shell.metric(
                f"{outcome.name} gets right",
                f"{tested - outcome.n_errors} of {tested}",
                counted(len(outcome.landmarks), "landmark"),
                "Of the held-out points, which the model never sees; the test share sets their number.",
            )
    st.caption("These are the held-out points, drawn hollow with a dot.")
    faults = [fault.text] if (fault := fault_of(run)) else []
    shell.warnings([*faults, *fit_warnings(run)], key="fit-warnings")
    summary.explore_button()
    return run


def _link_status(sketch: Sketch) -> None:
    counts = " and ".join(f"{count} {name}" for count, name in zip(sketch.counts, CLASSES, strict=True))
    with st.container(key="drawing_status"):
        st.caption(f"Points: {counts}. {drawing.link_status()}")
        if len(sketch.points) == MOST_POINTS:
            st.warning(f"The canvas is full, at {MOST_POINTS:,} points. Remove some to add others.")


def _typed_point(sketch: Sketch) -> None:
    """Offer to add or remove a point by its coordinates, for the keyboard."""
    with st.container(border=True):
        st.markdown("**Or type a point**")
        with st.container(horizontal=True):
            for axis in ("x1", "x2"):
                hint = f"The point's {axis}, from 0 to {SIDE:g}."
                st.number_input(axis, 0.0, SIDE, SIDE / 2, 0.5, key=f"typed_{axis}", help=hint, width=140)
        with st.container(horizontal=True, gap="xsmall"):
            for label, mark in enumerate(_MARKS):
                st.button(f"Add {mark}", key=f"add_{CLASSES[label]}", on_click=_add_typed, args=(label,))
            st.button(
                "Remove the nearest",
                key="remove_nearest",
                on_click=lambda: _remove(*_typed(), 2 * SIDE),
                disabled=not sketch.points,
            )
    help = "A CSV file, which can be uploaded again."
    downloads.button(
        "Download the points", "drawing", ".csv", sketch.as_csv, help, disabled=not sketch.points
    )


def _typed() -> tuple[float, float]:
    return widget_value("typed_x1"), widget_value("typed_x2")


def _add_typed(label: int) -> None:
    _add(*_typed(), label)

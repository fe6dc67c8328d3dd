"""The charts and tables of Explore."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

import streamlit as st

from sllc_core.errors import SLLCError
from sllc_core.experiments.landmarks import Cell, describe_landmarks
from sllc_core.experiments.outcome import Outcome
from sllc_core.experiments.reference_check import solve_both_ways
from sllc_core.experiments.run import Run
from sllc_core.figures.accuracy import accuracy_chart, confusion_matrix
from sllc_core.figures.maps import similarity_map
from sllc_core.figures.matrix import matrix_heatmap
from sllc_core.figures.surface import decision_surface
from sllc_ui import charts, state
from sllc_ui.explore import view as views
from sllc_ui.text import plain

T = TypeVar("T")
_MOST_LANDMARKS = 200
_MOST_COLUMNS = 64


def pictures(run: Run, view: views.View) -> None:
    """The decision surfaces and A, then the two similarity maps."""
    surfaces = _each_method(
        run, ("surface", view.problem), lambda each: decision_surface(run, each, view.problem)
    )
    maps = _each_method(
        run,
        ("map", view.problem, view.anchors),
        lambda each: similarity_map(run, each, view.problem, view.anchors),
    )
    heatmap = matrix_heatmap(run, view.problem, view.colour_limit)
    show = partial(
        charts.grid, scope=_scope(run), on_click=partial(views.pick_anchor, view) if view.anchors else None
    )
    if state.presenting():
        show("surfaces", [surfaces[0], heatmap], height=265)
        show("maps", maps, height=215, show_key=False)
        return
    show("surfaces", [*surfaces, heatmap], columns=3, height=290)
    views.anchor_pickers(view)
    show("maps", maps, height=250, show_key=False)


def details(run: Run) -> None:
    """The landmarks, then accuracy with its confusion matrices."""
    tables = _each_method(run, "landmarks", lambda each: _landmark_table(run, each))
    charts.grid("landmarks", tables, height=230, scope=_scope(run))
    matrices = _each_method(run, "confusion", lambda each: confusion_matrix(run, each))
    charts.grid("accuracy", [accuracy_chart(run), *matrices], columns=3, height=260, scope=_scope(run))


def reference_check(run: Run, view: views.View) -> None:
    gap = run.similarities[view.problem].duality_gap_
    with st.container(horizontal=True, vertical_alignment="center"):
        wanted = st.button(
            "Check with cvxpy", help="Solve again for all the entries of A, with a general solver."
        )
        st.caption(f"A is certified by a relative duality gap of {gap:.1e}.")
    if not wanted:
        return
    try:
        with st.spinner("Solving for the full matrix", show_time=True):
            ours, reference = solve_both_ways(run, view.problem).values()
    except SLLCError as error:
        st.info(plain(error))
        return
    difference = abs(ours.objective - reference.objective) / max(abs(reference.objective), 1e-300)
    st.markdown(
        "| solver | objective | time |\n|---|--:|--:|\n"
        f"| the reduction | {ours.objective:.10g} | {1000 * ours.seconds:,.1f} ms |\n"
        f"| cvxpy, full matrix | {reference.objective:.10g} | {1000 * reference.seconds:,.1f} ms |\n\n"
        f"The objectives differ by {difference:.1e}, relative."
    )


def _scope(run: Run) -> str:
    return str(hash(run.stages.key))


def _each_method(run: Run, key: Hashable, make: Callable[[Outcome], T]) -> list[T]:
    """Cosine's part is kept, since β and γ do not change it."""
    settings = run.settings.values(("l1_penalty", "balanced", "reasonable_fraction"))
    return [make(run.sllc), run.stages.get(("cosine panel", key, settings), lambda: make(run.cosine))]


def _landmark_table(run: Run, outcome: Outcome) -> charts.Table:
    landmarks = describe_landmarks(run, outcome, _MOST_LANDMARKS)
    features = list(dict.fromkeys(name for landmark in landmarks for name in landmark.values))
    shown, many = features[:_MOST_COLUMNS], len(outcome.classifiers) > 1
    rows = [
        [
            str(landmark.source_row),
            landmark.label,
            *([landmark.speaks_for] if many else []),
            f"{landmark.alpha:.4g}",
            *(_written(landmark.values.get(name, 0.0)) for name in shown),
        ]
        for landmark in landmarks
    ]
    caption = (
        "Click a row or a point, or lasso some, to see them in every view." if landmarks else "None is left."
    )
    if len(landmarks) == _MOST_LANDMARKS or len(features) > len(shown):
        caption += (
            f" At most {_MOST_LANDMARKS} rows and {_MOST_COLUMNS} features are shown; the download has all."
        )
    return charts.Table(
        f"{outcome.name}: landmarks",
        ["row", "class", *(["scores"] if many else []), "α", *shown],
        rows,
        [f"train:{landmark.source_row}" for landmark in landmarks],
        caption,
    )


def _written(cell: Cell) -> str:
    if cell is None:
        return "missing"
    return cell if isinstance(cell, str) else f"{cell:.6g}"

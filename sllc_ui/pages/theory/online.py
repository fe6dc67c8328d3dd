"""The online learner: play, pause and step through the stream."""

import time
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from sllc_core.figures.theory.stream import boundaries, matrices, progress
from sllc_core.studies.theory.problem import Problem
from sllc_core.studies.theory.stream import stream
from sllc_ui.components import loading, widgets
from sllc_ui.pages.theory.exhibit import BY_SIGN, Exhibit
from sllc_ui.session import state
from sllc_ui.session.slots import Slot

_FRAME_SECONDS = 0.35

IDEA = (
    "The slides leave an online algorithm as future work. The *batch* solution sees all rows at once; here "
    "the training rows arrive in shuffled order, again and again. The learner updates A's two factors, "
    "v and μ, and forgets the rows, so its memory does not grow."
)
FORMULAS = (
    r"A_t = \gamma\, \bar v_t\, \mu_t^\top / \lVert \mu_t \rVert^2",
    r"\bar v_t = \text{a running average of } v_1, \dots, v_t",
)


@dataclass
class _Player:
    """Kept in the session, not the URL, where every frame would add to the browser's history."""

    frame: int = 0
    playing: bool = False
    shown_at: float | None = None
    """Set only by a run of the page that drew a frame with more to come."""


_PLAYER = Slot("stream_player", _Player)


def section(problem: Problem) -> Exhibit:
    paper = replace(problem.settings, regularizer="frobenius", balanced=False)
    caveat = ""
    if paper != problem.settings:
        problem = Problem(loading.run(paper), problem.index)
        caveat = (
            "The online learner has only the Frobenius regulariser and no class weights, so **both sides "
            "use that**."
        )
    if problem.tau < 1:
        caveat += (
            " The stream draws its own reasonable points, so its μ and A will not quite meet the batch's."
        )
    arrivals = stream(problem)
    frame = arrivals.frames[_controls([each.seen for each in arrivals.frames])]
    finding = (
        f"After **{frame.seen:,} rows** ({frame.seen / len(problem.train):.2f} passes), test accuracy is "
        f"**{frame.accuracy:.1%}** against the batch solution's {arrivals.batch_accuracy:.1%}, and A is "
        f"**{frame.distance:.0%}** away from the batch A. {caveat}"
    )
    items = [boundaries(problem, arrivals, frame), *matrices(problem, frame), *progress(arrivals, frame)]
    note = (
        f"{BY_SIGN} The embedding was fitted beforehand. The smaller βγ² "
        f"is, the more rows A needs to settle. {problem.sampling_note(problem.train)}"
    )
    return Exhibit(items, [finding], note, columns=3)


def pause() -> None:
    _PLAYER.get().playing = False


def next_frame() -> None:
    """Call last on the page."""
    player = _PLAYER.get()
    shown_at, player.shown_at = player.shown_at, None
    if player.playing and shown_at is not None:
        time.sleep(max(0.05, shown_at + _FRAME_SECONDS - time.monotonic()))
        player.frame += 1
        st.rerun()


def _go_to(frame: int, *, playing: bool = False) -> None:
    player = _PLAYER.get()
    player.frame, player.playing = frame, playing


def _controls(seen: list[int]) -> int:
    """Returns the frame to show."""
    player, last = _PLAYER.get(), len(seen) - 1
    frame = min(player.frame, last)
    _go_to(frame, playing=player.playing and frame < last)
    player.shown_at = time.monotonic() if player.playing else None
    with st.container(horizontal=True, vertical_alignment="center"):
        _play_button(player.playing, resume_at=frame % last)
        st.button(
            "Step",
            key="stream-step",
            on_click=lambda: _go_to(player.frame + 1),
            disabled=frame == last,
            help="Let the next rows arrive.",
        )
        st.button(
            "Restart", key="stream-restart", on_click=_go_to, args=(0,), help="Go back to the first rows."
        )
        # While playing, the browser's value lags behind and must not count as a move.
        move = (lambda rows: None) if player.playing else (lambda rows: _go_to(seen.index(rows)))
        st.select_slider(
            "Rows seen",
            seen,
            format_func="{:,} rows".format,
            label_visibility="collapsed",
            disabled=player.playing,
            **widgets.bound("stream-rows", seen[frame], move),
        )
    return frame


def _play_button(playing: bool, resume_at: int) -> None:
    """Two buttons in one place, so that a late click on Pause cannot start the stream again."""
    width = 130 if state.presenting() else 90
    if playing:
        st.button("Pause", key="stream-pause", on_click=pause, type="primary", width=width)
    else:
        start = partial(_go_to, resume_at, playing=True)
        st.button("Play", key="stream-play", on_click=start, type="primary", width=width)

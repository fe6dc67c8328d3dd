"""The online learner: play, pause and step through the stream."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from sllc_core.figures.stage.subset import is_plane
from sllc_core.figures.theory.stream import boundaries, matrices, progress
from sllc_core.studies.theory.problem import Problem
from sllc_core.studies.theory.stream import Frame, Stream, stream
from sllc_ui.components import loading, scripts, widgets
from sllc_ui.pages.lessons.lesson import MOONS, Exhibit, Lesson, pinned
from sllc_ui.session import state
from sllc_ui.session.slots import Slot

_FRAME_MILLISECONDS = 350


@dataclass
class _Player:
    """Where the stream stands. In the URL, every frame would add to the browser's history."""

    frame: int = 0
    playing: bool = False
    """While it is, each run of the page shows the next frame, and asks the browser for another run."""


_PLAYER = Slot("stream_player", _Player)


def _streamed(problem: Problem) -> tuple[Problem, Stream, Frame]:
    paper = replace(problem.settings, regularizer="frobenius", balanced=False)
    problem = problem if paper == problem.settings else Problem(loading.run(paper), problem.index)
    frames = (arrivals := stream(problem)).frames
    return problem, arrivals, frames[min(_PLAYER.get().frame, len(frames) - 1)]


def _exhibit(asked: Problem) -> Exhibit:
    player = _PLAYER.get()
    player.frame += player.playing
    problem, arrivals, frame = _streamed(asked)
    _controls([each.seen for each in arrivals.frames])
    accuracy, distance = progress(arrivals, frame)
    picture = boundaries(problem, arrivals, frame) if is_plane(problem.run) else accuracy
    if player.playing:
        scripts.mount("scripts/timer", "timer", {"milliseconds": _FRAME_MILLISECONDS, "frame": player.frame})
    notes = [
        "Online, there is only the Frobenius regulariser, unweighted; both use it."
        * (problem.settings != asked.settings),
        "The stream draws its own reasonable points, so the two will not quite meet." * (problem.tau < 1),
        problem.sampling_note(problem.train),
    ]
    return Exhibit(
        f"After **{frame.seen:,} rows** ({frame.seen / len(problem.train):.2f} passes), test accuracy is "
        f"**{frame.accuracy:.1%}** against the batch's {arrivals.batch_accuracy:.1%}, and A is "
        f"**{frame.distance:.0%}** away.",
        [picture, distance],
        " ".join(notes),
    )


def _evidence(asked: Problem) -> Exhibit:
    pause()
    problem, arrivals, frame = _streamed(asked)
    return Exhibit("", [*matrices(problem, frame), progress(arrivals, frame)[0]])


ONLINE = Lesson(
    name="online",
    question="Can SLLC learn from one row at a time?",
    terms={
        "Batch": "learned from all rows at once",
        "Online": "updated as each row arrives, then forgetting it",
    },
    task="Press Play. Which settles first: the answers, or A?",
    settings=pinned(**MOONS, beta=0.01),
    exhibit=_exhibit,
    answer="Yes, and its answers are good long before A has settled.",
    why="The authors left this as future work. Only A's two factors are kept, so memory does not grow. The "
    "smaller βγ² is, the more rows A needs. The embedding was fitted beforehand.",
    formulas=(
        r"A_t = \gamma\, \bar v_t\, \mu_t^\top / \lVert \mu_t \rVert^2",
        r"\bar v_t = \text{a running average of } v_1, \dots, v_t",
    ),
    evidence=_evidence,
)


def pause() -> None:
    _PLAYER.get().playing = False


def _go_to(frame: int, *, playing: bool = False) -> None:
    player = _PLAYER.get()
    player.frame, player.playing = frame, playing


def _controls(seen: list[int]) -> None:
    player, last = _PLAYER.get(), len(seen) - 1
    frame = min(player.frame, last)
    _go_to(frame, playing=player.playing and frame < last)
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
            seen[frame],
            format_func="{:,} rows".format,
            label_visibility="collapsed",
            disabled=player.playing,
            **widgets.bound("stream-rows", seen[frame], move),
        )


def _play_button(playing: bool, resume_at: int) -> None:
    """Draw Play or Pause. They are two buttons, so that a late click on Pause cannot restart the stream."""
    width = 130 if state.presenting() else 90
    if playing:
        st.button("Pause", key="stream-pause", on_click=pause, type="primary", width=width)
    else:
        start = partial(_go_to, resume_at, playing=True)
        st.button("Play", key="stream-play", on_click=start, type="primary", width=width)

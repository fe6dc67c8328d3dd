"""Play: sweep β down its range, one rerun a stop."""

import streamlit as st

from sllc_ui import scales, state

_FRAME_SECONDS = 0.3
_PAGE = "Explore"


def is_running(page: str = _PAGE) -> bool:
    """Leaving the page ends the sweep."""
    if page != _PAGE:
        stop()
    return st.session_state.get("playing", False)


def stop() -> None:
    st.session_state["playing"] = False


def button() -> None:
    """Play and Stop share a key, so that the button keeps the keyboard's focus."""
    running = is_running()
    st.button(
        "Stop" if running else "Play β",
        icon=":material/stop:" if running else ":material/play_arrow:",
        key="play",
        on_click=stop if running else _start,
        help="Sweep β from the nearest-mean classifier down to a hard margin.",
        width="stretch",
    )


def next_frame() -> None:
    """Call last on the page. The browser's timer asks for each frame, so a slow browser is never flooded."""
    if not is_running():
        return
    is_drawing = True

    @st.fragment(run_every=_FRAME_SECONDS)
    def advance() -> None:
        if is_drawing:
            return
        lower = [beta for beta in scales.BETAS if beta < state.settings().beta]
        if lower and is_running():
            state.update(beta=lower[-1])
        else:
            stop()
        st.rerun()

    advance()
    is_drawing = False


def _start() -> None:
    st.session_state["playing"] = True
    state.update(beta=scales.BETAS[-1])

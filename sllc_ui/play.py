"""Play: sweep β down its range, one rerun a stop."""

import time

import streamlit as st

from sllc_ui import scales, state

_FRAME_SECONDS = 0.3
_PAGE = "Explore"


def is_running(page: str = _PAGE) -> bool:
    """Leaving the page ends the sweep."""
    if page != _PAGE:
        stop()
    return "play_frame" in st.session_state


def stop() -> None:
    if st.session_state.pop("play_frame", None):
        st.session_state["play_ended"] = True


def settle_slider() -> None:
    """Call before the β slider is drawn.

    A slow browser reports an earlier β than the sweep has reached, and then draws the frames still on their
    way. So once the sweep ends, the slider is sent its value even if it seems to have it.
    """
    if st.session_state.pop("play_ended", False):
        st.session_state["beta"] = state.settings().beta


def button() -> None:
    """Play and Stop share a key, so that the button keeps the keyboard's focus."""
    running = is_running()
    st.button(
        "Stop" if running else "Play β",
        icon=":material/stop:" if running else ":material/play_arrow:",
        key="play",
        on_click=stop if running else lambda: _show(scales.BETAS[-1]),
        help="Sweep β from the nearest-mean classifier down to a hard margin.",
        width="stretch",
    )


def next_frame() -> None:
    """Call last on the page. A hand on the β slider takes over from the sweep."""
    if not is_running():
        return
    beta, shown_at = st.session_state["play_frame"]
    lower = [stop for stop in scales.BETAS if stop < beta]
    if lower and beta == state.settings().beta:
        time.sleep(max(0.05, shown_at + _FRAME_SECONDS - time.monotonic()))
        _show(lower[-1])
    else:
        stop()
    st.rerun()


def _show(beta: float) -> None:
    st.session_state["play_frame"] = (beta, time.monotonic())
    state.update(beta=beta)

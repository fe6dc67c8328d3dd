"""Start, find and show the jobs of the present visitor."""

import time
from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from sllc_core.messages import counted
from sllc_ui.components.text import plain
from sllc_ui.session.jobs.job import Job

_GRACE_SECONDS = 10
"""How long a visitor may be disconnected before their jobs end."""


def start(name: str, about: Hashable, work: Callable[..., Any], *arguments: Any, **options: Any) -> Job:
    """Start a job in place of the visitor's last one of this name. See `Job.start` for `work`."""
    if earlier := find(name):
        earlier.cancel()
    job = st.session_state[f"job:{name}"] = Job(about, _visitor_presence())
    job.start(work, *arguments, **options)
    return job


def find(name: str) -> Job | None:
    return st.session_state.get(f"job:{name}")


def watch(name: str, show: Callable[[Job], None] = lambda job: None) -> None:
    """Show a job's progress with a cancel button, and its results so far. Reruns the page when it ends."""
    job = find(name)
    if job is None:
        return
    was_active = job.active

    @st.fragment(run_every=0.7 if was_active else None)
    def panel() -> None:
        if was_active and not job.active:
            st.rerun()
        with st.container():
            _status(name, job)
        if job.results:
            show(job)

    panel()


def _status(name: str, job: Job) -> None:
    if job.active:
        waiting = f"Waiting for {counted(job.ahead(), 'other job')} to finish"
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(min(max(job.share, 0.0), 1.0), plain(waiting if job.ahead() else job.message))
            st.button("Cancel", key=f"cancel:{name}", on_click=job.cancel)
    elif job.status == "failed":
        st.error(plain(job.error))
    elif job.status == "cancelled":
        st.info("Cancelled. These are the results so far." if job.results else "Cancelled.")


def _visitor_presence() -> Callable[[], bool]:
    context, runtime = get_script_run_ctx(), Runtime.instance()
    session_id, last_seen = context.session_id if context else "", time.monotonic()

    def is_present() -> bool:
        nonlocal last_seen
        if runtime.is_active_session(session_id):
            last_seen = time.monotonic()
        return time.monotonic() - last_seen < _GRACE_SECONDS

    return is_present

"""A background job as the visitor sees it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from sllc_ui.components import connection
from sllc_ui.components.text import plain
from sllc_ui.session.jobs import Job, Request, Result
from sllc_ui.session.waiting_line import waiting_for


def watch(key: str, job: Job[Request, Result], show: Callable[[Result], None] | None = None) -> None:
    """Show a job's progress with a cancel button, and its result so far. Reruns the page when it ends."""
    was_active = job.active

    @connection.fragment(run_every=0.7 if was_active else None)
    def panel() -> None:
        if was_active and not job.active:
            connection.rerun_page()
        with st.container():
            _status(key, job)
        if show and job.result is not None:
            show(job.result)

    panel()


def _status(key: str, job: Job[Any, Any]) -> None:
    if job.active:
        (share, message), ahead = job.progress, job.ahead()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(min(max(share, 0.0), 1.0), plain(waiting_for(ahead, "job") if ahead else message))
            st.button("Cancel", key=f"cancel:{key}", on_click=job.cancel)
    elif job.status == "failed":
        st.error(plain(job.error))
    elif job.status == "cancelled":
        st.info("Cancelled." if job.result is None else "Cancelled. These are the results so far.")

"""A study as the visitor sees it."""

import json

import streamlit as st

from sllc_ui.components import scripts
from sllc_ui.components.text import plain
from sllc_ui.session import actions
from sllc_ui.session.jobs import Result
from sllc_ui.session.slots import callback
from sllc_ui.session.studies import Request, Study


def watch(key: str, study: Study[Request, Result], *, is_outdated: bool = False) -> Result | None:
    """Show a study's progress and Cancel, and give its result so far. News of it reruns the page.

    Why it stopped is not said of one that is for earlier settings.
    """
    job = study.job
    status, found = job.status, job.result

    def poll(*request: object) -> str:
        return json.dumps([*job.progress, job.status != status or job.result is not found])

    with st.container():
        if status == "running":
            with st.container(horizontal=True, vertical_alignment="bottom"):
                address = actions.offer(f"progress-{key}", poll)
                scripts.mount("scripts/progress", f"progress-{key}", {"address": address})
                st.button("Cancel", key=f"cancel:{key}", on_click=callback(f"cancel:{key}", study.cancel))
        elif status == "failed" and not is_outdated:
            st.error(plain(job.error))
        elif status == "cancelled" and not is_outdated:
            st.info("Cancelled." if found is None else "Cancelled. These are the results so far.")
    return found

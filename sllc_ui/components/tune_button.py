"""The "Tune for me" button, with its search's progress and outcome."""

import streamlit as st

from sllc_core.datasets.dataset import Dataset
from sllc_core.run.settings import Settings
from sllc_ui.components import job_progress
from sllc_ui.components.text import plain
from sllc_ui.session import tuning

_HELP = "Choose β, σ, the components, the scaling and the unit ball by cross-validation on the training rows."


def tune_button(dataset: Dataset, settings: Settings) -> None:
    job = tuning.current(dataset, settings)
    with st.container(gap="xsmall"):
        st.button(
            "Tune for me",
            help=_HELP,
            on_click=tuning.start,
            args=(dataset,),
            disabled=bool(job and job.active),
            width="stretch",
        )
        if job and job.request.is_pending:
            job_progress.watch(tuning.SEARCHES.name, job)
        elif job and job.result and job.result.settings == settings:
            st.caption(plain(job.result.describe()))
    if job and job.status == "done" and job.request.is_pending:  # it ended during this very run
        st.rerun()

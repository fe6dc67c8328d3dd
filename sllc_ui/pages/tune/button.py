"""The "Tune for me" button: search in the background, then set the controls."""

from collections.abc import Hashable

import streamlit as st

from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import SLLCError
from sllc_core.run.settings import Settings
from sllc_core.studies.tuning import tune
from sllc_ui.components.text import plain
from sllc_ui.session import cache, state
from sllc_ui.session.jobs import session as jobs

_JOB = "tune"
_PENDING = "tune_pending"
_HELP = "Choose β, σ, the components, the scaling and the unit ball by cross-validation on the training rows."


def tune_button(dataset: Dataset, settings: Settings) -> None:
    """A search outlives any change of the model's controls, but not one of the data or its split."""
    rows, job = _rows(dataset, settings), jobs.find(_JOB)
    if job and job.about != rows:
        job.cancel()
        job = None

    def start() -> None:
        jobs.start(_JOB, rows, tune, dataset, state.settings())
        st.session_state[_PENDING] = settings.dataset

    with st.container(gap="xsmall"):
        st.button(
            "Tune for me", help=_HELP, on_click=start, disabled=bool(job and job.active), width="stretch"
        )
        if job and (job.status != "done" or _PENDING in st.session_state):
            jobs.watch(_JOB)
        elif job and job.results[0].settings == settings:
            st.caption(plain(job.results[0].describe()))
    if job and job.status == "done" and _PENDING in st.session_state:  # it ended during this very run
        st.rerun()


def apply_finished_search() -> None:
    """Set the controls from a search that has ended, whichever page the visitor is on by now."""
    job, settings = jobs.find(_JOB), state.settings()
    if not job or job.status != "done" or st.session_state.pop(_PENDING, None) != settings.dataset:
        return
    try:
        still_applies = job.about == _rows(cache.dataset(settings), settings)
    except SLLCError:
        return
    if still_applies:
        state.set_settings(job.results[0].settings)
        st.toast("Tuning has finished, and has set the controls.")


def _rows(dataset: Dataset, settings: Settings) -> Hashable:
    return dataset.fingerprint, settings.test_share, settings.seed

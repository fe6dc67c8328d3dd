"""The visitor's reading, dataset and run, with a sign of progress while they are made."""

from collections.abc import Callable, Hashable
from concurrent.futures import wait
from functools import partial
from typing import cast

import streamlit as st

from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import SLLCError
from sllc_core.progress import Progress
from sllc_core.run.fit import Run
from sllc_core.run.settings import UPLOAD, Settings
from sllc_ui.components.text import plain
from sllc_ui.session import data_in_use, jobs, state
from sllc_ui.session.jobs import Job, Result
from sllc_ui.session.own_data import training_file

_QUIET_SECONDS = 0.4
"""A bar that came sooner would flicker."""


def read_upload() -> None:
    """Read a new file before the page and the link take the settings, since a reading can change them."""
    with st.container():
        if state.settings().dataset == UPLOAD and training_file.is_unread():
            with st.spinner("Reading the file", show_time=True):
                training_file.reading()


def dataset(settings: Settings) -> Dataset:
    source = data_in_use.source(settings)
    return _awaited(("dataset", source, settings), partial(source.dataset, settings))


def run(settings: Settings, *, with_cosine: bool = True) -> Run:
    if settings.threshold and (count := len(dataset(settings).classes)) > 2:
        # A refusal would leave no control to undo it.
        st.warning(f"A threshold needs two classes, and this data has {count}. Using 0 instead.")
        state.update(threshold=0.0)
        settings = settings.reset(["threshold"])
    source = data_in_use.source(settings)

    def fit(progress: Progress) -> Run:
        fitted = source.run(settings, progress)
        if with_cosine:
            fitted.fit_cosine(progress)
        return fitted

    return _awaited(("run", source, settings, with_cosine), fit)


def _awaited(key: Hashable, work: Callable[[Progress], Result]) -> Result:
    """Wait for a job. Drawing its bar is where Streamlit ends a run whose visitor has moved on."""
    place, job = st.empty(), Job[Result](status="cancelled")
    while job.status == "cancelled":  # another visitor's, which was stopping just as we joined it
        job = jobs.submit(key, work, Job[Result]())
        with job.awaited():
            while wait([job.ended], _QUIET_SECONDS).not_done:
                share, message = job.progress
                place.progress(share, plain(message))
    place.empty()
    if job.status == "failed":
        raise SLLCError(job.error)
    return cast(Result, job.result)

"""The visitor's reading, dataset and run, with a sign of progress while they are made."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from sllc_core.datasets.dataset import Dataset
from sllc_core.progress import Progress
from sllc_core.run.fit import Run
from sllc_core.run.settings import UPLOAD, Settings
from sllc_ui.components.text import plain
from sllc_ui.session import cache, state
from sllc_ui.session.own_data import training_file

_LARGE = 200_000
"""From this many cells on, a fit may take long enough to need a spinner."""


def read_upload() -> None:
    """Before the page takes the settings, since a new reading can change them."""
    with st.container():
        if state.settings().dataset == UPLOAD and training_file.is_unread():
            with st.spinner("Reading the file", show_time=True):
                training_file.reading()
            state.write_url()


def dataset(settings: Settings) -> Dataset:
    with _progress_bar() as progress:
        return cache.dataset(settings, progress)


def run(settings: Settings) -> Run:
    data = dataset(settings)
    with st.container():
        if data.features.size < _LARGE:
            return cache.run(data, settings)
        with st.spinner(f"Fitting {len(data):,} rows", show_time=True):
            return cache.run(data, settings)


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """Shows nothing unless the work reports."""
    place, used = st.empty(), []

    def report(share: float, message: str) -> None:
        used.append(place.progress(min(max(share, 0.0), 1.0), plain(message)))

    try:
        yield report
    finally:
        if used:
            place.empty()

"""Datasets and runs for the pages. Built-in data is cached for all, a visitor's own for them alone."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from sllc_core.datasets.catalogue import CATALOGUE, load_builtin
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.rules import select_classes
from sllc_core.progress import Progress, silent
from sllc_core.run.fit import Run, fit_run
from sllc_core.run.settings import DRAWN, UPLOAD, Settings
from sllc_core.run.stage_cache import StageCache
from sllc_ui.components.text import plain
from sllc_ui.session.own_data import drawing, uploads

_SHARED = StageCache(max_bytes=400_000_000)
_PRIVATE_BYTES = 40_000_000
_PRIVATE_BYTES_A_CELL = 200
_LARGE = 200_000
"""From this many cells on, a fit may take long enough to need a spinner."""


def whole_dataset(settings: Settings, progress: Progress = silent) -> Dataset:
    """With all its classes."""
    if settings.dataset == UPLOAD:
        return uploads.dataset()
    if settings.dataset == DRAWN:
        return drawing.dataset()
    name, full = settings.dataset, settings.explicit()
    shape = full.values(("n_samples", "noise", "seed")) if CATALOGUE[name].generated else ()
    return _SHARED.get(
        (name, shape),
        lambda: load_builtin(
            name, n_samples=full.n_samples, noise=full.noise, seed=full.seed, progress=progress
        ),
    )


def dataset(settings: Settings) -> Dataset:
    with _progress_bar() as progress:
        whole = whole_dataset(settings, progress)
    if not settings.classes:
        return whole
    key = (whole.fingerprint, settings.classes)
    return _stages(settings, whole).get(key, lambda: select_classes(whole, settings.classes))


def run(settings: Settings) -> Run:
    data = dataset(settings)
    with st.container():
        if data.features.size < _LARGE:
            return fit_run(data, settings, _stages(settings, data))
        with st.spinner(f"Fitting {len(data):,} rows", show_time=True):
            return fit_run(data, settings, _stages(settings, data))


def _stages(settings: Settings, data: Dataset) -> StageCache:
    """A visitor's own data has a cache in the session, sized to the data and dropped with it."""
    if settings.dataset in CATALOGUE:
        return _SHARED
    owner = (settings.dataset, whole_dataset(settings).fingerprint)
    if st.session_state.get("private_cache_owner") != owner:
        size = min(_PRIVATE_BYTES + _PRIVATE_BYTES_A_CELL * data.features.size, 2_000_000_000)
        st.session_state["private_cache"] = StageCache(size)
        st.session_state["private_cache_owner"] = owner
    return st.session_state["private_cache"]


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

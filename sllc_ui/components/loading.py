"""The visitor's reading, dataset and run, with a sign of progress while they are made."""

import time
from typing import Self

import streamlit as st

from sllc_core.datasets.dataset import Dataset
from sllc_core.run.fit import Run
from sllc_core.run.settings import UPLOAD, Settings
from sllc_ui.components.text import plain
from sllc_ui.session import cache, state
from sllc_ui.session.own_data import training_file
from sllc_ui.session.slots import stop_if_superseded
from sllc_ui.session.waiting_line import WaitingLine, waiting_for

_LINE = WaitingLine()
_QUIET_SECONDS = 0.4
"""A bar that came sooner would flicker."""


def read_upload() -> None:
    """Before the page and the link take the settings, since a new reading can change them."""
    with st.container():
        if state.settings().dataset == UPLOAD and training_file.is_unread():
            with st.spinner("Reading the file", show_time=True):
                training_file.reading()


def dataset(settings: Settings) -> Dataset:
    with _Bar() as bar:
        return cache.dataset(settings, bar.show)


def run(settings: Settings, *, with_cosine: bool = True) -> Run:
    with _Bar() as bar, _LINE.once_heavy(bar.tick):
        data = cache.dataset(settings, bar.show)
        if settings.threshold and len(data.classes) > 2:  # a refusal would leave no control to undo it
            st.warning(
                f"A threshold needs two classes, and this data has {len(data.classes)}. Using 0 instead."
            )
            state.update(threshold=0.0)
            settings = settings.reset(["threshold"])
        fitted = cache.run(data, settings, bar.announce)
        if with_cosine:
            fitted.fit_cosine(bar.announce)
    return fitted


class _Bar:
    """Shows nothing unless asked. It is redrawn only for news, or the browser would do nothing else."""

    def __enter__(self) -> Self:
        self._place, self._started = st.empty(), time.monotonic()
        self._stage = 0.0, "Loading the rows"
        self._shown: tuple[float, str] | None = None
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown:
            self._place.empty()

    def show(self, share: float, message: str) -> None:
        stop_if_superseded()
        if (news := (round(min(max(share, 0.0), 1.0), 2), plain(message))) != self._shown:
            self._shown = news
            self._place.progress(*news)

    def announce(self, share: float, message: str) -> None:
        self._stage = share, message
        self.tick()

    def tick(self, share_of_solve: float = 0.0, ahead: int = 0) -> None:
        if time.monotonic() - self._started > _QUIET_SECONDS:
            share, message = self._stage
            self.show(share, waiting_for(ahead) if ahead else message)

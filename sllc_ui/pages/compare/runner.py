"""A section's button, and the results that it shows: the present request's, or else earlier ones."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

import streamlit as st

from sllc_ui.components import job_progress
from sllc_ui.components.text import plain
from sllc_ui.pages.compare.request import Request
from sllc_ui.session.jobs.history import History
from sllc_ui.session.jobs.job import Result, Work

KEPT = 6
"""Runs of each section whose results a visitor can come back to."""


@dataclass(frozen=True)
class Runner(Generic[Result]):
    history: History[Request, Result]
    request: Request
    work: Work

    def button(self, action: str, help: str, *, disabled: bool = False) -> None:
        job = self.history.made_for(self.request)
        busy, done = bool(job and job.active), bool(job and job.status == "done")
        st.button(
            action,
            key=f"run:{self.history.name}",
            type="primary",
            help="The results for these settings are below." if done else help,
            disabled=disabled or busy or done,
            on_click=self.start,
        )

    def start(self) -> None:
        self.history.start(self.request, self.work)

    def start_once(self) -> None:
        if self.history.made_for(self.request) is None:
            self.start()

    def show(self, show: Callable[[Request, Result], None], blank: Result) -> None:
        """The results for the present request; failing those the latest, labelled; failing those `blank`."""
        history, latest = self.history, self.history.latest()
        shown = history.made_for(self.request) or next(reversed(history.with_results()), None)
        with st.container():
            if latest and latest.active and latest is not shown:
                st.info(plain(f"A run is still going for {latest.request.made_for(self.request)}."))
                job_progress.watch(history.name, latest)
            if shown and shown.request != self.request:
                st.warning(plain(f"These results are for {shown.request.made_for(self.request)}."))
        request, found = (shown.request, shown.result) if shown else (self.request, None)

        def show_result(result: Result) -> None:
            if found is None:  # the blank stands outside the watched fragment, so only a rerun removes it
                st.rerun()
            show(request, result)

        if shown and shown is latest:
            job_progress.watch(history.name, shown, show_result)
        elif found is not None:
            show_result(found)
        if found is None:
            show(self.request, blank)

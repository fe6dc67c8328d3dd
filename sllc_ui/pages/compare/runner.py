"""A section's background job: start it, show its results as they come, and keep those of earlier runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

from sllc_ui.components.text import plain
from sllc_ui.pages.compare.request import Request
from sllc_ui.session.jobs import session as jobs
from sllc_ui.session.jobs.job import Job

Result = TypeVar("Result")
_KEPT = 6
"""Runs of each section whose results a visitor can come back to."""


@dataclass(frozen=True)
class Runner(Generic[Result]):
    name: str
    request: Request
    work: Callable[..., Any]
    """A generator of ever fuller results that takes `progress` alone, and can be pickled."""

    def button(self, action: str, help: str, *, disabled: bool = False) -> None:
        job = self._own_job()
        busy, done = bool(job and job.active), bool(job and job.status == "done")
        st.button(
            action,
            key=f"run:{self.name}",
            type="primary",
            help="The results for these settings are below." if done else help,
            disabled=disabled or busy or done,
            on_click=self.start,
        )

    def start(self) -> None:
        earlier = [job for job in history(self.name) if job.results]
        job = jobs.start(self.name, self.request, self.work)
        job.latest_only = True
        st.session_state[f"history:{self.name}"] = [*earlier[1 - _KEPT :], job]

    def start_once(self) -> None:
        if self._own_job() is None:
            self.start()

    def show(self, show: Callable[[Request, Result], None], blank: Result) -> None:
        """The results for the present request; failing those the latest, labelled; failing those `blank`."""
        latest, shown = jobs.find(self.name), self._own_job() or self._latest_with_results()
        with st.container():
            if latest and latest.active and latest is not shown:
                st.info(plain(f"A run is still going for {request_of(latest).made_for(self.request)}."))
                jobs.watch(self.name)
            if shown and shown.about != self.request:
                st.warning(plain(f"These results are for {request_of(shown).made_for(self.request)}."))
        empty = shown is None or not shown.results

        def show_results(job: Job) -> None:
            if empty:  # the blank stands outside the watched fragment, so only a whole rerun removes it
                st.rerun()
            show(request_of(job), job.results[-1])

        if shown and shown is latest:
            jobs.watch(self.name, show_results)
        elif shown and not empty:
            show_results(shown)
        if empty:
            show(self.request, blank)

    def _own_job(self) -> Job | None:
        return next((job for job in reversed(history(self.name)) if job.about == self.request), None)

    def _latest_with_results(self) -> Job | None:
        return next((job for job in reversed(history(self.name)) if job.results), None)


def history(name: str) -> list[Job]:
    """The visitor's recent jobs of one section, oldest first."""
    return st.session_state.get(f"history:{name}", [])


def request_of(job: Job) -> Request:
    assert isinstance(job.about, Request)
    return job.about

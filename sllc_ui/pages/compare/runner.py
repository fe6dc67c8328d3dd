"""A section's runs: what each was started for, and how that differs from what the controls now say."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Self, TypeVar

import streamlit as st

from sllc_core.datasets.catalogue import CATALOGUE
from sllc_core.datasets.dataset import Dataset
from sllc_core.evaluation.methods import SIMILARITIES, TITLES
from sllc_core.figures.comparison import TunedMaps
from sllc_core.messages import listed
from sllc_core.run.settings import SETTINGS, Settings
from sllc_core.studies.comparison.overfitting import Overfitting
from sllc_core.studies.comparison.protocol import PAPER, Protocol
from sllc_core.studies.comparison.published import paper_set
from sllc_core.studies.comparison.reproduction import Reproduction
from sllc_core.studies.comparison.results import Comparison
from sllc_ui.components import job_progress
from sllc_ui.components.text import plain
from sllc_ui.session import state
from sllc_ui.session.jobs import History, Work

Result = TypeVar("Result", bound=Comparison | Overfitting | Reproduction | TunedMaps)
_KEPT = 6
"""Runs of each section whose results a visitor can come back to."""
_MOST_ROWS = 2_000
_MOST_CELLS = 15_000


@dataclass(frozen=True)
class Request:
    """What a job was started for."""

    data_name: str = ""
    fingerprint: str = ""
    published_as: str | None = None
    protocol: Protocol = PAPER
    methods: tuple[str, ...] = SIMILARITIES
    runs: int = 1
    components: tuple[int, ...] = ()
    """For the overfitting curves."""
    paper_sets: tuple[str, ...] = ()
    """For the paper's tables, which use no data of the visitor's."""

    @classmethod
    def on(cls, dataset: Dataset, settings: Settings, **choices: Any) -> Self:
        return cls(
            dataset.name,
            dataset.fingerprint,
            paper_set(settings),
            Protocol.from_settings(settings),
            **choices,
        )

    @property
    def scope(self) -> str:
        """A chart's zoom and selection last while this does."""
        return str(hash(self))

    def shares_splits_with(self, other: "Request") -> bool:
        return (self.fingerprint, self.protocol) == (other.fingerprint, other.protocol)

    def made_for(self, present: "Request") -> str:
        """Completes “These results are for …”."""
        if self.data_name != present.data_name:
            return f"other data: {self.data_name}, not {present.data_name}"
        now = present._described()
        changes = [
            f"{label} {was} (now {now[label]})"
            for label, was in self._described().items()
            if was != now[label]
        ]
        if self.fingerprint != present.fingerprint:
            return "; ".join([f"other data: another version of {self.data_name}", *changes])
        return f"other settings: {'; '.join(changes)}"

    def _described(self) -> dict[str, str]:
        protocol = {
            _label(field.name): _written(getattr(self.protocol, field.name)) for field in fields(Protocol)
        }
        return protocol | {
            "sets": listed(self.paper_sets, most=7) or "none",
            "methods": listed([TITLES[method] for method in self.methods]),
            "splits": str(self.runs),
            "components up to": str(max(self.components, default=0)),
        }


def _label(name: str) -> str:
    label = SETTINGS[name].label if name in SETTINGS else name.replace("_", " ")
    return label[0].lower() + label[1:]


def _written(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "auto" if value is None else str(value)


def attempts(result: Overfitting | Reproduction) -> int:
    return sum(len(comparison.outcomes) for comparison in result.comparisons.values())


class Runner(History[Request, Result]):
    """A section's jobs, with the button that starts one and the results to show."""

    def __init__(self, name: str, finished: Callable[[Result], int]):
        """`finished` counts a result's parts. A resumed run shows the earlier result until it has as many."""
        super().__init__(name, kept=_KEPT, merge=lambda earlier, new: max(new, earlier, key=finished))

    def start_if_small(
        self, dataset: Dataset, request: Request, work: Work, known: Result | None = None
    ) -> None:
        """A visitor's own data is shared with nobody."""
        rows = len(dataset) * (len(dataset.classes) - 1)
        if rows <= _MOST_ROWS and rows * len(dataset.feature_names) <= _MOST_CELLS:
            self.start_unasked(request, work, known, shared=state.settings().dataset in CATALOGUE)

    def button(
        self,
        request: Request,
        work: Work,
        action: str,
        help: str,
        *,
        disabled: bool = False,
        known: Result | None = None,
    ) -> None:
        """`known` is what runs for other requests have finished of this one."""
        job = self.made_for(request)
        known = known or (job.result if job else None)
        done = any(each and each.complete for each in (known, job and job.result))
        st.button(
            action,
            key=f"run:{self.name}",
            type="primary",
            help="The results for these settings are below." if done else help,
            disabled=disabled or done or bool(job and job.active),
            on_click=self.start,
            args=(request, work, known),
        )

    def show(
        self,
        present: Request,
        show: Callable[[Request, Result], None],
        blank: Result,
        *,
        filled: bool = False,
    ) -> None:
        """The results for the present request; failing those the latest, labelled; failing those `blank`.

        A `filled` blank holds what other runs found, and comes before any job but the present one.
        """
        latest = self.latest()
        shown = self.made_for(present) or next(reversed(self.with_results()), None)
        if filled and not (latest and latest.request == present):
            shown = None
        with st.container():
            if latest and latest.active and latest is not shown:
                st.info(plain(f"A run is still going for {latest.request.made_for(present)}."))
                job_progress.watch(self.name, latest)
            if shown and shown.request != present:
                st.warning(plain(f"These results are for {shown.request.made_for(present)}."))
        request, found = (shown.request, shown.result) if shown else (present, None)

        def show_result(result: Result) -> None:
            if found is None:  # the blank stands outside the watched fragment, so only a rerun removes it
                st.rerun()
            show(request, result)

        if shown and shown is latest:
            job_progress.watch(self.name, shown, show_result)
        elif found is not None:
            show_result(found)
        if found is None:
            show(present, blank)

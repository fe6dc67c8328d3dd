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
from sllc_core.run.settings import SETTINGS, Settings, as_shown
from sllc_core.studies.comparison.overfitting import Overfitting
from sllc_core.studies.comparison.protocol import PAPER, Protocol
from sllc_core.studies.comparison.published import paper_set
from sllc_core.studies.comparison.reproduction import Reproduction
from sllc_core.studies.comparison.results import Comparison
from sllc_ui.components import job_progress
from sllc_ui.components.text import plain
from sllc_ui.session import state
from sllc_ui.session.slots import callback
from sllc_ui.session.studies import History, Work

Result = TypeVar("Result", bound=Comparison | Overfitting | Reproduction | TunedMaps)
_KEPT = 6
"""Runs of each section whose results a visitor can come back to."""
_MOST_ROWS = 2_000
_MOST_CELLS = 15_000


@dataclass(frozen=True)
class Request:
    """What a study was started for."""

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
        """The name under which a chart keeps its zoom and selection."""
        return str(hash(self))

    def shares_splits_with(self, other: "Request") -> bool:
        return (self.fingerprint, self.protocol) == (other.fingerprint, other.protocol)

    def difference_from(self, present: "Request") -> str:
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
        names = (field.name for field in fields(Protocol) if field.name in SETTINGS)
        protocol = {_label(name): as_shown(name, getattr(self.protocol, name)) for name in names}
        return protocol | {
            "sets": listed(self.paper_sets, most=7) or "none",
            "methods": listed([TITLES[method] for method in self.methods]),
            "splits": str(self.runs),
            "components up to": str(max(self.components, default=0)),
        }


def _label(name: str) -> str:
    label = SETTINGS[name].label
    return label[0].lower() + label[1:]


def attempts(result: Overfitting | Reproduction) -> int:
    return sum(len(comparison.outcomes) for comparison in result.comparisons.values())


class Runner(History[Request, Result]):
    """A section's studies, with the button that starts one and the results to show."""

    def __init__(self, name: str, finished: Callable[[Result], int], *, on_chosen_data: bool = True):
        """Keep the earlier result until a resumed run has as many parts, which `finished` counts."""
        super().__init__(
            name,
            kept=_KEPT,
            merge=lambda earlier, new: max(new, earlier, key=finished),
            on_chosen_data=on_chosen_data,
        )

    def start_if_small(
        self, dataset: Dataset, request: Request, work: Work, known: Result | None = None
    ) -> None:
        """Start a study unasked on small data. One on a visitor's own data is shared with nobody."""
        rows = len(dataset) * (len(dataset.classes) - 1)
        if rows <= _MOST_ROWS and rows * len(dataset.feature_names) <= _MOST_CELLS:
            self.start_automatically(request, work, known, shared=state.settings().dataset in CATALOGUE)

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
        """Draw the button that starts a study. `known` is what other studies have finished of it."""
        study = self.made_for(request)
        known = known or (study.result if study else None)
        done = any(each and each.complete for each in (known, study and study.result))
        st.button(
            action,
            key=f"run:{self.name}",
            type="primary",
            help="The results for these settings are below." if done else help,
            disabled=disabled or done or bool(study and study.active),
            on_click=callback(f"run:{self.name}", self.start, request, work, known),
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

        A `filled` blank holds what other runs found, and comes before any study but the present one.
        """
        latest = self.latest()
        shown = self.made_for(present) or next(reversed(self.with_results()), None)
        if filled and not (latest and latest.request == present):
            shown = None
        with st.container():
            if latest and latest.active and latest is not shown:
                st.info(plain(f"A run is still going for {latest.request.difference_from(present)}."))
                job_progress.watch(self.name, latest)
            if shown and shown.request != present:
                st.warning(plain(f"These results are for {shown.request.difference_from(present)}."))
        found = shown.result if shown else None
        if shown and shown is latest:
            found = job_progress.watch(self.name, shown, is_outdated=shown.request != present)
        if shown and found is not None:
            show(shown.request, found)
        else:
            show(present, blank)

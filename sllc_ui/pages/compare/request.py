"""What a job was started for, and how that differs from what the controls now say."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from sllc_core.datasets.dataset import Dataset
from sllc_core.evaluation.methods import SIMILARITIES, TITLES
from sllc_core.messages import listed
from sllc_core.run.settings import SETTINGS, Settings
from sllc_core.studies.comparison.protocol import PAPER, Protocol
from sllc_core.studies.comparison.published import paper_set
from sllc_core.studies.comparison.results import Comparison


@dataclass(frozen=True)
class Request:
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

    def blank_comparison(self) -> Comparison:
        """The comparison before any of it has run."""
        return Comparison(self.data_name, self.protocol, self.methods, self.runs, 0, np.empty(0, np.intp))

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

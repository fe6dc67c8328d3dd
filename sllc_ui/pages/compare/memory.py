"""What a visitor's earlier comparisons finished, so that a longer or wider one does not repeat it."""

from dataclasses import dataclass, field

from sllc_core.datasets.dataset import Dataset
from sllc_core.evaluation.scores import Attempt
from sllc_core.studies.comparison.protocol import Protocol
from sllc_core.studies.comparison.store import Store


@dataclass(frozen=True)
class Remembered(Store):
    """A store for one dataset and protocol that never touches the disk, since the data may be private."""

    outcomes: dict[tuple[str, int], Attempt] = field(default_factory=dict)
    """By method and run."""

    def load(self, dataset: Dataset, protocol: Protocol, method: str, run: int) -> Attempt | None:
        return self.outcomes.get((method, run))

    def save(self, dataset: Dataset, protocol: Protocol, outcome: Attempt) -> None:
        """New points reach the page as the job's results."""

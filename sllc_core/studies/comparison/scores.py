"""What one method gives on one run, as plain values that can be sent between processes and saved."""

import base64
from dataclasses import asdict, dataclass
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from sllc_core.errors import SolverError
from sllc_core.studies.comparison.methods import Entrant

Chosen: TypeAlias = dict[str, str | float]
Candidate = TypeVar("Candidate")


@dataclass(frozen=True)
class Score:
    """One entrant on one split. Times are the CPU seconds of one thread, so other load leaves them alone."""

    entrant: Entrant
    accuracy: float
    train_accuracy: float
    """For k-NN, no row counts as its own neighbour."""
    validation_accuracy: float
    size: int
    """Landmarks, stored rows or support vectors; for the linear SVM, weight vectors."""
    chosen: Chosen
    """The settings that validation chose."""
    learn_seconds: float
    """One fit of the similarity with the chosen settings, which is what the slides time."""
    fit_seconds: float
    """That fit and the classifier's."""
    n_test: int
    hits: str
    """Which test rows were right, one bit each, in order of class and in base 64."""
    n_components: int | None = None
    """The kernel PCA components that were really kept."""
    notes: tuple[str, ...] = ()
    """Any subsampling, in plain text."""

    def right(self) -> NDArray[np.bool_]:
        packed = np.frombuffer(base64.b64decode(self.hits), dtype=np.uint8)
        return np.unpackbits(packed, count=self.n_test).astype(bool)


def packed_hits(right: NDArray[np.bool_]) -> str:
    return base64.b64encode(np.packbits(right).tobytes()).decode()


@dataclass(frozen=True)
class Outcome:
    """A method's scores on one run, or the reason why there are none."""

    method: str
    run: int
    scores: tuple[Score, ...] = ()
    seconds: float = 0.0
    """All of the work, tuning and prediction included."""
    problem: str | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        scores = tuple(
            Score(**{**score, "entrant": Entrant(**score["entrant"]), "notes": tuple(score["notes"])})
            for score in saved["scores"]
        )
        return cls(**{**saved, "scores": scores})


def best_of(tried: list[tuple[float, Candidate]]) -> tuple[float, Candidate]:
    """The candidate with the best validation score. Of several that tie, the middle one in the grid."""
    if not tried:
        raise SolverError("None of the settings that were tried could be solved. Try scaling the features.")
    top = max(score for score, _ in tried)
    tied = [pair for pair in tried if pair[0] >= top - 1e-12]
    return tied[(len(tied) - 1) // 2]

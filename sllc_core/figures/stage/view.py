"""How a run is looked at: whose A, which map axes, and whether the colour scale is locked."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from sllc_core.arrays import Indices
from sllc_core.run.fit import Run

OPTIONS = ("class", "anchors", "colour_limit")
"""The view's names in a link."""


@dataclass(frozen=True)
class View:
    single: int | None = None
    """The class that is singled out, of more than two."""
    anchors: tuple[int, int] | None = None
    """The source rows whose similarities are the maps' axes."""
    colour_limit: float | None = None
    cell: str = ""
    """The count whose rows are wanted, as “SLLC 0 1”: a method, a class and an answer. No link has it."""

    @classmethod
    def from_options(cls, run: Run, options: Mapping[str, str]) -> Self:
        """Read a view from a link's text. What does not fit this run falls back to the default."""
        classes, name = run.dataset.classes, options.get("class")
        return cls(
            classes.index(name) if len(classes) > 2 and name in classes else None,
            _anchors(run, options["anchors"]) if options.get("anchors") else None,
            _colour_limit(options.get("colour_limit", "")),
            options.get("cell", ""),
        )

    @property
    def problem(self) -> int:
        return self.single or 0

    def options(self, run: Run) -> dict[str, str | None]:
        return {
            "class": None if self.single is None else run.dataset.classes[self.single],
            "anchors": ",".join(map(str, self.anchors)) if self.anchors else None,
            "colour_limit": str(self.colour_limit) if self.colour_limit else None,
        }


DEFAULT_VIEW = View()


def first_anchors(run: Run) -> Indices:
    """Positions in the dataset: the first training row of each of the first two classes."""
    return run.data.split.train[[np.argmax(run.data.train_labels == label) for label in (0, 1)]]


def nearest_rows(run: Run, numbers: tuple[int, ...]) -> Indices:
    """Positions in the dataset. A number that is no row in use moves to the nearest that is."""
    return np.array([np.abs(run.dataset.source_rows - number).argmin() for number in numbers], dtype=np.intp)


def _anchors(run: Run, text: str) -> tuple[int, int]:
    try:
        rows = nearest_rows(run, tuple(min(abs(int(part)), 2**40) for part in text.split(",", 2)))
    except ValueError:
        rows = np.empty(0, dtype=np.intp)
    first, second = run.dataset.source_rows[
        rows if len(rows) == len(set(rows)) == 2 else first_anchors(run)
    ].tolist()
    return first, second


def _colour_limit(text: str) -> float | None:
    try:
        limit = float(text)
    except ValueError:
        return None
    return limit if 0 < limit < math.inf else None

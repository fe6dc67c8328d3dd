"""Points of two classes on a square, from which a drawing starts."""

import hashlib
import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.rules import dataset_from_points, keep_rows
from sllc_core.datasets.split import split_rows

CLASSES = ("blue", "orange")
SIDE = 10.0
MOST_POINTS = 1000
FEWEST_OF_A_CLASS = 2
"""One to train on and one to hold out."""

_LETTERS = "bo"
_CODE = re.compile(r"([bo])([0-9]{1,4})-([0-9]{1,4})")


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    label: int

    @classmethod
    def at(cls, x: float, y: float, label: int) -> Self:
        """The nearest place on the square, to two decimals, so that its code loses nothing."""
        x, y = (round(100 * min(max(value, 0.0), SIDE)) / 100 for value in (x, y))
        return cls(x, y, label)

    @property
    def code(self) -> str:
        return f"{_LETTERS[self.label]}{round(100 * self.x)}-{round(100 * self.y)}"


@dataclass(frozen=True)
class Sketch:
    points: tuple[Point, ...] = ()

    @classmethod
    def from_code(cls, code: str) -> Self | None:
        """The inverse of `code`, or None for any other text."""
        found = _CODE.findall(code)[:MOST_POINTS]
        sketch = cls(tuple(Point.at(int(x) / 100, int(y) / 100, _LETTERS.index(c)) for c, x, y in found))
        return sketch if sketch.code == code else None

    @property
    def code(self) -> str:
        """The points as text for a link: “b150-725” is a blue point at (1.5, 7.25)."""
        return "".join(point.code for point in self.points) or "none"

    @property
    def counts(self) -> list[int]:
        return [sum(point.label == label for point in self.points) for label in range(len(CLASSES))]

    def dataset(self, test_share: float, seed: int) -> Dataset:
        """The points, in the order that gives a stored link its split.

        Each draws a lot from its own place, and the lowest lots of a class take its test positions.
        """
        places, labels = [(p.x, p.y) for p in self.points], [p.label for p in self.points]
        dataset = dataset_from_points(places, labels, CLASSES)
        split = split_rows(dataset, test_share, seed)
        lots = np.array(
            [hashlib.sha256(f"{point.code} {seed}".encode()).hexdigest() for point in self.points]
        )
        by_lot, positions = np.argsort(lots, kind="stable"), np.concatenate([split.test, split.train])
        order = np.empty(len(dataset), dtype=np.intp)
        for label in range(len(CLASSES)):
            order[positions[dataset.labels[positions] == label]] = by_lot[dataset.labels[by_lot] == label]
        return keep_rows(dataset, order)


def first_sketch() -> Sketch:
    """The sketch to start from: an orange arc round a blue cluster."""
    turns = np.linspace(0, 1, 12)
    cluster = 4.2 + 4j + 1.5 * np.sqrt(turns) * np.exp(26.4j * turns)
    arc = 4.2 + 4j + (3.7 + 0.4 * np.cos(30 * turns)) * np.exp(1j * (3.4 * turns - 0.7))
    shapes = enumerate((cluster.tolist(), arc.tolist()))
    return Sketch(tuple(Point.at(z.real, z.imag, label) for label, shape in shapes for z in shape))

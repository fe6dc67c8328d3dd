"""Points of two classes, placed by hand on a square."""

import hashlib
import math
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

    @property
    def shortfall(self) -> dict[str, int]:
        """How many more points a class needs before a model can be fitted and tested."""
        counts = zip(CLASSES, self.counts, strict=True)
        return {name: FEWEST_OF_A_CLASS - count for name, count in counts if count < FEWEST_OF_A_CLASS}

    def adding(self, point: Point) -> Self:
        """Add a point, unless the sketch is full or has that very point."""
        if point in self.points or len(self.points) >= MOST_POINTS:
            return self
        return type(self)((*self.points, point))

    def without_nearest(self, x: float, y: float, reach: float) -> Self:
        distances = [math.hypot(point.x - x, point.y - y) for point in self.points]
        if not distances or min(distances) > reach:
            return self
        at = distances.index(min(distances))
        return type(self)(self.points[:at] + self.points[at + 1 :])

    def as_csv(self) -> str:
        return "x1,x2,class\n" + "".join(f"{p.x:g},{p.y:g},{CLASSES[p.label]}\n" for p in self.points)

    def dataset(self, test_share: float, seed: int) -> Dataset:
        """The points, ordered so that the usual split holds out nearly the same ones after each click.

        That split shuffles afresh whenever the number of rows changes, and the boundary would jump with it.
        So each point draws a lot from its own place, and the lowest lots of a class take its test positions.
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

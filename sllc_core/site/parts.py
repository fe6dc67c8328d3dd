"""Many of the stage's answers in little room. `parts.js` puts them together again.

What they have in common is kept once, and the large matrices, which only the pictures and the figures
marked ≈ come from, as whole numbers.
"""

import base64
import json
from collections.abc import Callable
from math import isqrt
from typing import Any

import numpy as np

from sllc_core.arrays import Matrix
from sllc_core.figures.figure import Spec

_ROWS, _PROBES = ".scene.rows.embedded", ".scene.plane.probes"
_LEVELS = {
    _ROWS: 300_000,
    _PROBES: 1000,
    ".path.problems.weights": 300_000,
    ".path.problems.means": 10_000,
    ".path.cosineMaps.weights": 1000,
}
"""By a matrix's place in an answer, the whole number that stands for the peak of each of its lines."""
_SHORTEST_PART = 60


class Parts:
    """A list of distinct JSON values, in which {"part": N} stands for the one at N."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._positions: dict[tuple[str, str], int] = {}
        self._widest: dict[str, tuple[int, Matrix]] = {}

    def add(self, value: Any, place: str = "") -> Any:
        """Give what stands for a value. Answers with more components should come first."""
        if place in _LEVELS:
            return self._refer(value, place, lambda: self._matrix(_array(value), place))
        if isinstance(value, dict) and "bdata" not in value:
            value = {name: self.add(each, f"{place}.{name}") for name, each in value.items()}
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            value = [self.add(each, place) for each in value]
        return self._refer(value, place, lambda: value)

    def _refer(self, value: Any, place: str, make: Callable[[], Any]) -> Any:
        if len(text := json.dumps(value)) < _SHORTEST_PART:
            return value
        if (place, text) not in self._positions:
            self._positions[place, text] = len(self.values)
            self.values.append(make())
        return {"part": self._positions[place, text]}

    def _matrix(self, matrix: Matrix, place: str) -> Spec:
        if place in (_ROWS, _PROBES):
            position, wider = self._widest.get(place, (0, matrix[:0]))
            if factor := _narrowing_factor(wider, matrix):
                return {"narrowed": {"part": position}, "width": matrix.shape[1], "factor": factor}
            self._widest[place] = len(self.values), matrix
        lines = matrix.T if place == _PROBES else matrix
        units = [float(f"{peak / _LEVELS[place]:.1e}") or 1.0 for peak in np.abs(lines).max(axis=1)]
        counts = np.rint(lines / np.array(units)[:, None]).astype(int)
        if place != _PROBES:
            return {"units": units, "counts": counts.tolist()}
        # A coordinate is smooth over the plane, so its differences along both axes are small.
        grids = counts.reshape(len(counts), side := isqrt(len(matrix)), side)
        differences = np.diff(np.diff(grids, axis=1, prepend=0), axis=2, prepend=0)
        return {"units": units, "differences": differences.reshape(counts.shape).tolist()}


def _narrowing_factor(wider: Matrix, rows: Matrix) -> float | None:
    """Find the factor for the last coordinate, the constant, with which the wider rows give these.

    Fewer components are the leading ones, with another constant, and each row brought to length 1 again.
    """
    if len(wider) != len(rows) or wider.shape[1] <= rows.shape[1]:
        return None
    cut = np.column_stack([wider[:, : rows.shape[1] - 1], wider[:, -1]])
    with np.errstate(all="ignore"):
        ours, theirs = (np.linalg.norm(each[:, :-1] / each[:, -1:]) for each in (rows, cut))
        cut[:, -1] *= (factor := float(theirs / ours))
        cut /= np.linalg.norm(cut, axis=1, keepdims=True)
    return factor if np.allclose(cut, rows, rtol=0, atol=1e-6) else None


def _array(value: Any) -> Any:
    """Read an array, or a list of them, as `packed_json` wrote it."""
    if isinstance(value, dict):
        flat = np.frombuffer(base64.b64decode(value["bdata"]), f"<{value['dtype']}").astype(float)
        return flat.reshape([int(size) for size in value.get("shape", "-1").split(",")])
    return np.array([_array(each) for each in value], float) if isinstance(value, list) else value

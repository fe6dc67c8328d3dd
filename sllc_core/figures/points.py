"""The rows that a run's scatter charts show, and their markers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Indices, Matrix
from sllc_core.figures import style
from sllc_core.figures.curves import markers
from sllc_core.figures.figure import KeyEntry, Spec, literal
from sllc_core.run.embedded import Embedded
from sllc_core.run.fit import Outcome, Run

MAX_DRAWN = 2000
"""More training rows than this are sampled."""
_SAMPLE = 1200
_TEST_ROWS = 1000


def drawn_rows(data: Embedded) -> Indices:
    """Positions among the training rows: all of them, or a fixed sample."""
    return _positions(len(data.split.train), MAX_DRAWN, _SAMPLE)


def drawn_test_rows(data: Embedded) -> Indices:
    return _positions(len(data.split.test), _TEST_ROWS, _TEST_ROWS)


def _positions(count: int, most: int, size: int) -> Indices:
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, size, replace=False))


def class_key(classes: Sequence[str]) -> list[KeyEntry]:
    return [KeyEntry(style.class_glyph(at), style.class_colour(at), name) for at, name in enumerate(classes)]


@dataclass(frozen=True)
class Marks:
    """What one method's chart marks: training rows and landmarks, and misclassified test rows."""

    data: Embedded
    drawn: Indices
    reasonable: Indices
    landmarks: Indices
    errors: Indices

    def traces(self, drawn: Matrix, landmarks: Matrix, errors: Matrix) -> list[Spec]:
        """The markers, given where each kind of row lies."""
        star = _star(len(landmarks))
        cross = {"symbol": "x-thin-open", "size": 7 if len(errors) < 60 else 5, "line": {"width": 1.6}}
        return [
            *self._class_traces(drawn),
            self._trace("test error", "test", self.errors, errors, cross | {"color": style.INK}),
            self._trace("landmark", "train", self.landmarks, landmarks, star | {"color": style.INK}),
        ]

    def key(self) -> tuple[KeyEntry, ...]:
        entries = [
            *class_key(self.data.dataset.classes),
            KeyEntry("●", style.MUTED, "reasonable"),
            KeyEntry("○", style.MUTED, "other training row"),
            KeyEntry("☆", style.INK, "landmark"),
            KeyEntry("✕", style.INK, "test error"),
        ]
        if len(self.drawn) < (rows := len(self.data.split.train)):
            entries.append(
                KeyEntry("", style.INK, f"A sample is drawn: {len(self.drawn):,} of {rows:,} training rows.")
            )
        if (rows := len(self.data.split.test)) > _TEST_ROWS:
            entries.append(KeyEntry("", style.INK, f"Errors among {_TEST_ROWS:,} of {rows:,} test rows."))
        return tuple(entries)

    def _class_traces(self, places: Matrix) -> Iterator[Spec]:
        labels, is_reasonable = self.data.train_labels[self.drawn], np.isin(self.drawn, self.reasonable)
        size = 6.5 if len(self.drawn) <= 600 else 4.5
        for position, name in enumerate(self.data.dataset.classes):
            colour = style.faded(style.class_colour(position), 0.85)
            for filled, variant, label in ((False, "-open", f"{name}, not reasonable"), (True, "", name)):
                chosen = (labels == position) & (is_reasonable == filled)
                if chosen.any():
                    marker = {"symbol": style.class_symbol(position) + variant, "size": size, "color": colour}
                    yield self._trace(label, "train", self.drawn[chosen], places[chosen], marker)

    def _trace(self, name: str, side: str, positions: Indices, places: Matrix, marker: Spec) -> Spec:
        rows = getattr(self.data.split, side)[positions]
        # The app links charts and tables by these two: the side of the split, and the source row.
        link = {"meta": side, "customdata": self.data.dataset.source_rows[rows]}
        hover = "row %{customdata}<br>%{fullData.name}<extra></extra>"
        return markers(places[:, 0], places[:, 1], marker, name=literal(name, 40), hovertemplate=hover) | link


def marks(data: Embedded, outcome: Outcome, reasonable: Indices) -> Marks:
    tested = drawn_test_rows(data)
    errors = tested[outcome.predictions[tested] != data.test_labels[tested]]
    return Marks(data, drawn_rows(data), reasonable, outcome.landmarks, errors)


def threshold_of(run: Run, outcome: Outcome) -> float:
    """The score at which a method's answer changes. Cosine's stays at 0."""
    return run.fitted.threshold if outcome is run.sllc else 0.0


def _star(count: int) -> Spec:
    """The more landmarks, the lighter each mark, or they would blot out the rows."""
    size, width = (19, 2) if count < 12 else (12, 1.4) if count < 150 else (7, 0.7)
    return {"symbol": "star-open", "size": size, "line": {"width": width}}

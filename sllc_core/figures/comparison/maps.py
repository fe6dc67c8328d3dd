"""The four similarity maps, each of the very model that the comparison scores on its first split."""

from dataclasses import dataclass, replace

import numpy as np

from sllc_core.evaluation.methods import SIMILARITIES, TITLES
from sllc_core.evaluation.scores import Chosen, measure_name
from sllc_core.figures import style
from sllc_core.figures.curves import awaiting
from sllc_core.figures.figure import Figure
from sllc_core.figures.maps import map_figure
from sllc_core.messages import counted
from sllc_core.studies.comparison.maps import FittedSimilarities, FittedSimilarity


@dataclass(frozen=True, eq=False)
class TunedMaps:
    figures: tuple[Figure, ...]
    """One for each similarity, with an empty frame for any that is skipped or still to come."""
    chosen: dict[str, Chosen]
    """What validation chose for each method that is drawn."""
    notes: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()


def no_maps() -> TunedMaps:
    return TunedMaps(tuple(_frame(method) for method in SIMILARITIES), {})


def tuned_maps(so_far: FittedSimilarities) -> TunedMaps:
    drawn = {method: _map(fitted, so_far.protocol.balanced) for method, fitted in so_far.fitted.items()}
    return TunedMaps(
        tuple(drawn.get(name) or _frame(name, skipped=name in so_far.problems) for name in SIMILARITIES),
        {method: fitted.chosen for method, fitted in so_far.fitted.items()},
        tuple(dict.fromkeys(note for fitted in so_far.fitted.values() for note in fitted.notes)),
        tuple(f"{TITLES[method]} was skipped. {reason}" for method, reason in so_far.problems.items()),
    )


def _map(fitted: FittedSimilarity, balanced: bool) -> Figure:
    outcome, every_row = fitted.outcome, np.arange(len(fitted.data.train_labels))
    score = f"{fitted.accuracy:.1%} test {measure_name(balanced)}"
    title = f"{outcome.name}: {score}, {counted(len(outcome.landmarks), 'landmark')}"
    return replace(map_figure(fitted.data, outcome, fitted.view, every_row), title=title)


def _frame(method: str, *, skipped: bool = False) -> Figure:
    layout = style.layout(style.axis("PC1"), style.axis("PC2"))
    return Figure(TITLES[method], [], awaiting(layout, "Skipped" if skipped else "Not drawn yet"))

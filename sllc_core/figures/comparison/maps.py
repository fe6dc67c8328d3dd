"""The four similarity maps, each of the very model that the comparison scores on its first split."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from sllc_core.datasets.dataset import Dataset
from sllc_core.figures import style
from sllc_core.figures.comparison import parts
from sllc_core.figures.figure import Figure
from sllc_core.figures.maps import map_figure
from sllc_core.messages import counted
from sllc_core.progress import Progress, silent
from sllc_core.run.embedded import Embedded, embed
from sllc_core.run.outcome import evaluate
from sllc_core.run.settings import Settings
from sllc_core.run.similarity_map import principal_view
from sllc_core.studies.comparison.maps import FittedSimilarity, fit_similarities
from sllc_core.studies.comparison.methods import SIMILARITIES, TITLES
from sllc_core.studies.comparison.protocol import Protocol
from sllc_core.studies.comparison.scores import Chosen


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


def tuned_maps(dataset: Dataset, settings: Settings, *, progress: Progress = silent) -> Iterator[TunedMaps]:
    """Tune each similarity as the comparison does, and yield the maps so far after each."""
    embedded = cache(lambda normalization: embed(dataset, replace(settings, normalization=normalization)))
    protocol = Protocol.from_settings(settings)
    drawn: dict[str, Figure] = {}
    for so_far in fit_similarities(dataset, protocol, progress=progress):
        for method, fitted in so_far.fitted.items():
            if method not in drawn:
                drawn[method] = _map(method, fitted, embedded(fitted.chosen["normalization"]), protocol)
        yield TunedMaps(
            tuple(drawn.get(name) or _frame(name, skipped=name in so_far.problems) for name in SIMILARITIES),
            {method: fitted.chosen for method, fitted in so_far.fitted.items()},
            tuple(dict.fromkeys(note for fitted in so_far.fitted.values() for note in fitted.notes)),
            tuple(f"{TITLES[method]} was skipped. {reason}" for method, reason in so_far.problems.items()),
        )


def _map(method: str, fitted: FittedSimilarity, data: Embedded, protocol: Protocol) -> Figure:
    outcome = evaluate(TITLES[method], fitted.classifiers, data)
    reasonable = np.arange(len(data.train_labels))
    view = principal_view(outcome.classifiers, data.train, data.train_labels, reasonable)
    score = f"{fitted.accuracy:.1%} test {parts.measure(protocol)}"
    title = f"{outcome.name}: {score}, {counted(len(outcome.landmarks), 'landmark')}"
    return replace(map_figure(data, outcome, view, reasonable), title=title)


def _frame(method: str, *, skipped: bool = False) -> Figure:
    layout = style.layout(style.axis("PC1"), style.axis("PC2"))
    return Figure(TITLES[method], [], parts.awaiting(layout, "Skipped" if skipped else "Not drawn yet"))

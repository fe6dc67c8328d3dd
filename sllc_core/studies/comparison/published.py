"""The figures published in the slides of Bellet, Habrard and Sebban (ICML 2012). None was computed here."""

from dataclasses import dataclass

from sllc_core.evaluation.methods import SIMILARITIES, Entrant
from sllc_core.run.setting import Stage
from sllc_core.run.settings import Settings

PUBLISHED_RUNS = 100
"""Random splits of each set that has no split of its own."""


@dataclass(frozen=True)
class PublishedSet:
    """One column of the slides' tables, in the order cosine, SLLC, LMNN, ITML. None marks a gap."""

    linear_percent: tuple[float, ...]
    landmarks: tuple[float, ...]
    knn_percent: tuple[float | None, ...]
    seconds: tuple[float | None, ...]


PUBLISHED = {
    "breast": PublishedSet(
        (96.57, 96.90, 96.81, 96.80),
        (20.39, 1, 9.98, 9.79),
        (96.71, 96.90, 96.46, 96.38),
        (None, 4.76, 25.99, 1.68),
    ),
    "ionosphere": PublishedSet(
        (89.81, 93.25, 90.21, 93.05),
        (52.93, 1, 13.30, 18.01),
        (83.57, 93.25, 88.68, 88.29),
        (None, 5.36, 16.27, 3.09),
    ),
    "rings": PublishedSet(
        (100, 100, 100, 100),
        (18.20, 1, 8.73, 15.21),
        (None, None, 100, 100),
        (None, 0.05, 37.95, 0.19),
    ),
    "pima": PublishedSet(
        (75.62, 75.94, 75.15, 75.25),
        (25.93, 1, 69.71, 16.40),
        (72.78, 75.94, 73.50, 72.80),
        (None, 4.01, 32.14, 2.74),
    ),
    "splice": PublishedSet(
        (83.86, 87.36, 86.85, 85.29),
        (362, 1, 156, 287),
        (77.52, 87.36, 87.59, 84.41),
        (None, 158.38, 309.36, 3.41),
    ),
    "svmguide1": PublishedSet(
        (96.95, 96.55, 96.53, 96.70),
        (64, 8, 82, 49),
        (93.93, 93.82, 96.23, 96.80),
        (None, 185.53, 331.28, 0.83),
    ),
    "cod-rna": PublishedSet(
        (95.91, 94.08, 95.15, 95.14),
        (557, 1, 591, 206),
        (90.07, 94.08, 94.98, 95.42),
        (None, 2471.25, 10418.73, 5.98),
    ),
}
PAPER_SETS = tuple(PUBLISHED)


@dataclass(frozen=True)
class Published:
    accuracy: float
    """A fraction."""
    landmarks: float | None
    """For the linear classifier only."""
    learn_seconds: float | None
    """On the authors' machine, with their solvers."""


def paper_set(settings: Settings) -> str | None:
    """The name of the paper's set that these settings load. None for other data, or if it was reshaped."""
    data = Stage.SOURCE | Stage.CLASSES
    unchanged = settings.explicit().key(data) == Settings(settings.dataset).explicit().key(data)
    return settings.dataset if settings.dataset in PUBLISHED and unchanged else None


def published(dataset: str, entrant: Entrant) -> Published | None:
    """The slides' figures for a built-in set's name, or None where they give none."""
    if dataset not in PUBLISHED or entrant.method not in SIMILARITIES:
        return None
    column, place = PUBLISHED[dataset], SIMILARITIES.index(entrant.method)
    linear = entrant.classifier == "linear"
    percent = (column.linear_percent if linear else column.knn_percent)[place]
    if percent is None:
        return None
    return Published(
        round(percent / 100, 4), column.landmarks[place] if linear else None, column.seconds[place]
    )

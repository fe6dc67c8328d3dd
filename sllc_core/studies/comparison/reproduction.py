"""The paper's experiments: the comparison, on its seven sets."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace

from sllc_core.datasets.catalogue import load_builtin
from sllc_core.errors import DataError
from sllc_core.evaluation.methods import METHODS, TUNED_METHODS, chosen_from
from sllc_core.progress import Progress, silent
from sllc_core.studies.comparison.protocol import PAPER, Protocol
from sllc_core.studies.comparison.published import PAPER_SETS, PUBLISHED_RUNS
from sllc_core.studies.comparison.results import Comparison
from sllc_core.studies.comparison.store import Store
from sllc_core.studies.comparison.sweep import compare
from sllc_core.studies.workers import IN_PROCESS, Workers


@dataclass(frozen=True, eq=False)
class Reproduction:
    datasets: tuple[str, ...]
    methods: tuple[str, ...]
    comparisons: dict[str, Comparison]
    unavailable: dict[str, str]
    """Why a set could not be loaded."""

    @property
    def complete(self) -> bool:
        """Whether every set has been run to its end. One that was unavailable is left to try again."""
        return sum(comparison.complete for comparison in self.comparisons.values()) == len(self.datasets)


def reproduce(
    datasets: Iterable[str] = PAPER_SETS,
    protocol: Protocol = PAPER,
    *,
    methods: Iterable[str] = METHODS,
    runs: int = PUBLISHED_RUNS,
    workers: Workers = IN_PROCESS,
    progress: Progress = silent,
    store: Store | None = None,
) -> Generator[Reproduction, None, None]:
    """Yields the results so far. With a `store`, points that an earlier call finished are not run again."""
    names, methods = (
        chosen_from(datasets, PAPER_SETS, "dataset of the paper"),
        chosen_from(methods, TUNED_METHODS, "method"),
    )
    so_far = Reproduction(names, methods, {}, {})
    for place, name in enumerate(names):
        try:
            dataset = load_builtin(name, progress=_part(progress, name, place / len(names), 0.0))
        except DataError as error:
            so_far = replace(so_far, unavailable=so_far.unavailable | {name: str(error)})
            yield so_far
            continue
        part = _part(progress, name, place / len(names), 1 / len(names))
        stages = compare(
            dataset, protocol, methods=methods, runs=runs, workers=workers, progress=part, store=store
        )
        with closing(stages):
            for comparison in stages:
                so_far = replace(so_far, comparisons=so_far.comparisons | {name: comparison})
                yield so_far


def _part(progress: Progress, name: str, start: float, span: float) -> Progress:
    return lambda share, message: progress(start + span * share, f"{name}: {message}")

"""The slides' overfitting experiment: training and test accuracy as kernel PCA keeps more components."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.split import split_rows
from sllc_core.errors import SettingsError
from sllc_core.estimators.checks import check_count
from sllc_core.evaluation.methods import SIMILARITIES, Entrant, chosen_from
from sllc_core.progress import Progress, silent
from sllc_core.studies.comparison.protocol import PAPER, Protocol
from sllc_core.studies.comparison.results import Comparison, Summary
from sllc_core.studies.comparison.sweep import resume
from sllc_core.studies.workers import IN_PROCESS, Workers

COMPONENTS = (2, 5, 10, 20, 50, 100, 200)
DEFAULT_RUNS = 3


@dataclass(frozen=True, eq=False)
class Overfitting:
    comparisons: dict[int, Comparison]
    """By the number of components asked for. Each method is tuned afresh at each."""

    @property
    def complete(self) -> bool:
        return all(comparison.complete for comparison in self.comparisons.values())

    def curve(self, entrant: Entrant) -> dict[int, Summary]:
        """The points so far, each with `train_accuracy` and `accuracy`."""
        found = ((count, each.summaries.get(entrant)) for count, each in self.comparisons.items())
        return {count: summary for count, summary in found if summary}

    @property
    def notes(self) -> tuple[str, ...]:
        """Subsampling, skipped points, and where the data has fewer components than were asked for."""
        notes: list[str] = []
        for count, comparison in self.comparisons.items():
            notes += [*comparison.notes, *(f"At {count} components, {text}" for text in comparison.problems)]
            kept = [score.n_components or 0 for outcome in comparison.outcomes for score in outcome.scores]
            if kept and max(kept) < count:
                notes.append(
                    f"Of {count} components, at most {max(kept)} are not null, and only those are kept."
                )
        return tuple(dict.fromkeys(notes))


def overfitting(
    dataset: Dataset,
    protocol: Protocol = PAPER,
    *,
    components: Iterable[int] | None = None,
    methods: Iterable[str] = SIMILARITIES,
    runs: int = DEFAULT_RUNS,
    workers: Workers = IN_PROCESS,
    progress: Progress = silent,
    earlier: Sequence[Comparison] = (),
) -> Generator[Overfitting, None, None]:
    """Yields the curves so far. The kernel is Gaussian unless the protocol's is polynomial.

    Points that `earlier` comparisons on this dataset have finished are not run again.
    """
    n_train = len(split_rows(dataset, protocol.test_share, protocol.seed, protocol.recipe).train)
    counts = (
        [count for count in COMPONENTS if count < max(n_train, 3)] if components is None else [*components]
    )
    if not counts:
        raise SettingsError("Give at least one number of components.")
    for count in counts:
        check_count("Each number of components", count)
    kernel = "polynomial" if protocol.kernel == "polynomial" else "gaussian"
    protocols = {count: replace(protocol, kernel=kernel, n_components=count) for count in sorted(counts)}
    methods = chosen_from(methods, SIMILARITIES, "similarity")
    starts = [Comparison.empty(dataset, each, methods, runs).reusing(earlier) for each in protocols.values()]
    with closing(resume(starts, dataset, workers, progress)) as stages:
        for so_far in stages:
            yield Overfitting(dict(zip(protocols, so_far, strict=True)))

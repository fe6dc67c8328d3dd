"""A comparison of methods on one dataset, and its summary."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Self

import numpy as np

from sllc_core.arrays import Indices
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.split import split_rows
from sllc_core.evaluation import intervals
from sllc_core.evaluation.intervals import Estimate
from sllc_core.evaluation.methods import ALL_METHODS, REFERENCE, TITLES, Entrant, entrants
from sllc_core.evaluation.scores import Attempt, Score
from sllc_core.messages import counted
from sllc_core.studies.comparison.protocol import Protocol, runs_for

DEFAULT_RUNS = 10


@dataclass(frozen=True)
class Summary:
    """One entrant over the runs that it has finished. Sizes and times are means."""

    entrant: Entrant
    runs: int
    accuracy: Estimate
    difference: Estimate | None
    """This entrant minus SLLC's linear classifier, on the runs that both have finished."""
    train_accuracy: float
    size: float
    learn_seconds: float
    fit_seconds: float
    notes: tuple[str, ...]
    scores: tuple[Score, ...]
    """In order of run."""

    @property
    def multiplications(self) -> float:
        return fmean(score.multiplications for score in self.scores)


@dataclass(frozen=True, eq=False)
class Comparison:
    """The results of a comparison so far. It keeps no features, so it is cheap to hold on to."""

    dataset: str
    protocol: Protocol
    methods: tuple[str, ...]
    runs: int
    n_train: int
    test_labels: Indices
    """The first run's, sorted."""
    outcomes: tuple[Attempt, ...] = ()

    @classmethod
    def empty(cls, dataset: Dataset, protocol: Protocol, methods: tuple[str, ...], runs: int) -> Self:
        split = split_rows(dataset, protocol.test_share, protocol.seed_of(0), protocol.recipe)
        test_labels = np.sort(dataset.labels[split.test])
        return cls(dataset.name, protocol, methods, runs_for(dataset, runs), len(split.train), test_labels)

    def adding(self, outcomes: Iterable[Attempt]) -> Self:
        ordered = sorted(
            [*self.outcomes, *outcomes], key=lambda each: (each.run, ALL_METHODS.index(each.method))
        )
        return replace(self, outcomes=tuple(ordered))

    def reusing(self, earlier: Iterable["Comparison"]) -> Self:
        """Add to an empty comparison those of its points that others on the same data have finished."""
        finished = {
            (each.method, each.run): each
            for other in earlier
            if other.protocol == self.protocol
            for each in other.outcomes
            if each.method in self.methods and each.run < self.runs and not each.problem
        }
        return self.adding(finished.values())

    @property
    def n_test(self) -> int:
        return len(self.test_labels)

    @property
    def complete(self) -> bool:
        return len(self.outcomes) == self.runs * len(self.methods)

    @property
    def runs_done(self) -> int:
        """The number of runs that every method has finished."""
        return min(sum(each.method == method for each in self.outcomes) for method in self.methods)

    @property
    def splits_done(self) -> str:
        """The splits as a phrase: “10 splits”, or “4 of 10 splits” while some method has more to do."""
        return ("" if self.complete else f"{self.runs_done} of ") + counted(self.runs, "split")

    @cached_property
    def summaries(self) -> dict[Entrant, Summary]:
        """A summary of each entrant that has a result, in the order of a table."""
        return {
            entrant: self._summary(entrant) for entrant in entrants(self.methods) if self._by_run(entrant)
        }

    @property
    def differences(self) -> dict[Entrant, Estimate]:
        return {entrant: each.difference for entrant, each in self.summaries.items() if each.difference}

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(note for summary in self.summaries.values() for note in summary.notes))

    @property
    def problems(self) -> tuple[str, ...]:
        """Why some methods have no result on some runs."""
        counts = Counter((outcome.method, outcome.problem) for outcome in self.outcomes if outcome.problem)
        return tuple(
            f"{TITLES[method]} was skipped"
            + (f" on {count} of {self.runs} splits" if count < self.runs else "")
            + f". {problem}"
            for (method, problem), count in counts.items()
        )

    def _by_run(self, entrant: Entrant) -> dict[int, Score]:
        return {
            each.run: score for each in self.outcomes for score in each.scores if score.entrant == entrant
        }

    def _summary(self, entrant: Entrant) -> Summary:
        scores, difference = tuple(self._by_run(entrant).values()), self._difference(entrant)
        return Summary(
            entrant,
            len(scores),
            self._accuracy(scores).as_accuracy(),
            difference.as_difference() if difference else None,
            fmean(score.train_accuracy for score in scores),
            fmean(score.size for score in scores),
            fmean(score.learn_seconds for score in scores),
            fmean(score.fit_seconds for score in scores),
            tuple(dict.fromkeys(note for score in scores for note in score.notes)),
            scores,
        )

    def _accuracy(self, scores: tuple[Score, ...]) -> Estimate:
        if len(scores) > 1:
            return self._over_splits(score.accuracy for score in scores)
        right = scores[0].right()
        if self.protocol.balanced:
            return intervals.within_classes(right.astype(float), scores[0].labels())
        return intervals.binomial(int(right.sum()), len(right))

    def _difference(self, entrant: Entrant) -> Estimate | None:
        reference = self._by_run(REFERENCE)
        pairs = [(score, reference[run]) for run, score in self._by_run(entrant).items() if run in reference]
        if entrant == REFERENCE or not pairs:
            return None
        if len(pairs) > 1:
            return self._over_splits(ours.accuracy - theirs.accuracy for ours, theirs in pairs)
        ours, theirs = (score.right() for score in pairs[0])
        if self.protocol.balanced:
            return intervals.within_classes(ours.astype(float) - theirs, pairs[0][0].labels())
        return intervals.mcnemar(ours, theirs)

    def _over_splits(self, values: Iterable[float]) -> Estimate:
        return intervals.over_splits(np.fromiter(values, float), self.n_train, self.n_test)

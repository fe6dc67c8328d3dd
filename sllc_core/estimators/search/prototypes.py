"""The search with prototypes: the fewest that do as well as the best, learned again in every fold."""

from collections.abc import Sequence
from dataclasses import replace

from sllc_core.estimators.embedding import Embedding
from sllc_core.estimators.search.search import ONE_GUESS, Search, Trial, best_trial
from sllc_core.estimators.search.space import Candidate, Embedder
from sllc_core.evaluation.folds import Fold
from sllc_core.messages import counted

_MOST = 128


def automatic_counts(n_classes: int, n_rows: int) -> list[int]:
    """One, two, four, eight and sixteen a class."""
    return sorted({min(n_classes * 2**power, _MOST, n_rows) for power in range(5)})


def search_prototypes(
    search: Search, counts: Sequence[int], scalings: Sequence[str], normalizations: Sequence[str]
) -> tuple[list[Trial], Trial]:
    """Every trial, and the winner. The first scaling decides the count, and the others are tried at it."""
    trials: list[Trial] = []

    def validate(scaling: str, count: int, position: int) -> Trial:
        share = position / (len(counts) + len(scalings) - 1)
        found = _trials(search, scaling, count, normalizations, share)
        trials.extend(found)
        return best_trial(found)

    ladder: list[Trial] = []
    for position, count in enumerate(counts):
        ladder.append(validate(scalings[0], count, position))
        best = best_trial(ladder)
        overfits = len(ladder) > 2 and not any(trial.is_as_good_as(best) for trial in ladder[-2:])
        if overfits or best.loss * len(best.row_losses) <= ONE_GUESS:
            break
    count, fewest = next(pair for pair in zip(counts, ladder, strict=False) if pair[1].is_as_good_as(best))
    others = [validate(scaling, count, at) for at, scaling in enumerate(scalings[1:], len(counts))]
    return trials, best_trial([fewest, *others])


def _trials(
    search: Search, scaling: str, count: int, normalizations: Sequence[str], share: float
) -> list[Trial]:
    """Each fold is carried to its prototypes once. From there on it is a search without a kernel."""
    message = f"Trying {counted(count, 'prototype')}"

    def learn(fold: Fold) -> Fold:
        search.progress(share, message)
        return search.embedder.components(fold, Candidate(scaling, None, None, "unit", count))[0]

    as_they_are = Embedding(kernel="none", intercept=search.embedder.embedding.intercept, recipe="paper")
    onward = replace(
        search,
        folds=search.folds.through(learn),
        embedder=Embedder(as_they_are),
        progress=lambda *_: search.progress(share, message),
    )
    (start,) = onward.screen([Candidate("none", None, None, each) for each in normalizations])
    candidate = replace(start.candidate, scaling=scaling, n_prototypes=count)
    return [replace(trial, candidate=candidate) for trial in onward.walk(start, share, message)]

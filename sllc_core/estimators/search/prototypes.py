"""The search with prototypes: the fewest that do as well as the best, learned again in every fold."""

from collections.abc import Sequence
from dataclasses import replace

from sllc_core.estimators.embedding import Embedding
from sllc_core.estimators.search.search import ONE_GUESS, CVResult, Search, best_result
from sllc_core.estimators.search.space import Candidate, Embedder
from sllc_core.evaluation.folds import Fold
from sllc_core.messages import counted

_MOST = 128


def automatic_counts(n_classes: int, n_rows: int) -> list[int]:
    """List the numbers of prototypes to try: one, two, four, eight and sixteen a class."""
    return sorted({min(n_classes * 2**power, _MOST, n_rows) for power in range(5)})


def search_prototypes(
    search: Search, counts: Sequence[int], scalings: Sequence[str], normalizations: Sequence[str]
) -> tuple[list[CVResult], CVResult]:
    """Give every result and the winner. The first scaling decides the count; the others are tried at it."""
    results: list[CVResult] = []

    def validate(scaling: str, count: int, position: int) -> CVResult:
        share = position / (len(counts) + len(scalings) - 1)
        found = _results(search, scaling, count, normalizations, share)
        results.extend(found)
        return best_result(found)

    by_count: list[CVResult] = []
    for position, count in enumerate(counts):
        by_count.append(validate(scalings[0], count, position))
        best = best_result(by_count)
        overfits = len(by_count) > 2 and not any(result.is_as_good_as(best) for result in by_count[-2:])
        if overfits or best.loss * len(best.row_losses) <= ONE_GUESS:
            break
    count, fewest = next(pair for pair in zip(counts, by_count, strict=False) if pair[1].is_as_good_as(best))
    others = [validate(scaling, count, at) for at, scaling in enumerate(scalings[1:], len(counts))]
    return results, best_result([fewest, *others])


def _results(
    search: Search, scaling: str, count: int, normalizations: Sequence[str], share: float
) -> list[CVResult]:
    """Validate one count: learn each fold's prototypes once, then search as if there were no kernel."""
    message = f"Trying {counted(count, 'prototype')}"

    def learn(fold: Fold) -> Fold:
        search.progress(share, message)
        return search.embedder.components(fold, Candidate(scaling, None, None, "unit", count))[0]

    as_they_are = Embedding(kernel="none", intercept=search.embedder.embedding.intercept, recipe="paper")
    linear = replace(
        search,
        folds=search.folds.transformed(learn),
        embedder=Embedder(as_they_are),
        progress=lambda *_: search.progress(share, message),
    )
    (finalist,) = linear.screen([Candidate("none", None, None, each) for each in normalizations])
    candidate = replace(finalist.candidate, scaling=scaling, n_prototypes=count)
    return [replace(result, candidate=candidate) for result in linear.tune_cost(finalist, share, message)]

"""The search with prototypes: the fewest that do as well as the best, learned again in every fold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sllc_core.estimators.embedding import Scaling
from sllc_core.estimators.prototypes import learn_prototypes
from sllc_core.estimators.search.search import Search, Trial
from sllc_core.estimators.search.space import Candidate
from sllc_core.messages import counted

_MOST = 128
_ONE_GUESS = 0.25
"""The loss of one row that is left to chance. No smaller difference is worth more prototypes."""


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
        return _best(found)

    ladder: list[Trial] = []
    for position, count in enumerate(counts):
        ladder.append(validate(scalings[0], count, position))
        best = _best(ladder)
        overfits = len(ladder) > 2 and not any(is_as_good(trial, best) for trial in ladder[-2:])
        if overfits or best.loss * len(best.row_losses) <= _ONE_GUESS:
            break
    count, fewest = next(pair for pair in zip(counts, ladder, strict=False) if is_as_good(pair[1], best))
    others = [validate(scaling, count, at) for at, scaling in enumerate(scalings[1:], len(counts))]
    return trials, _best([fewest, *others])


def is_as_good(trial: Trial, best: Trial) -> bool:
    """Within one standard error of their difference, which is taken row by row."""
    differences = trial.row_losses - best.row_losses
    error = max(differences.std() / np.sqrt(len(differences)), _ONE_GUESS / len(differences))
    return bool(trial.loss <= best.loss + error)


def _best(trials: Sequence[Trial]) -> Trial:
    return min(trials, key=lambda trial: trial.loss)


def _trials(
    search: Search, scaling: str, count: int, normalizations: Sequence[str], share: float
) -> list[Trial]:
    """Each fold is carried to its prototypes once. From there on it is a search without a kernel."""
    embedding, message, folds = search.embedding, f"Trying {counted(count, 'prototype')}", []
    for fold in search.folds:
        search.progress(share, message)
        scaled = fold.mapped(Scaling.fit(fold.train, scaling))
        learned = learn_prototypes(
            scaled.train, scaled.train_labels, count, None, embedding.class_weight, embedding.random_state
        )
        folds.append(scaled.mapped(learned))
    onward = replace(search, folds=folds, progress=lambda *_: search.progress(share, message))
    (start,) = onward.screen([Candidate("none", None, None, each) for each in normalizations])
    candidate = replace(start.candidate, scaling=scaling, n_prototypes=count)
    return [replace(trial, candidate=candidate) for trial in onward.walk(start, share, message)]

"""The four similarities, tuned and fitted on one split, for drawing their maps side by side."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import numpy as np

from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.preparation import Preparation
from sllc_core.evaluation.methods import SIMILARITIES, TITLES, chosen_from
from sllc_core.evaluation.scores import Chosen, accuracy
from sllc_core.progress import Progress, silent
from sllc_core.run.embedded import Embedded
from sllc_core.run.fit import Outcome, evaluate
from sllc_core.run.similarity_map import MapView, principal_view
from sllc_core.studies.comparison.protocol import PAPER, Protocol, Trial
from sllc_core.studies.comparison.search import fit_setting, refit_linear, tune
from sllc_core.studies.comparison.sweep import tuning_conditions
from sllc_core.studies.comparison.workers import IN_PROCESS, Workers, run_tasks
from sllc_core.studies.failures import Failure, attempt


@dataclass(frozen=True, eq=False)
class FittedSimilarity:
    """The very model that the comparison scores, under the linear classifier, on its first run."""

    data: Embedded
    """Under the normalisation that validation chose for this method."""
    outcome: Outcome
    view: MapView
    accuracy: float
    chosen: Chosen
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class FittedSimilarities:
    protocol: Protocol
    fitted: dict[str, FittedSimilarity]
    problems: dict[str, str]
    """Why a method is missing from `fitted`."""


def _task(
    protocol: Protocol, method: str, dataset: Dataset, checkpoint: Callable[[], None]
) -> FittedSimilarity | Failure:
    with tuning_conditions():
        return attempt(_fit, method, Trial(dataset, protocol, 0, checkpoint))


def _fit(method: str, trial: Trial) -> FittedSimilarity:
    choice = tune(method, trial, knn=False)["linear"]
    fitted = fit_setting(method, trial, trial.final, choice.setting)
    linear = refit_linear(method, trial.protocol, fitted.learned, choice)
    points, (_, steps) = fitted.learned.fold, trial.embedded(trial.final, choice.setting.normalization)
    preparation = Preparation.fit(trial.dataset.take(trial.split.train), trial.dataset.layout)
    data = Embedded(trial.dataset, trial.split, preparation, steps, points.train, points.held, ())
    outcome = evaluate(TITLES[method], linear.classifiers, data)
    every_row = np.arange(len(data.train_labels))
    return FittedSimilarity(
        data,
        outcome,
        principal_view(outcome.classifiers, data.train, data.train_labels, every_row),
        accuracy(outcome.predictions, data.test_labels, trial.protocol.balanced),
        fitted.chosen | {"l1_penalty": linear.l1_penalty},
        fitted.notes,
    )


def fit_similarities(
    dataset: Dataset,
    protocol: Protocol = PAPER,
    *,
    methods: Iterable[str] = SIMILARITIES,
    workers: Workers = IN_PROCESS,
    progress: Progress = silent,
) -> Generator[FittedSimilarities, None, None]:
    """Yields the similarities so far, after each one."""
    names = chosen_from(methods, SIMILARITIES, "similarity")
    _ = Trial(dataset, protocol, 0).split  # refuses data that no method could use
    fitted: dict[str, FittedSimilarity] = {}
    problems: dict[str, str] = {}

    def checkpoint() -> None:
        done = len(fitted) + len(problems)
        progress(done / len(names), f"{done} of {len(names)} similarities tuned")

    tasks = [partial(_task, protocol, name) for name in names]
    with closing(run_tasks(tasks, dataset, workers, checkpoint)) as results:
        for position, result in results:
            if isinstance(result, Failure):
                problems[names[position]] = result.reason
            else:
                fitted[names[position]] = result
            yield FittedSimilarities(
                protocol, {name: fitted[name] for name in names if name in fitted}, {**problems}
            )
            checkpoint()

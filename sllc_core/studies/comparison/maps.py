"""The four similarities, tuned and fitted on one split, for drawing their maps side by side."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.preparation import Preparation
from sllc_core.evaluation.methods import SIMILARITIES, TITLES
from sllc_core.evaluation.scores import Chosen, accuracy
from sllc_core.progress import Progress, silent
from sllc_core.run.embedded import Embedded
from sllc_core.run.fit import Outcome, evaluate
from sllc_core.studies.comparison.protocol import PAPER, Protocol, Trial
from sllc_core.studies.comparison.search import fit_setting, refit_linear, tune
from sllc_core.studies.comparison.sweep import tuning_conditions
from sllc_core.studies.failures import Failure, attempt


@dataclass(frozen=True, eq=False)
class FittedSimilarity:
    """The very model that the comparison scores, under the linear classifier, on its first run."""

    data: Embedded
    """Under the normalisation that validation chose for this method."""
    outcome: Outcome
    accuracy: float
    chosen: Chosen
    notes: tuple[str, ...]


def _fit(method: str, trial: Trial) -> FittedSimilarity:
    choice = tune(method, trial, knn=False)["linear"]
    fitted = fit_setting(method, trial, trial.final, choice.setting)
    linear = refit_linear(method, trial.protocol, fitted.learned, choice)
    points, (_, steps) = fitted.learned.fold, trial.embedded(trial.final, choice.setting.normalization)
    preparation = Preparation.fit(
        trial.dataset.take(trial.split.train), trial.dataset.layout, trial.protocol.recipe
    )
    data = Embedded(trial.dataset, trial.split, preparation, steps, points.train, points.held, ())
    outcome = evaluate(TITLES[method], linear.classifiers, data)
    return FittedSimilarity(
        data,
        outcome,
        accuracy(outcome.predictions, data.test_labels, trial.protocol.balanced),
        fitted.chosen | {"l1_penalty": linear.l1_penalty},
        fitted.notes,
    )


def fit_similarities(
    dataset: Dataset, protocol: Protocol = PAPER, *, progress: Progress = silent
) -> Iterator[tuple[str, FittedSimilarity | Failure]]:
    """Each method in turn, with its similarity or the reason that it has none."""
    total = len(SIMILARITIES)
    for done, method in enumerate(SIMILARITIES):
        checkpoint = partial(progress, done / total, f"{done} of {total} similarities tuned")
        trial = Trial(dataset, protocol, 0, checkpoint)
        _ = trial.split  # refuses data that no method could use
        with tuning_conditions():
            fitted = attempt(_fit, method, trial)
        yield method, fitted

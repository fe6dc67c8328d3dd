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
from sllc_core.studies.comparison.protocol import PAPER, Protocol, Repetition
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


def _fit(method: str, repeat: Repetition) -> FittedSimilarity:
    choice = tune(method, repeat, knn=False)["linear"]
    fitted = fit_setting(method, repeat, repeat.final, choice.setting)
    linear = refit_linear(method, repeat.protocol, fitted.learned, choice)
    points, steps = fitted.learned.fold, fitted.steps
    preparation = Preparation.fit(
        repeat.dataset.take(repeat.split.train), repeat.dataset.layout, repeat.protocol.recipe
    )
    data = Embedded(repeat.dataset, repeat.split, preparation, steps, points.train, points.held, ())
    outcome = evaluate(TITLES[method], linear.classifiers, data)
    return FittedSimilarity(
        data,
        outcome,
        accuracy(outcome.predictions, data.test_labels, repeat.protocol.balanced),
        fitted.chosen | {"l1_penalty": linear.l1_penalty},
        fitted.notes,
    )


def fit_similarities(
    dataset: Dataset, protocol: Protocol = PAPER, *, progress: Progress = silent
) -> Iterator[tuple[str, FittedSimilarity | Failure]]:
    """Each method in turn, with its similarity or the reason that it has none."""
    total = len(SIMILARITIES)
    for done, method in enumerate(SIMILARITIES):
        repeat = Repetition(dataset, protocol, 0)
        _ = repeat.split  # refuses data that no method could use
        with tuning_conditions(partial(progress, done / total, f"{done} of {total} similarities tuned")):
            fitted = attempt(_fit, method, repeat)
        yield method, fitted

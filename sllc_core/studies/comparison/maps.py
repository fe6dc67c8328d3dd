"""The four similarities, tuned and fitted on one split, for drawing their maps side by side."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass

from sllc_core.arrays import Indices, Rows
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.split import Split
from sllc_core.estimators.sparse_classifier import SparseSimilarityClassifier
from sllc_core.progress import Progress, silent
from sllc_core.similarity import Similarity
from sllc_core.studies.comparison.folds import Trial
from sllc_core.studies.comparison.learners import learn
from sllc_core.studies.comparison.methods import SIMILARITIES, chosen_from
from sllc_core.studies.comparison.protocol import PAPER, Protocol
from sllc_core.studies.comparison.scores import Chosen
from sllc_core.studies.comparison.search import refit_linear, tune
from sllc_core.studies.comparison.sweep import explained, tuning_conditions
from sllc_core.studies.comparison.workers import IN_PROCESS, Workers, run_tasks


@dataclass(frozen=True, eq=False)
class FittedSimilarity:
    """The very model that the comparison scores, under the linear classifier, on its first run."""

    similarities: list[Similarity]
    """One for each two-class problem, like `classifiers`. Only SLLC's differ from class to class."""
    classifiers: list[SparseSimilarityClassifier]
    train_points: Rows
    """In the unit ball, under the normalisation that validation chose for this method."""
    test_points: Rows
    test_predictions: Indices
    accuracy: float
    chosen: Chosen
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class FittedSimilarities:
    split: Split
    fitted: dict[str, FittedSimilarity]
    problems: dict[str, str]
    """Why a method is missing from `fitted`."""


@dataclass(frozen=True)
class FitTask:
    protocol: Protocol
    method: str

    def __call__(self, dataset: Dataset, checkpoint: Callable[[], None]) -> FittedSimilarity:
        trial = Trial(dataset, self.protocol, 0, checkpoint)
        with tuning_conditions():
            choice = tune(self.method, trial, knn=False)["linear"]
            learned = learn(self.method, trial.final, choice.setting)
            fit = refit_linear(self.method, learned, choice)
            predictions = learned.linear_predictions(fit.classifiers, learned.points.held_out)
        return FittedSimilarity(
            learned.similarities * (len(fit.classifiers) // len(learned.similarities)),
            fit.classifiers,
            learned.points.train,
            learned.points.held_out,
            predictions,
            trial.final.accuracy(predictions),
            learned.chosen | {"l1_penalty": fit.l1_penalty},
            learned.notes,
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
    split = Trial(dataset, protocol, 0).split
    fitted: dict[str, FittedSimilarity] = {}
    problems: dict[str, str] = {}

    def checkpoint() -> None:
        done = len(fitted) + len(problems)
        progress(done / len(names), f"{done} of {len(names)} similarities tuned")

    tasks = [FitTask(protocol, name) for name in names]
    with closing(run_tasks(tasks, dataset, workers, checkpoint)) as results:
        for position, result in results:
            if isinstance(result, Exception):
                problems[names[position]] = explained(result)
            else:
                fitted[names[position]] = result
            yield FittedSimilarities(
                split, {name: fitted[name] for name in names if name in fitted}, {**problems}
            )
            checkpoint()

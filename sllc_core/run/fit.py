"""One fitted run, stage by stage: SLLC beside cosine, on one split of one dataset."""

import warnings
from collections.abc import Callable, Hashable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from sllc_core.arrays import Indices, Vector
from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import SLLCWarning
from sllc_core.estimators.fitted import Fitted, check_threshold
from sllc_core.estimators.held_out import held_out_scores
from sllc_core.estimators.one_against_rest import (
    all_landmarks,
    class_scores,
    learn_similarities,
    select_landmarks,
    winners,
)
from sllc_core.estimators.recipe.beta import choose_beta
from sllc_core.estimators.sllc import SLLC
from sllc_core.estimators.sparse_classifier import CosineSimilarity, SparseSimilarityClassifier
from sllc_core.evaluation import scores
from sllc_core.evaluation.intervals import accuracy_interval
from sllc_core.evaluation.probabilities import Calibration, HeldOut
from sllc_core.messages import counted, quoted
from sllc_core.progress import Progress, silent
from sllc_core.run.data import chosen_rows, describing
from sllc_core.run.embedded import Embedded, Groundwork, embed
from sllc_core.run.setting import Stage
from sllc_core.run.settings import Settings
from sllc_core.run.stage_cache import StageCache
from sllc_core.similarity import Similarity

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Outcome:
    name: str
    classifiers: tuple[SparseSimilarityClassifier, ...]
    """One for two classes, else one a class."""
    landmarks: Indices
    """Positions among the training rows."""
    predictions: Indices
    """For the test rows, whose true classes are `labels`."""
    labels: Indices
    confusion: Indices
    """Test rows by true class (rows) and predicted class (columns)."""
    train_accuracy: float
    threshold: float
    """Of two classes, the second wins above this score."""

    @property
    def n_errors(self) -> int:
        return len(self.predictions) - int(np.trace(self.confusion))

    @property
    def accuracy(self) -> float:
        return scores.accuracy(self.predictions, self.labels)

    @property
    def balanced_accuracy(self) -> float:
        return scores.accuracy(self.predictions, self.labels, balanced=True)

    @property
    def interval(self) -> tuple[float, float]:
        """The exact (Clopper–Pearson) 95% interval of the accuracy."""
        return accuracy_interval(int(np.trace(self.confusion)), len(self.predictions))


def evaluate(
    name: str, classifiers: Sequence[SparseSimilarityClassifier], data: Embedded, threshold: float = 0.0
) -> Outcome:
    on_train, on_test = (
        winners(class_scores(classifiers, rows) - threshold) for rows in (data.train, data.test)
    )
    return Outcome(
        name,
        tuple(classifiers),
        all_landmarks(classifiers),
        on_test,
        data.test_labels,
        scores.confusion(on_test, data.test_labels, len(data.dataset.classes)),
        scores.accuracy(on_train, data.train_labels),
        threshold,
    )


@dataclass(frozen=True, eq=False)
class Stages:
    """Where results are kept that depend on the embedded data, but on no later setting."""

    cache: StageCache
    key: Hashable

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.cache.get((self.key, key), compute)

    def __contains__(self, key: Hashable) -> bool:
        return (self.key, key) in self.cache


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    settings: Settings
    data: Embedded
    similarities: tuple[SLLC, ...]
    """One for two classes, else one a class."""
    sllc: Outcome
    fitted: Fitted
    """The fitted record, without probabilities, which `calibrated` adds."""
    stages: Stages
    _cosine: list[Outcome] = field(default_factory=list, init=False)
    """Cosine, once fitted. A `cached_property`'s lock in Python 3.11 would make all runs wait for one."""

    def __repr__(self) -> str:
        results = (
            f"{each.name} {each.accuracy:.1%} with {counted(len(each.landmarks), 'landmark')}"
            for each in self.ready_outcomes
        )
        return f"<Run on {quoted(self.dataset.name)}: {', '.join(results)}>"

    @property
    def cosine(self) -> Outcome:
        """The baseline, fitted on first use. It can take far longer than SLLC."""
        return self.fit_cosine()

    def fit_cosine(self, progress: Progress = silent) -> Outcome:
        def fit() -> Outcome:
            progress(0.6, "Choosing cosine's landmarks")
            cosine = [CosineSimilarity().fit(self.data.train)]
            return evaluate("Cosine", _landmarks(cosine, self.data, self.settings), self.data)

        if not self._cosine:
            self._cosine.append(self.stages.get(self.cosine_key, fit))
        return self._cosine[0]

    @property
    def cosine_key(self) -> Hashable:
        return "cosine", self.settings.key(Stage.LANDMARKS)

    @property
    def has_cosine(self) -> bool:
        """Whether this run has taken its baseline. Another thread's fit does not change the answer."""
        return bool(self._cosine)

    @property
    def ready_outcomes(self) -> tuple[Outcome, ...]:
        return self.sllc, *self._cosine[:1]

    @property
    def dataset(self) -> Dataset:
        return self.data.dataset

    @property
    def outcomes(self) -> tuple[Outcome, Outcome]:
        return self.sllc, self.cosine

    @property
    def resolved(self) -> Settings:
        """The settings, with an automatic β written out."""
        return replace(self.settings, beta=float(self.similarities[0].beta))

    @property
    def held_out(self) -> HeldOut:
        """The training rows' out-of-fold scores, fitted on first use."""
        data, settings = self.data, self.resolved

        def fit() -> HeldOut:
            rows, embedding = data.prepared(data.split.train), settings.embedding()
            return held_out_scores(
                rows, data.train_labels, embedding, data.steps, self.similarities, settings.l1_penalty
            )

        return self.stages.get(("held out", settings.key(Stage.LEARNER | Stage.LANDMARKS)), fit)

    def calibrated(self) -> Fitted:
        """Give `fitted`, with probabilities."""
        key = "slopes", self.resolved.key(Stage.LEARNER | Stage.LANDMARKS)
        return replace(self.fitted, calibration=self.stages.get(key, lambda: Calibration.fit(self.held_out)))

    def record(self) -> dict[str, Any]:
        """Every setting, and `data_seed` if the data was generated from another seed than theirs."""
        seed = self.dataset.provenance.seed
        own_seed = {} if seed in (None, self.settings.seed) else {"data_seed": seed}
        return asdict(self.settings.explicit()) | own_seed

    def positive_class(self, problem: int) -> int:
        """The class that is the label +1 for `similarities[problem]`."""
        return 1 if len(self.similarities) == 1 else problem

    def signs(self, problem: int) -> Vector:
        """The training rows' labels, as ±1, for `similarities[problem]`."""
        return np.where(self.data.train_labels == self.positive_class(problem), 1.0, -1.0)


def fit_run(
    dataset: Dataset, settings: Settings, cache: StageCache | None = None, progress: Progress = silent
) -> Run:
    """Fit the stages that `SLLCClassifier` chains, each cached apart.

    Only the rows of `settings.classes` are used. The run's settings name the dataset that was given.
    With a cache, a change of β repeats neither kernel PCA nor the cosine baseline.

    >>> from sllc_core import Settings, fit_run, load_builtin
    >>> run = fit_run(load_builtin("moons"), Settings())
    >>> run.sllc.accuracy > 0.9, len(run.sllc.landmarks)
    (True, 1)
    """
    run = fit_sllc(dataset, settings, cache, progress)
    run.fit_cosine(progress)
    return run


def fit_sllc(
    dataset: Dataset,
    settings: Settings,
    cache: StageCache | None = None,
    progress: Progress = silent,
    lent: Groundwork | None = None,
) -> Run:
    """Fit a run as `fit_run` does, but without waiting for cosine. A draft is `lent` its groundwork."""
    cache = cache or StageCache()
    dataset = chosen_rows(dataset, settings, cache)
    settings = describing(dataset, settings)
    stages = Stages(
        cache, (dataset.fingerprint, settings.key(Stage.SPLIT | Stage.EMBEDDING), lent and lent.key)
    )
    check_settings(dataset, settings)

    def stage(key: Hashable, share: float, message: str, compute: Callable[[], T]) -> T:
        def announced() -> T:
            progress(share, message)
            return compute()

        return stages.get(key, announced)

    data = stage("data", 0.1, "Embedding the rows", lambda: embed(dataset, settings, cache, lent))
    labels, resolved = data.train_labels, settings
    if settings.beta is None:
        choose = partial(choose_beta, data.train, labels, settings.learner(), settings.recipe, data.cost)
        resolved = replace(
            settings, beta=stage(("β", settings.key(Stage.LEARNER)), 0.2, "Choosing β", choose)
        )
    learned = stage(
        ("A", resolved.key(Stage.LEARNER)),
        0.3,
        "Learning A",
        lambda: tuple(learn_similarities(resolved.learner(), data.train, labels)),
    )
    key = resolved.key(Stage.LEARNER | Stage.LANDMARKS)
    classifiers = stage(
        ("landmarks", key), 0.5, "Choosing SLLC's landmarks", lambda: _landmarks(learned, data, settings)
    )
    sllc = stages.get(
        ("SLLC", key, settings.threshold), lambda: evaluate("SLLC", classifiers, data, settings.threshold)
    )
    numbers, is_sparse = dataset.source_rows[data.split.train], sparse.issparse(dataset.features)
    fitted = Fitted.of(data.steps, learned, classifiers, numbers, labels, is_sparse=is_sparse)
    fitted = replace(fitted, threshold=settings.threshold, rows_held=fitted.rows_held or data.rare_values)
    return Run(settings, data, learned, sllc, fitted, stages)


def check_settings(dataset: Dataset, settings: Settings) -> None:
    """Refuse a threshold that the dataset's classes cannot take."""
    check_threshold(settings.threshold, 1 if len(dataset.classes) == 2 else len(dataset.classes))


def _landmarks(
    similarities: Sequence[Similarity], data: Embedded, settings: Settings
) -> list[SparseSimilarityClassifier]:
    return select_landmarks(
        similarities, data.train, data.train_labels, settings.l1_penalty, settings.class_weight
    )


def set_up_front_end() -> None:
    """Mute the warnings that `run_notices` gives, and keep BLAS to one thread, as more crawl under load."""
    from sklearn.exceptions import ConvergenceWarning

    for category in (SLLCWarning, ConvergenceWarning):
        warnings.filterwarnings("ignore", category=category)
    threadpool_limits(1)

"""The experiments behind the lessons, small enough to follow a slider."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from sllc_core.arrays import Indices, Matrix, Rows, Vector, dense, squared_norms
from sllc_core.baselines.lmnn import LMNN
from sllc_core.baselines.neighbours import most_similar
from sllc_core.baselines.rival import Rival
from sllc_core.baselines.svm import fit_svm
from sllc_core.estimators.cost import embedding_cost, scoring_cost
from sllc_core.estimators.kernel_map import mean_distance
from sllc_core.evaluation.folds import Fold, make_folds
from sllc_core.evaluation.methods import SIMILARITY_TITLES
from sllc_core.evaluation.scores import accuracy, best_of
from sllc_core.run.setting import Stage
from sllc_core.run.settings import Settings
from sllc_core.studies.comparison.protocol import Protocol
from sllc_core.studies.learned import QUICK_TOLERANCE, baseline, check_width, learn
from sllc_core.studies.theory.problem import (
    Problem,
    Sample,
    cached,
    counts_up_to,
    learn_image,
    reasonable_mean,
    wide_embedding,
)

NEIGHBOURS = 3
MOST_ROWS = 600
_MOST_COMPONENTS = 100
GAMMAS = (0.01, 0.1, 1.0)
PRODUCTS = 10.0 ** np.arange(-7, 0)
"""The values of βγ² at which each γ is tried."""
DRAWS = 8
WIDTHS = (0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 7.0, 10.0)
"""The values of σ that are tried."""


@dataclass(frozen=True)
class Result:
    """One method's accuracies and size."""

    name: str
    linear_train: float
    linear_test: float
    knn_test: float
    landmarks: int


@dataclass(frozen=True, eq=False)
class Growth:
    """Each method's entries as the embedding keeps more dimensions."""

    unit: str
    counts: Indices
    entries: dict[str, list[Result]]


def few_rows(problem: Problem) -> Sample:
    """The training rows for LMNN and ITML, which need them dense and narrow."""
    check_width("LMNN", problem.train.rows, "or press Start over")
    return _dense(problem.train.at_most(MOST_ROWS))


def learner(name: str, settings: Settings) -> Any:
    return settings.learner() if name == "SLLC" else baseline(name, settings.seed, tol=QUICK_TOLERANCE)


def contest(problem: Problem) -> list[Result]:
    """The four similarities under both classifiers, on one split and without tuning."""
    train, test = few_rows(problem), _dense(problem.few_test)
    return [_cached_entry(problem, "contest", name, train, test) for name in SIMILARITY_TITLES]


def growth(problem: Problem) -> Growth:
    wide = wide_embedding(problem, len(few_rows(problem)), _MOST_COMPONENTS)
    counts = wide.counts(5)
    sides = {count: [_dense(side) for side in wide.leading(count)] for count in counts}
    entries = {
        name: [_cached_entry(problem, f"growth {count}", name, *sides[count]) for count in counts]
        for name in SIMILARITY_TITLES
    }
    return Growth(wide.unit, counts, entries)


def _dense(sample: Sample) -> Sample:
    return Sample(dense(sample.rows), sample.signs)


def _cached_entry(problem: Problem, key: str, name: str, train: Sample, test: Sample) -> Result:
    using = Stage.LEARNER | Stage.LANDMARKS if name == "SLLC" else Stage.LANDMARKS
    return problem.cached((key, name), partial(_entry, name, problem.settings, train, test), using)


def _entry(name: str, settings: Settings, train: Sample, test: Sample) -> Result:
    fold = Fold(train.rows, train.signs, test.rows, test.signs)
    learned = learn(learner(name, settings), fold)
    linear = learned.linear(settings.l1_penalty, settings.class_weight)
    return Result(
        name,
        accuracy(linear.predict(train.rows), train.signs),
        accuracy(linear.predict(test.rows), test.signs),
        accuracy(learned.knn_predictions(test.rows, NEIGHBOURS), test.signs),
        linear.n_landmarks,
    )


@dataclass(frozen=True, eq=False)
class RowModel:
    """A classifier that compares a new row with a few training rows, and the multiplications in that."""

    name: str
    noun: str
    rows: Indices
    """Positions among the training rows."""
    scores: Callable[[Rows], Vector]
    """Of rows in the features' own units."""
    accuracy: float
    embedding: int
    comparing: int

    @property
    def cost(self) -> int:
        return self.embedding + self.comparing


def svm_and_sllc(problem: Problem) -> tuple[RowModel, RowModel]:
    """A tuned RBF SVM, and SLLC."""
    steps, classifier = problem.run.data.steps, problem.run.sllc.classifiers[problem.index]
    test = problem.few_test
    return _rbf_svm(problem), RowModel(
        "SLLC",
        "landmark",
        classifier.landmark_indices_,
        lambda rows: classifier.decision_function(steps(rows)),
        test.accuracy(classifier.decision_function(test.rows)),
        embedding_cost(steps),
        scoring_cost(classifier.weights_, problem.learner.matrix_),
    )


@cached(Stage.LANDMARKS, without=("l1_penalty",))
def _rbf_svm(problem: Problem) -> RowModel:
    """Tune an RBF SVM on the scaled features, with Compare's grid of widths and costs."""
    data, settings, scale = problem.run.data, problem.settings, problem.run.data.steps.scaling
    used, tested = problem.train.positions(problem.most_rows), problem.test.positions(len(problem.few_test))
    rows, signs = scale(data.prepared(data.split.train[used])), problem.train.signs[used]
    distance = mean_distance(rows)

    def fitted(rows: Rows, signs: Vector, width: float, cost: float) -> Rival:
        return fit_svm(rows, signs, cost, width * distance, settings.class_weight, settings.seed)

    def validated(*tried: float) -> float:
        predicted = folds.predict(
            lambda fold: fitted(fold.train, fold.train_labels, *tried).predict(fold.held)
        )
        return accuracy(predicted, folds.held_labels)

    folds = make_folds(rows, signs, 3, settings.seed, keep_copies=settings.recipe == "auto")
    scored = [
        (validated(*tried), tried) for tried in product(Protocol.rbf_svm_widths, Protocol.rbf_svm_costs)
    ]
    svm = fitted(rows, signs, *best_of(scored)[1])
    predicted = svm.predict(scale(data.prepared(data.split.test[tested])))
    return RowModel(
        "RBF SVM",
        "support vector",
        used[svm.model.support_],
        lambda rows: svm.model.decision_function(scale(rows)),
        accuracy(predicted, problem.test.signs[tested]),
        0,
        svm.multiplications,
    )


@dataclass(frozen=True, eq=False)
class Spectra:
    """Eigenvalues, largest first, each divided by its matrix's largest in size."""

    lmnn: LMNN
    of_distance: Vector
    of_similarity: Vector
    """Of (A + Aᵀ)/2, the part of A that xᵀAx sees."""
    triplets: int
    """LMNN's constraints: a row, one of its target neighbours, and a row of the other class."""
    anchor: Indices
    """The position of the training row of the class +1 that is nearest to that class's mean."""


@dataclass(frozen=True)
class NeighbourVote:
    """k-NN by largest K_A, on test rows."""

    distinct_sets: int
    agreement: float
    """With the linear classifier."""
    accuracy: float
    linear_accuracy: float


def spectra(problem: Problem) -> Spectra:
    train = few_rows(problem)
    lmnn = problem.cached(
        "LMNN", lambda: learner("LMNN", problem.settings).fit(train.rows, train.signs), Stage.NONE
    )
    matrix = problem.learner.A_
    sizes = np.unique(train.signs, return_counts=True)[1]
    triplets = int(np.sum(sizes * np.minimum(sizes - 1, NEIGHBOURS) * (len(train) - sizes)))
    members = np.flatnonzero(train.signs == train.signs.max())
    central = members[[squared_norms(train.rows[members] - train.rows[members].mean(axis=0)).argmin()]]
    return Spectra(
        lmnn,
        _eigenvalues(lmnn.get_mahalanobis_matrix()),
        _eigenvalues((matrix + matrix.T) / 2),
        triplets,
        problem.train.positions(MOST_ROWS)[central],
    )


def neighbour_vote(problem: Problem) -> NeighbourVote:
    test = problem.few_test
    neighbours = most_similar(problem.learner, test.rows, problem.train.rows, NEIGHBOURS)
    votes = neighbours.votes((problem.train.signs > 0).astype(np.intp), 2) @ np.array([-1.0, 1.0])
    linear = problem.run.sllc.classifiers[problem.index].decision_function(test.rows)
    return NeighbourVote(
        len(np.unique(np.sort(neighbours.indices, axis=1), axis=0)),
        float(np.mean((votes > 0) == (linear > 0))),
        test.accuracy(votes),
        test.accuracy(linear),
    )


def _eigenvalues(symmetric: Matrix) -> Vector:
    values = np.linalg.eigvalsh(symmetric)[::-1]
    return (values / (np.abs(values).max() or 1.0)).round(9) + 0.0


@dataclass(frozen=True, eq=False)
class Draws:
    """Accuracy and μ's angle, by the number of reasonable points (rows) and the draw (columns)."""

    counts: Indices
    accuracy: Matrix
    angles: Matrix
    """In degrees, between μ and the μ of all the rows."""


@cached(without=("beta", "gamma"))
def accuracy_by_product(problem: Problem) -> Matrix:
    """Test accuracy, by `GAMMAS` (rows) and `PRODUCTS` (columns)."""

    def solved(gamma: float, knob: float) -> float:
        settings = replace(problem.settings, beta=knob / gamma**2, gamma=gamma)
        return _accuracy(problem, learn_image(problem.few_train, settings))

    return np.array([[solved(gamma, knob) for knob in PRODUCTS] for gamma in GAMMAS])


def accuracy_by_width(problem: Problem) -> Matrix:
    """Training and test accuracy (columns) at each of `WIDTHS`, with the rows embedded afresh for each."""
    run, split = problem.run, problem.run.data.split

    def side(sample: Sample, rows: Indices, most: int) -> Sample:
        positions = sample.positions(most)
        return Sample(run.data.prepared(rows[positions]), sample.signs[positions])

    def measured() -> Matrix:
        sides = (
            side(problem.train, split.train, MOST_ROWS),
            side(problem.test, split.test, len(problem.few_test)),
        )
        return np.array([_at_width(replace(problem.settings, sigma=sigma), *sides) for sigma in WIDTHS])

    stages = Stage.SPLIT | Stage.EMBEDDING | Stage.LEARNER
    key = "widths", run.dataset.fingerprint, problem.index, problem.settings.key(stages, without=("sigma",))
    return run.stages.cache.get(key, measured)


def _at_width(settings: Settings, train: Sample, test: Sample) -> list[float]:
    embedding = settings.embedding().fit(train.rows, train.signs)
    sides = [Sample(embedding.transform(each.rows), each.signs) for each in (train, test)]
    image = learn_image(sides[0], settings)
    return [each.accuracy(each.rows @ image) for each in sides]


@cached(without=("reasonable_fraction",))
def reasonable_draws(problem: Problem) -> Draws:
    train = problem.few_train
    counts = counts_up_to(1, len(train), 7)

    def trial(count: int, draw: int) -> tuple[float, float]:
        mean = reasonable_mean(train, count / len(train), draw)
        return _accuracy(problem, learn_image(train, problem.settings, mean)), mean_angle(problem, mean)

    trials = np.array([[trial(count, draw) for draw in range(DRAWS)] for count in counts])
    return Draws(counts, trials[..., 0], trials[..., 1])


def mean_angle(problem: Problem, mean: Vector) -> float:
    """The angle in degrees between `mean` and the μ of all the training rows; 90 if either is 0."""
    whole = problem.train.signs @ problem.train.rows
    lengths = np.linalg.norm(mean) * np.linalg.norm(whole)
    return float(np.degrees(np.arccos(np.clip(mean @ whole / lengths if lengths else 0, -1, 1))))


def _accuracy(problem: Problem, image: Vector) -> float:
    """Test accuracy by the sign of g(x), with no landmarks."""
    return problem.few_test.accuracy(problem.few_test.rows @ image)

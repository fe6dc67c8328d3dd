"""Tune a similarity for each classifier on validation rows, refit it on all training rows, and score it."""

import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from sllc_core.arrays import Indices
from sllc_core.baselines.mahalanobis import MahalanobisSimilarity
from sllc_core.errors import SolverError
from sllc_core.estimators.cost import comparing_cost, embedding_cost, prediction_cost
from sllc_core.estimators.one_against_rest import all_landmarks, two_class_problems
from sllc_core.estimators.search.path import beta_at_unit_cost
from sllc_core.estimators.sllc import SLLC
from sllc_core.estimators.sparse_classifier import SparseSimilarityClassifier
from sllc_core.evaluation.folds import Fold
from sllc_core.evaluation.methods import ON_PROTOTYPES, TITLES, Entrant
from sllc_core.evaluation.scores import Chosen, Score, accuracy, best_of, measured
from sllc_core.studies.comparison.protocol import Protocol, Trial
from sllc_core.studies.learned import QUICK_TOLERANCE, Learned, baseline, learn

COLLAPSE = 0.05
"""A refit has collapsed if its training accuracy is this far below the accuracy that validation promised."""


@dataclass(frozen=True)
class Setting:
    normalization: str
    freedom: float
    """How closely the similarity may fit: SLLC's C, LMNN's steps or ITML's slack cost. Cosine ignores it."""
    n_prototypes: int | None = None


def settings_to_try(method: str, trial: Trial) -> list[Setting]:
    protocol = trial.protocol
    grids = {"sllc": protocol.sllc_costs, "lmnn": protocol.lmnn_steps, "itml": protocol.itml_slack_costs}
    grid = grids.get(ON_PROTOTYPES.get(method, method), (0.0,))
    if method not in ON_PROTOTYPES:
        return [Setting(*pair) for pair in product(protocol.normalizations, grid)]
    counts = [each * len(trial.dataset.classes) for each in protocol.prototypes_per_class]
    counts = [protocol.n_prototypes] if protocol.n_prototypes else counts
    return [Setting(protocol.normalizations[0], freedom, count) for count, freedom in product(counts, grid)]


def penalties_to_try(method: str, protocol: Protocol) -> tuple[float, ...]:
    """SLLC's similarity has rank one, so a larger λ could only shrink or remove its one landmark."""
    is_sllc = ON_PROTOTYPES.get(method, method) == "sllc"
    return (min(protocol.l1_penalties),) if is_sllc else protocol.l1_penalties


@dataclass(frozen=True, eq=False)
class Fitted:
    learned: Learned
    chosen: Chosen
    notes: tuple[str, ...]
    seconds: float
    """Without the embedding, which all methods share."""


def fit_setting(method: str, trial: Trial, fold: Fold, setting: Setting) -> Fitted:
    """`fold` is one of the trial's two."""
    points, _ = trial.embedded(fold, setting.normalization, setting.n_prototypes)
    started = time.thread_time()
    return Fitted(
        *_fit(ON_PROTOTYPES.get(method, method), trial, points, setting), time.thread_time() - started
    )


def _fit(
    method: str, trial: Trial, points: Fold, setting: Setting
) -> tuple[Learned, Chosen, tuple[str, ...]]:
    protocol, rows = trial.protocol, len(points.train_labels)
    chosen: Chosen = {"normalization": setting.normalization}
    if setting.n_prototypes:
        chosen["n_prototypes"] = setting.n_prototypes
    if method == "sllc":
        learners = _fit_sllc(trial, points, setting.freedom)
        chosen["C"] = setting.freedom
        if len(learners) == 1:
            chosen |= {"beta": learners[0].beta, "gamma": learners[0].gamma}
        return Learned(points, learners), chosen, ()
    learner = baseline(TITLES[method], trial.seed, tol=QUICK_TOLERANCE)
    if method == "cosine":
        return learn(learner, points), chosen, ()
    if method == "lmnn":
        chosen["max_iter"] = steps = int(setting.freedom)
        learner.set_params(n_neighbors=protocol.n_neighbors, max_rows=protocol.lmnn_rows, max_iter=steps)
        learned, used = learn(learner, points), learner.n_rows_used_
        note = f"LMNN learned its distance from {used:,} of the {rows:,} training rows."
    else:
        chosen["slack_cost"] = learner.slack_cost = setting.freedom
        learned, used = learn(learner, points), learner.n_pairs_drawn_
        note = f"ITML learned from {used:,} random pairs of the {rows:,} training rows."
    return learned, chosen, (note,) if used < rows else ()


def _fit_sllc(trial: Trial, points: Fold, cost: float) -> list[SLLC]:
    """Each two-class problem gets the β that gives it this C."""
    learners = []
    for problem in two_class_problems(points.train_labels, trial.protocol.class_weight):
        learner = SLLC(random_state=trial.seed, class_weight=problem.class_weight)
        learner.beta = beta_at_unit_cost(points.train, problem.labels, learner) / cost
        learners.append(learner.fit(points.train, problem.labels))
    return learners


@dataclass(frozen=True)
class Choice:
    setting: Setting
    validation_accuracy: float
    l1_penalty: float = 0.0
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class LinearFit:
    classifiers: list[SparseSimilarityClassifier]
    l1_penalty: float
    train_predictions: Indices
    seconds: float


def tune(method: str, trial: Trial, *, knn: bool = True) -> dict[str, Choice]:
    """The best settings for `linear` and, unless it is turned off, for `knn`."""
    linear: list[tuple[float, tuple[Setting, float]]] = []
    neighbours: list[tuple[float, Setting]] = []
    settings = settings_to_try(method, trial)
    for setting in settings:
        trial.checkpoint()
        with suppress(SolverError):
            learned = fit_setting(method, trial, trial.validation, setting).learned
            linear += [
                (score, (setting, penalty)) for score, penalty in _along_penalties(method, trial, learned)
            ]
            if knn:
                predicted = learned.knn_predictions(learned.fold.held, trial.protocol.n_neighbors)
                neighbours.append((trial.validation_accuracy(predicted), setting))
    score, (setting, penalty) = best_of(linear)
    all_solved = len(linear) == len(settings) * len(penalties_to_try(method, trial.protocol))
    note = f"Some of {TITLES[method]}'s settings could not be solved, and were passed over."
    choices = {"linear": Choice(setting, score, penalty, () if all_solved else (note,))}
    if knn:
        score, setting = best_of(neighbours)
        choices["knn"] = Choice(setting, score)
    return choices


def _along_penalties(method: str, trial: Trial, learned: Learned) -> list[tuple[float, float]]:
    scored = []
    for penalty in penalties_to_try(method, trial.protocol):
        with suppress(SolverError):
            classifiers = learned.select_landmarks(penalty, trial.protocol.class_weight)
            predicted = learned.linear_predictions(classifiers, learned.fold.held)
            scored.append((trial.validation_accuracy(predicted), penalty))
        trial.checkpoint()
    return scored


def refit_linear(method: str, protocol: Protocol, learned: Learned, choice: Choice) -> LinearFit:
    """Fit with the chosen λ, or with the next smaller one for as long as the model collapses.

    The best λ often lies just short of one that removes the landmarks, and a refit can move that edge.
    """
    fold = learned.fold
    for penalty in sorted(penalties_to_try(method, protocol), reverse=True):
        if penalty > choice.l1_penalty:
            continue
        started = time.thread_time()
        classifiers = learned.select_landmarks(penalty, protocol.class_weight)
        seconds = time.thread_time() - started
        predicted = learned.linear_predictions(classifiers, fold.train)
        fit = LinearFit(classifiers, penalty, predicted, seconds)
        if accuracy(predicted, fold.train_labels, protocol.balanced) >= choice.validation_accuracy - COLLAPSE:
            break
    return fit


def score_similarity(method: str, trial: Trial) -> tuple[Score, ...]:
    choices = tune(method, trial, knn=method not in ON_PROTOTYPES)
    refits = {}
    for setting in dict.fromkeys(choice.setting for choice in choices.values()):
        trial.checkpoint()
        refits[setting] = fit_setting(method, trial, trial.final, setting)
    scores = []
    for classifier, choice in choices.items():
        trial.checkpoint()
        scores.append(_score(Entrant(method, classifier), trial, choice, refits[choice.setting]))
    return tuple(scores)


def _score(entrant: Entrant, trial: Trial, choice: Choice, refit: Fitted) -> Score:
    protocol, learned, points = trial.protocol, refit.learned, refit.learned.fold
    chosen, notes, seconds = refit.chosen, refit.notes + choice.notes, refit.seconds
    _, steps = trial.embedded(trial.final, choice.setting.normalization, choice.setting.n_prototypes)
    if entrant.classifier == "knn":
        size = points.train.shape[0]
        stored = comparing_cost(size * len(learned.similarities), points.train.shape[1])
        multiplications = embedding_cost(steps) + stored
        on_train, on_test = (
            learned.knn_predictions(rows, protocol.n_neighbors) for rows in (None, points.held)
        )
    else:
        fit = refit_linear(entrant.method, protocol, learned, choice)
        seconds += fit.seconds
        size, chosen = len(all_landmarks(fit.classifiers)), chosen | {"l1_penalty": fit.l1_penalty}
        multiplications = prediction_cost(steps, fit.classifiers)
        if isinstance(distance := learned.similarities[0], MahalanobisSimilarity):
            multiplications += distance.components_.size  # for the row's own length, which k-NN can ignore
        if counts := [each.n_candidates_ for each in fit.classifiers if each.n_candidates_]:
            notes += (f"Only {min(counts):,} training rows were tried as landmarks.",)
        on_train, on_test = fit.train_predictions, learned.linear_predictions(fit.classifiers, points.held)
    kernel_map = steps.kernel_map
    if entrant.method in ON_PROTOTYPES:
        notes += ("Prototypes are our extension of the paper: a few learned points replace kernel PCA.",)
    elif protocol.recipe == "paper" and kernel_map and (basis := kernel_map.basis.shape[0]) < len(on_train):
        notes += (f"Kernel PCA was fitted on {basis:,} of the {len(on_train):,} training rows.",)
    return Score(
        entrant,
        **measured(points, on_train, on_test, protocol.balanced),
        validation_accuracy=choice.validation_accuracy,
        size=size,
        chosen=chosen,
        learn_seconds=refit.seconds,
        fit_seconds=seconds,
        n_components=len(kernel_map.shift) if kernel_map else None,
        notes=notes,
        multiplications=multiplications,
    )

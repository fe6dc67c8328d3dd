"""Tune a similarity for each classifier on validation rows, refit it on all training rows, and score it."""

import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from sllc_core.baselines.mahalanobis import MahalanobisSimilarity
from sllc_core.errors import SolverError
from sllc_core.estimators.cost import comparing_cost, embedding_cost, prediction_cost
from sllc_core.estimators.embedding import EmbeddingSteps
from sllc_core.estimators.one_against_rest import two_class_problems
from sllc_core.estimators.search.path import beta_at_unit_cost
from sllc_core.estimators.sllc import SLLC
from sllc_core.evaluation.folds import Fold
from sllc_core.evaluation.methods import ON_PROTOTYPES, TITLES, Entrant
from sllc_core.evaluation.scores import Chosen, Score, accuracy, best_of, score_fields
from sllc_core.progress import checkpoint
from sllc_core.studies.comparison.protocol import Protocol, Repetition
from sllc_core.studies.learned import QUICK_TOLERANCE, Learned, LinearFit, baseline, learn

COLLAPSE = 0.05
"""A refit has collapsed if its training accuracy is this far below the accuracy that validation promised."""


@dataclass(frozen=True)
class GridPoint:
    normalization: str
    flexibility: float
    """How closely the similarity may fit: SLLC's C, LMNN's steps or ITML's slack cost. Cosine ignores it."""
    n_prototypes: int | None = None


def settings_to_try(method: str, repeat: Repetition) -> list[GridPoint]:
    protocol = repeat.protocol
    grids = {"sllc": protocol.sllc_costs, "lmnn": protocol.lmnn_steps, "itml": protocol.itml_slack_costs}
    grid = grids.get(ON_PROTOTYPES.get(method, method), (0.0,))
    if method not in ON_PROTOTYPES:
        return [GridPoint(*pair) for pair in product(protocol.normalizations, grid)]
    counts = [each * len(repeat.dataset.classes) for each in protocol.prototypes_per_class]
    counts = [protocol.n_prototypes] if protocol.n_prototypes else counts
    return [
        GridPoint(protocol.normalizations[0], flexibility, count)
        for count, flexibility in product(counts, grid)
    ]


def penalties_to_try(method: str, protocol: Protocol) -> tuple[float, ...]:
    """List the values of λ. SLLC gets the least, since a larger one could only shrink its one landmark."""
    is_sllc = ON_PROTOTYPES.get(method, method) == "sllc"
    return (min(protocol.l1_penalties),) if is_sllc else protocol.l1_penalties


@dataclass(frozen=True, eq=False)
class TimedFit:
    steps: EmbeddingSteps
    learned: Learned
    chosen: Chosen
    notes: tuple[str, ...]
    seconds: float
    """The CPU time, without the embedding, which all methods share."""


def fit_setting(method: str, repeat: Repetition, fold: Fold, setting: GridPoint) -> TimedFit:
    """Fit a similarity at one grid point, on the validation fold or the final one, and time it."""
    checkpoint()
    points, steps = repeat.embedded(fold, setting.normalization, setting.n_prototypes)
    started = time.thread_time()
    fit = _fit(ON_PROTOTYPES.get(method, method), repeat, points, setting)
    return TimedFit(steps, *fit, time.thread_time() - started)


def _fit(
    method: str, repeat: Repetition, points: Fold, setting: GridPoint
) -> tuple[Learned, Chosen, tuple[str, ...]]:
    protocol, rows = repeat.protocol, len(points.train_labels)
    chosen: Chosen = {"normalization": setting.normalization}
    if setting.n_prototypes:
        chosen["n_prototypes"] = setting.n_prototypes
    if method == "sllc":
        learners = _fit_sllc(repeat, points, setting.flexibility)
        chosen["C"] = setting.flexibility
        if len(learners) == 1:
            chosen |= {"beta": learners[0].beta, "gamma": learners[0].gamma}
        return Learned(points, learners), chosen, ()
    learner = baseline(TITLES[method], repeat.seed, tol=QUICK_TOLERANCE)
    if method == "cosine":
        return learn(learner, points), chosen, ()
    if method == "lmnn":
        chosen["max_iter"] = steps = int(setting.flexibility)
        learner.set_params(n_neighbors=protocol.n_neighbors, max_rows=protocol.lmnn_rows, max_iter=steps)
        learned, used = learn(learner, points), learner.n_rows_used_
        note = f"LMNN learned its distance from {used:,} of the {rows:,} training rows."
    else:
        chosen["slack_cost"] = learner.slack_cost = setting.flexibility
        learned, used = learn(learner, points), learner.n_pairs_drawn_
        note = f"ITML learned from {used:,} random pairs of the {rows:,} training rows."
    return learned, chosen, (note,) if used < rows else ()


def _fit_sllc(repeat: Repetition, points: Fold, cost: float) -> list[SLLC]:
    """Fit SLLC on each two-class problem, with the β that gives it this C."""
    learners = []
    for problem in two_class_problems(points.train_labels, repeat.protocol.class_weight):
        learner = SLLC(random_state=repeat.seed, class_weight=problem.class_weight)
        learner.beta = beta_at_unit_cost(points.train, problem.labels, learner) / cost
        learners.append(learner.fit(points.train, problem.labels))
    return learners


@dataclass(frozen=True)
class Choice:
    setting: GridPoint
    validation_accuracy: float
    l1_penalty: float = 0.0
    notes: tuple[str, ...] = ()


def tune(method: str, repeat: Repetition, *, knn: bool = True) -> dict[str, Choice]:
    """The best settings for `linear` and, unless it is turned off, for `knn`."""
    linear: list[tuple[float, tuple[GridPoint, float]]] = []
    neighbours: list[tuple[float, GridPoint]] = []
    settings, penalties = settings_to_try(method, repeat), penalties_to_try(method, repeat.protocol)
    for setting in settings:
        with suppress(SolverError):
            learned = fit_setting(method, repeat, repeat.validation, setting).learned
            for penalty in penalties:
                with suppress(SolverError):
                    predicted = learned.linear(penalty, repeat.protocol.class_weight).predict(
                        learned.fold.held
                    )
                    linear.append((repeat.validation_accuracy(predicted), (setting, penalty)))
            if knn:
                predicted = learned.knn_predictions(learned.fold.held, repeat.protocol.n_neighbors)
                neighbours.append((repeat.validation_accuracy(predicted), setting))
    score, (setting, penalty) = best_of(linear)
    all_solved = len(linear) == len(settings) * len(penalties)
    note = f"Some of {TITLES[method]}'s settings could not be solved, and were passed over."
    choices = {"linear": Choice(setting, score, penalty, () if all_solved else (note,))}
    if knn:
        score, setting = best_of(neighbours)
        choices["knn"] = Choice(setting, score)
    return choices


def refit_linear(method: str, protocol: Protocol, learned: Learned, choice: Choice) -> LinearFit:
    """Fit with the chosen λ, or with the next smaller one for as long as the model collapses.

    The best λ often lies just short of one that removes the landmarks, and a refit can move that edge.
    """
    fold = learned.fold
    for penalty in sorted(penalties_to_try(method, protocol), reverse=True):
        if penalty > choice.l1_penalty:
            continue
        fit = learned.linear(penalty, protocol.class_weight)
        reached = accuracy(fit.predict(fold.train), fold.train_labels, protocol.balanced)
        if reached >= choice.validation_accuracy - COLLAPSE:
            break
    return fit


def score_similarity(method: str, repeat: Repetition) -> tuple[Score, ...]:
    choices = tune(method, repeat, knn=method not in ON_PROTOTYPES)
    settings = dict.fromkeys(choice.setting for choice in choices.values())
    refits = {setting: fit_setting(method, repeat, repeat.final, setting) for setting in settings}
    return tuple(
        _score(Entrant(method, classifier), repeat.protocol, choice, refits[choice.setting])
        for classifier, choice in choices.items()
    )


def _score(entrant: Entrant, protocol: Protocol, choice: Choice, refit: TimedFit) -> Score:
    steps, learned, points = refit.steps, refit.learned, refit.learned.fold
    chosen, notes, seconds = refit.chosen, refit.notes + choice.notes, refit.seconds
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
        size, chosen = fit.n_landmarks, chosen | {"l1_penalty": fit.l1_penalty}
        multiplications = prediction_cost(steps, fit.classifiers)
        if isinstance(distance := learned.similarities[0], MahalanobisSimilarity):
            multiplications += distance.components_.size  # for the row's own length, which k-NN can ignore
        if counts := [each.n_candidates_ for each in fit.classifiers if each.n_candidates_]:
            notes += (f"Only {min(counts):,} training rows were tried as landmarks.",)
        on_train, on_test = fit.predict(points.train), fit.predict(points.held)
    kernel_map = steps.kernel_map
    if entrant.method in ON_PROTOTYPES:
        notes += ("Prototypes are our extension of the paper: a few learned points replace kernel PCA.",)
    elif protocol.recipe == "paper" and kernel_map and (basis := kernel_map.basis.shape[0]) < len(on_train):
        notes += (f"Kernel PCA was fitted on {basis:,} of the {len(on_train):,} training rows.",)
    return Score(
        entrant,
        **score_fields(points, on_train, on_test, protocol.balanced),
        validation_accuracy=choice.validation_accuracy,
        size=size,
        chosen=chosen,
        learn_seconds=refit.seconds,
        fit_seconds=seconds,
        n_components=steps.n_components,
        notes=notes,
        multiplications=multiplications,
    )

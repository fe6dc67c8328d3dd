"""Each similarity's grid of settings, and its fit at one of them."""

import time
from dataclasses import dataclass
from itertools import product

from sllc_core.estimators.one_against_rest import two_class_problems
from sllc_core.estimators.search.path import beta_at_unit_cost
from sllc_core.estimators.sllc import SLLC
from sllc_core.evaluation.folds import Fold
from sllc_core.evaluation.methods import TITLES
from sllc_core.evaluation.scores import Chosen
from sllc_core.studies.comparison.protocol import Protocol
from sllc_core.studies.comparison.trial import Trial
from sllc_core.studies.learned import QUICK_TOLERANCE, Learned, baseline, learn


@dataclass(frozen=True)
class Setting:
    normalization: str
    freedom: float
    """How closely the similarity may fit: SLLC's C, LMNN's steps or ITML's slack cost. Cosine ignores it."""


def settings_to_try(method: str, protocol: Protocol) -> list[Setting]:
    grids = {"sllc": protocol.sllc_costs, "lmnn": protocol.lmnn_steps, "itml": protocol.itml_slack_costs}
    return [Setting(*pair) for pair in product(protocol.normalizations, grids.get(method, (0.0,)))]


def penalties_to_try(method: str, protocol: Protocol) -> tuple[float, ...]:
    """SLLC's similarity has rank one, so a larger λ could only shrink or remove its one landmark."""
    return (min(protocol.l1_penalties),) if method == "sllc" else protocol.l1_penalties


@dataclass(frozen=True, eq=False)
class Fitted:
    learned: Learned
    chosen: Chosen
    notes: tuple[str, ...]
    seconds: float
    """Without the embedding, which all methods share."""


def fit_setting(method: str, trial: Trial, fold: Fold, setting: Setting) -> Fitted:
    """`fold` is one of the trial's two."""
    points, _ = trial.embedded(fold, setting.normalization)
    started = time.thread_time()
    return Fitted(*_fit(method, trial, points, setting), time.thread_time() - started)


def _fit(
    method: str, trial: Trial, points: Fold, setting: Setting
) -> tuple[Learned, Chosen, tuple[str, ...]]:
    protocol, rows = trial.protocol, len(points.train_labels)
    chosen: Chosen = {"normalization": setting.normalization}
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

"""A run in plain words: what the controls did, and what deserves a warning."""

from collections.abc import Iterator
from enum import Enum

import numpy as np

from sllc_core.estimators.sllc import ZERO_MEAN
from sllc_core.experiments.outcome import Outcome
from sllc_core.experiments.run import Run

CERTIFIED_GAP = 1e-6


class Regime(Enum):
    NOTHING = "μ = 0, so nothing can be learned"
    NEAREST_MEAN = "the model is near the nearest-mean classifier"
    PENALTY_RULES = "the penalty outweighs the data"
    BETWEEN = "the model is between the nearest-mean classifier and a hard margin"
    HARD_MARGIN = "the model is at a hard margin, and a smaller β changes nothing"
    HARD_LIMIT = "the margin is as hard as overlapping classes allow, and a smaller β changes little"


def share_inside_margin(run: Run, problem: int = 0) -> float:
    """The share of training rows whose hinge loss is not zero."""
    learner = run.similarities[problem]
    signs = np.where(run.data.train_labels == run.positive_class(problem), 1.0, -1.0)
    margins = signs * (run.data.train @ learner.matrix_.times(learner.mean_))
    return float(np.mean(margins < learner.gamma * (1 - 1e-4)))


def regime(run: Run, problem: int = 0) -> Regime:
    """When every row is inside the margin, v = C Σ yᵢxᵢ, which is the nearest-mean classifier."""
    learner = run.similarities[problem]
    if not learner.mean_.any():
        return Regime.NOTHING
    inside = share_inside_margin(run, problem)
    if inside >= 0.9:
        return Regime.NEAREST_MEAN if learner.regularizer == "frobenius" else Regime.PENALTY_RULES
    if inside == 0:
        return Regime.HARD_MARGIN
    penalty_is_negligible = learner.class_weight is None and learner.goodness_ > 0.995 * learner.objective_
    return Regime.HARD_LIMIT if penalty_is_negligible else Regime.BETWEEN


def regime_sentence(run: Run, problem: int = 0) -> str:
    learner = run.similarities[problem]
    cost = f"C = {float(f'{learner.cost_:.3g}'):,g}"
    cause = (
        f"β, γ and R act only through {cost}"
        if learner.regularizer == "frobenius"
        else f"{cost}, though with the {learner.regularizer} regulariser C is not all that matters"
    )
    share = share_inside_margin(run, problem)
    rounded = "under 1%" if 0 < share < 0.01 else f"{share:.0%}"
    inside = f"{rounded} of the training rows are inside the margin"
    return f"{cause}: {inside}, so {regime(run, problem).value}."


def kept_features(run: Run, problem: int = 0) -> list[str]:
    """The features, or kernel components, whose row of A is not zero, heaviest first."""
    weights = np.abs(run.similarities[problem].matrix_.left[: len(run.data.steps.ball.factor)]).sum(axis=1)
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    return [run.data.coordinate_names[index] for index in order]


def fit_warnings(run: Run) -> list[str]:
    """Why the fitted models may not be what the user expects."""
    found = [
        *_similarity_warnings(run),
        *_one_answer_warning(run),
        *(text for each in run.outcomes for text in _landmark_warnings(run, each)),
    ]
    return list(dict.fromkeys(found))


def run_notices(run: Run) -> list[str]:
    """Everything worth saying about a run, from reading the data to the fit."""
    return [*run.dataset.notices, *run.data.notices, *fit_warnings(run)]


def _similarity_warnings(run: Run) -> Iterator[str]:
    for problem, learner in enumerate(run.similarities):
        if not learner.mean_.any():
            yield ZERO_MEAN
        positive = run.data.train_labels[learner.reasonable_indices_] == run.positive_class(problem)
        if positive.all() or not positive.any():
            yield "The reasonable points all come from one side. A larger fraction takes in both."
        yield from _gap_warning("The search for A", learner.duality_gap_)


def _one_answer_warning(run: Run) -> Iterator[str]:
    """On wide data ‖μ‖ is small, so the default β already gives a tiny C, and the larger class wins."""
    answers = np.count_nonzero(run.sllc.confusion.sum(axis=0))
    if answers == 1 and len(run.sllc.landmarks) and regime(run) is Regime.NEAREST_MEAN:
        yield "SLLC gives every test row the same class, because C is so small. Lower β, or tune it."


def _landmark_warnings(run: Run, outcome: Outcome) -> Iterator[str]:
    for problem, classifier in enumerate(outcome.classifiers):
        if not len(classifier.landmark_indices_):
            yield _no_landmark(run, outcome, problem)
        if classifier.n_candidates_:
            yield (
                f"The data is too wide for an exact search, so {outcome.name}'s landmarks were chosen among "
                f"{classifier.n_candidates_:,} of the {run.data.train.shape[0]:,} training rows. That is "
                f"approximate (relative duality gap {classifier.duality_gap_:.2g}): it might do better."
            )
        else:
            yield from _gap_warning(f"The search for {outcome.name}'s landmarks", classifier.duality_gap_)


def _no_landmark(run: Run, outcome: Outcome, problem: int) -> str:
    classes = run.dataset.classes
    effect = (
        f", so it answers “{classes[0]}” for every row"
        if len(classes) == 2
        else f" for the class “{classes[problem]}”"
    )
    learner = run.similarities[problem]
    if outcome is run.sllc and not learner.matrix_.norm():
        remedy = "A is 0; lower β." if learner.mean_.any() else "A is 0, because μ is."
    else:
        remedy = f"Lower λ, which is {run.settings.l1_penalty:g}."
    return f"{outcome.name} has no landmark left{effect}. {remedy}"


def _gap_warning(subject: str, gap: float) -> Iterator[str]:
    if gap > CERTIFIED_GAP:
        yield f"{subject} stopped up to {gap:.1e} (relative) from the optimum, by its duality gap."

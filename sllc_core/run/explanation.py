"""A run in plain words: what the controls did, and what deserves a warning."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Self

import numpy as np

from sllc_core.estimators.sllc import ZERO_MEAN
from sllc_core.run.fit import Outcome, Run
from sllc_core.run.settings import Settings

CERTIFIED_GAP = 1e-6


class Regime(Enum):
    """How A treats the rows, as a sentence with the shares that lie `inside` and `outside` the margin."""

    NOTHING = "The classes' reasonable points cancel out, so there is nothing for A to learn."
    NEAREST_MEAN = (
        "Little but the two class means counts: {inside} of the training rows are close calls, or wrong."
    )
    PENALTY_RULES = "The penalty outweighs the data: {inside} of the training rows are close calls, or wrong."
    BETWEEN = "The learned similarity puts {outside} of the training rows clearly on their own class's side."
    HARD_MARGIN = "Every training row is clearly on its own class's side, so a smaller β changes nothing."
    HARD_LIMIT = (
        "It follows the rows as closely as it can: {inside} are still close calls or wrong, and a smaller β "
        "changes little."
    )


@dataclass(frozen=True)
class FitRegime:
    """Where a fit stands between the nearest-mean classifier and a hard margin."""

    regime: Regime
    inside: float
    """The share of training rows whose hinge loss is not zero."""

    @classmethod
    def of(cls, inside: float, loss: float, objective: float, settings: Settings) -> Self:
        """Classify a fit by its mean hinge `loss`. All rows inside is the nearest-mean classifier."""
        if inside >= 0.9:
            is_mean = settings.regularizer == "frobenius"
            return cls(Regime.NEAREST_MEAN if is_mean else Regime.PENALTY_RULES, inside)
        if inside == 0:
            return cls(Regime.HARD_MARGIN, inside)
        penalty_is_negligible = not settings.balanced and loss > 0.995 * objective
        return cls(Regime.HARD_LIMIT if penalty_is_negligible else Regime.BETWEEN, inside)

    def sentence(self, run: Run, problem: int) -> str:
        """Describe the regime of one two-class problem, and name its class if there are many."""
        whose = f"{run.dataset.quoted_class(problem)} against the rest. " if len(run.similarities) > 1 else ""
        style = ".1%" if self.inside < 0.01 else ".0%"
        return whose + self.regime.value.format(
            inside=format(self.inside, style), outside=format(1 - self.inside, style)
        )


def fit_regime(run: Run, problem: int = 0) -> FitRegime:
    learner = run.similarities[problem]
    if not learner.mean_.any():
        return FitRegime(Regime.NOTHING, 1.0)
    # A − I moves no margin by more than C·N. So near I its penalty is small for being strong, not weak.
    if learner.regularizer == "identity" and learner.cost_ * len(run.data.train_labels) < 1:
        return FitRegime(Regime.PENALTY_RULES, learner.inside_margin_)
    return FitRegime.of(learner.inside_margin_, learner.goodness_, learner.objective_, run.settings)


def regime_sentence(run: Run, problem: int = 0) -> str:
    return fit_regime(run, problem).sentence(run, problem)


def kept_features(run: Run, problem: int = 0) -> list[str]:
    """The features, or kernel components, whose row of A is not zero, heaviest first."""
    weights = np.abs(run.similarities[problem].matrix_.left[: len(run.data.steps.ball.factor)]).sum(axis=1)
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    return [run.data.coordinate_names[index] for index in order]


def fit_warnings(run: Run) -> list[str]:
    """Why the fitted models may not be what the user expects. `fault_of` has what is graver."""
    return list(
        dict.fromkeys(text for each in run.ready_outcomes for text in method_warnings(run, each.name))
    )


def method_warnings(run: Run, method: str) -> list[str]:
    """The warnings about one method's model."""
    found = [*_similarity_warnings(run)] if method == run.sllc.name else []
    found += [
        text for each in run.ready_outcomes if each.name == method for text in _landmark_warnings(run, each)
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


def _landmark_warnings(run: Run, outcome: Outcome) -> Iterator[str]:
    for problem, classifier in enumerate(outcome.classifiers):
        if not len(classifier.landmark_indices_):
            yield _no_landmark(run, outcome, problem)
        if classifier.n_candidates_:
            yield (
                f"The data is too wide for an exact search, so {outcome.name}'s landmarks were chosen among "
                f"{classifier.n_candidates_:,} of the {run.data.train.shape[0]:,} training rows. That is "
                f"approximate, by up to {classifier.duality_gap_:.2g} of its loss: it might do better."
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
    if outcome is run.sllc and len(classes) == 2:
        effect = ""  # its fault says so
    learner = run.similarities[problem]
    if outcome is run.sllc and not learner.matrix_.norm():
        remedy = "A is 0; lower β." if learner.mean_.any() else "A is 0, because μ is."
    else:
        remedy = f"Lower λ, which is {run.settings.l1_penalty:g}."
    return f"{outcome.name} has no landmark left{effect}. {remedy}"


def _gap_warning(subject: str, gap: float) -> Iterator[str]:
    if gap > CERTIFIED_GAP:
        yield f"{subject} stopped up to {gap:.1e} (relative) from the best possible."

"""The search: screen every embedding cheaply, then cross-validate SLLC itself on the most promising few."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
from scipy import linalg
from sklearn.metrics import accuracy_score

from sllc_core.arrays import Matrix, Vector
from sllc_core.estimators.checks import ClassWeight, hinge_weights
from sllc_core.estimators.one_against_rest import class_signs, winners
from sllc_core.estimators.recipe.beta import choose_beta
from sllc_core.estimators.search.path import beta_at_unit_cost, held_scores, held_weights, path_scores
from sllc_core.estimators.search.space import Candidate, Embedder
from sllc_core.estimators.sllc import SLLC
from sllc_core.evaluation.calibration import calibrated_loss, margins, smoothed, squared_errors
from sllc_core.evaluation.folds import Fold, Folds
from sllc_core.progress import Progress

ONE_GUESS = 0.25
"""The loss of one row that is left to chance. No smaller difference counts."""
NEAR_BEST = 1.01
"""Fewer components are preferred while their screening loss is within this factor of the best."""
_STEPS = range(-4, 13)
"""C is 10 to the power of half a step."""
_SCREEN_SHARE = 0.5
SCREEN_COSTS = np.logspace(-1, 4, 6)


@dataclass(frozen=True)
class Finalist:
    """A candidate that passed the screening, and the step from which its search for C sets out."""

    candidate: Candidate
    step: int


@dataclass(frozen=True, eq=False)
class CVResult:
    """How one embedding did at one C, over the folds."""

    candidate: Candidate
    cost: float
    accuracy: float
    loss: float
    """The calibrated loss, smoothed along C. The lowest wins."""
    row_losses: Vector
    """Of the held-out rows, weighted so that their mean is the loss before smoothing."""

    def is_as_good_as(self, other: "CVResult", errors: float = 1.0) -> bool:
        """Whether the losses are within so many standard errors of their difference, taken row by row."""
        differences = self.row_losses - other.row_losses
        error = max(differences.std() / np.sqrt(len(differences)), ONE_GUESS / len(differences))
        return bool(self.loss <= other.loss + errors * error)


def best_result(results: Sequence[CVResult]) -> CVResult:
    return min(results, key=lambda result: result.loss)


@dataclass(frozen=True, eq=False)
class Search:
    """Cross-validates candidates. `embedder` and `learner` carry the parameters that stay fixed."""

    folds: Folds
    embedder: Embedder
    learner: SLLC
    l1_penalty: float
    progress: Progress

    def run(self, candidates: Sequence[Candidate], finalists: int) -> list[CVResult]:
        has_kernel = candidates[0].sigma is not None
        ranked = (
            self.screen(candidates)[:finalists] if has_kernel else [Finalist(each, 2) for each in candidates]
        )
        results = []
        for number, finalist in enumerate(ranked):
            share = _SCREEN_SHARE + (1 - _SCREEN_SHARE) * number / len(ranked)
            results += self.tune_cost(finalist, share, f"Tuning C on embedding {number + 1} of {len(ranked)}")
        return results

    def default(self, candidate: Candidate) -> CVResult:
        """Validate the automatic recipe, which chooses everything again in each fold."""
        costs = []

        def predict(fold: Fold) -> Matrix:
            self.progress(0.0, "Validating the automatic settings")
            components, cost = self.embedder.components(fold, candidate)
            points = self.embedder.in_ball(components, candidate)
            beta = choose_beta(
                points.train, points.train_labels, self.learner, "auto", cost, fold.train_weights
            )
            costs.append(beta_at_unit_cost(points.train, points.train_labels, self.learner) / beta)
            return path_scores(points, self.learner, self.l1_penalty, [beta], points.held)

        scores = self.folds.predict(predict, axis=1)
        return self._results(candidate, [float(np.median(costs))], scores)[0]

    def screen(self, candidates: Sequence[Candidate]) -> list[Finalist]:
        """The best candidate of each kernel, best first. Those of one kernel are much alike."""
        kernels = [list(group) for _, group in groupby(candidates, key=lambda candidate: candidate.kernel)]
        ranked = []
        for number, sharing in enumerate(kernels):
            share, message = number / len(kernels), f"Screening kernel {number + 1} of {len(kernels)}"
            losses = self._screening_losses(sharing, _SCREEN_SHARE * share, message)
            lowest = min(loss.min() for loss in losses.values())
            near = [each for each, loss in losses.items() if loss.min() <= NEAR_BEST * lowest]
            chosen = min(near, key=lambda each: (each.n_components, losses[each].min()))
            cheapest = SCREEN_COSTS[np.argmax(losses[chosen] <= NEAR_BEST * losses[chosen].min())]
            ranked.append((lowest, Finalist(chosen, round(2 * np.log10(cheapest)) + 1)))
        return [finalist for _, finalist in sorted(ranked, key=lambda entry: entry[0])]

    def _screening_losses(
        self, sharing: Sequence[Candidate], share: float, message: str
    ) -> dict[Candidate, Vector]:
        def predict(fold: Fold) -> Matrix:
            self.progress(share, message)
            by_width: dict[tuple[int, str], Matrix] = {}
            scores = []
            for candidate, embedded in self.embedder.each(fold, sharing):
                # Once the components run out, asking for more gives the same embedding again.
                key = (embedded.train.shape[1], candidate.normalization)
                if key not in by_width:
                    by_width[key] = least_squares_scores(embedded, self.learner.class_weight)
                scores.append(by_width[key])
            return np.array(scores)

        return dict(zip(sharing, map(self._losses, self.folds.predict(predict, axis=2)), strict=True))

    def tune_cost(self, finalist: Finalist, share: float, message: str) -> list[CVResult]:
        """Try five values of C around the start, and go on past an end for as long as that clearly helps."""
        folds = self.folds.transformed(lambda fold: next(self.embedder.each(fold, [finalist.candidate]))[1])
        scores: dict[int, Matrix] = {}
        wanted = list(range(finalist.step - 2, finalist.step + 3))

        def predict(fold: Fold) -> Matrix:
            self.progress(share, message)
            return held_scores(fold, self.learner, self.l1_penalty, [10 ** (step / 2) for step in wanted])

        while wanted := [step for step in wanted if step in _STEPS]:
            scores.update(zip(wanted, folds.predict(predict, axis=1), strict=True))
            steps = sorted(scores)
            path = np.array([scores[step] for step in steps])
            wanted = _next_steps(steps, self._losses(path))
        return self._results(finalist.candidate, [10 ** (step / 2) for step in steps], path)

    def _results(self, candidate: Candidate, costs: Sequence[float], path: Matrix) -> list[CVResult]:
        shares = self._weights / self._weights.sum()
        errors = squared_errors(margins(path, self.folds.held_classes), shares) * shares * len(shares)
        return [
            CVResult(candidate, cost, self._accuracy(scores), float(loss), rows)
            for cost, scores, loss, rows in zip(
                costs, path, smoothed(self._losses(path)), errors, strict=True
            )
        ]

    def _losses(self, scores: Matrix) -> Vector:
        return calibrated_loss(margins(scores, self.folds.held_classes), self._weights)

    def _accuracy(self, scores: Matrix) -> float:
        return float(accuracy_score(self.folds.held_classes, winners(scores), sample_weight=self._weights))

    @cached_property
    def _weights(self) -> Vector:
        return held_weights(self.folds, self.learner)


def least_squares_scores(fold: Fold, class_weight: ClassWeight) -> Matrix:
    """Held-out scores of the v that minimises ‖v‖² + C Σ wᵢ (yᵢ − xᵢ·v)²: C × rows × two-class problems.

    Least squares in place of the hinge loss has a closed form, so it is a quick first look at an embedding.
    """
    rows, targets = fold.train, class_signs(fold.train_labels)
    if (weights := hinge_weights(class_weight, fold.train_labels, fold.train_weights)) is not None:
        rows, targets = rows * np.sqrt(weights)[:, None], targets * np.sqrt(weights)[:, None]
    gram, pull, identity = rows.T @ rows, rows.T @ targets, np.eye(rows.shape[1])
    factors = (linalg.cho_factor(gram + identity / cost, check_finite=False) for cost in SCREEN_COSTS)
    return np.array([fold.held @ linalg.cho_solve(factor, pull, check_finite=False) for factor in factors])


def _next_steps(steps: Sequence[int], losses: Vector) -> list[int]:
    if NEAR_BEST * losses[0] < losses[1:].min():
        return [steps[0] - 1]
    # A C so small that nothing is learned gives a plateau, whose way out is upwards.
    if NEAR_BEST * losses[-1] < losses[:-1].min() or losses.min() > 0.24:
        return [steps[-1] + 1]
    return []

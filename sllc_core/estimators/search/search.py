"""The search: screen every embedding cheaply, then cross-validate SLLC itself on the most promising few."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
from scipy import linalg
from sklearn.metrics import accuracy_score

from sllc_core.arrays import Indices, Matrix, Vector
from sllc_core.estimators.checks import ClassWeight, hinge_weights
from sllc_core.estimators.embedding import Embedding
from sllc_core.estimators.one_against_rest import winners
from sllc_core.estimators.search.path import beta_at_unit_cost, path_scores
from sllc_core.estimators.search.space import Candidate, embeddings
from sllc_core.estimators.sllc import SLLC
from sllc_core.evaluation.calibration import calibrated_loss, margins, smoothed, squared_errors
from sllc_core.evaluation.folds import Fold
from sllc_core.progress import Progress

FINALISTS = 4
NEAR_BEST = 1.01
"""Fewer components are preferred while their screening loss is within this factor of the best."""
_STEPS = range(-4, 13)
"""C is 10 to the power of half a step."""
_SCREEN_SHARE = 0.5
SCREEN_COSTS = np.logspace(-1, 4, 6)


@dataclass(frozen=True)
class Start:
    """A finalist, and the step from which its search for C sets out."""

    candidate: Candidate
    step: int


@dataclass(frozen=True, eq=False)
class Trial:
    candidate: Candidate
    cost: float
    accuracy: float
    loss: float
    """The calibrated loss, smoothed along C. The lowest wins."""
    row_losses: Vector
    """Of the held-out rows, weighted so that their mean is the loss before smoothing."""


@dataclass(frozen=True, eq=False)
class Search:
    """`embedding` and `learner` carry the parameters that stay fixed."""

    folds: Sequence[Fold]
    embedding: Embedding
    learner: SLLC
    l1_penalty: float
    progress: Progress

    def run(self, candidates: Sequence[Candidate]) -> list[Trial]:
        has_kernel = candidates[0].sigma is not None
        starts = self.screen(candidates) if has_kernel else [Start(each, 2) for each in candidates]
        trials = []
        for number, start in enumerate(starts):
            share = _SCREEN_SHARE + (1 - _SCREEN_SHARE) * number / len(starts)
            trials += self.walk(start, share, f"Tuning C on embedding {number + 1} of {len(starts)}")
        return trials

    def screen(self, candidates: Sequence[Candidate]) -> list[Start]:
        """The best candidate of each of the best kernels. Those of one kernel are much alike."""
        kernels = [list(group) for _, group in groupby(candidates, key=lambda candidate: candidate.kernel)]
        ranked = []
        for number, sharing in enumerate(kernels):
            share, message = number / len(kernels), f"Screening kernel {number + 1} of {len(kernels)}"
            losses = self._screening_losses(sharing, _SCREEN_SHARE * share, message)
            lowest = min(loss.min() for loss in losses.values())
            near = [each for each, loss in losses.items() if loss.min() <= NEAR_BEST * lowest]
            chosen = min(near, key=lambda each: (each.n_components, losses[each].min()))
            cheapest = SCREEN_COSTS[np.argmax(losses[chosen] <= NEAR_BEST * losses[chosen].min())]
            ranked.append((lowest, Start(chosen, round(2 * np.log10(cheapest)) + 1)))
        return [start for _, start in sorted(ranked, key=lambda entry: entry[0])[:FINALISTS]]

    def _screening_losses(
        self, sharing: Sequence[Candidate], share: float, message: str
    ) -> dict[Candidate, Vector]:
        scores = defaultdict(list)
        for fold in self.folds:
            self.progress(share, message)
            by_width: dict[tuple[int, str], Matrix] = {}
            for candidate, embedded in embeddings(fold, sharing, self.embedding):
                # Once the components run out, asking for more gives the same embedding again.
                key = (embedded.train.shape[1], candidate.normalization)
                if key not in by_width:
                    by_width[key] = least_squares_scores(embedded, self.learner.class_weight)
                scores[candidate].append(by_width[key])
        return {candidate: self._losses(np.hstack(parts)) for candidate, parts in scores.items()}

    def walk(self, start: Start, share: float, message: str) -> list[Trial]:
        """Try five values of C around the start, and go on past an end for as long as that clearly helps."""
        folds = [next(embeddings(fold, [start.candidate], self.embedding))[1] for fold in self.folds]
        scores: dict[int, Matrix] = {}
        wanted = list(range(start.step - 2, start.step + 3))
        while wanted := [step for step in wanted if step in _STEPS]:
            parts = [self._held_scores(fold, wanted, share, message) for fold in folds]
            scores.update(zip(wanted, np.hstack(parts), strict=True))
            steps = sorted(scores)
            losses = self._losses(np.array([scores[step] for step in steps]))
            wanted = _next_steps(steps, losses)
        shares = self._weights / self._weights.sum()
        errors = squared_errors(margins(np.array([scores[step] for step in steps]), self._positions), shares)
        return [
            Trial(start.candidate, 10 ** (step / 2), self._accuracy(scores[step]), float(loss), rows)
            for step, loss, rows in zip(steps, smoothed(losses), errors * shares * len(shares), strict=True)
        ]

    def _held_scores(self, fold: Fold, steps: Sequence[int], share: float, message: str) -> Matrix:
        self.progress(share, message)
        unit = beta_at_unit_cost(fold.train, fold.train_labels, self.learner)
        betas = [unit / 10 ** (step / 2) for step in steps]
        return path_scores(fold, self.learner, self.l1_penalty, betas, fold.held)

    def _losses(self, scores: Matrix) -> Vector:
        return calibrated_loss(margins(scores, self._positions), self._weights)

    def _accuracy(self, scores: Matrix) -> float:
        return float(accuracy_score(self._positions, winners(scores), sample_weight=self._weights))

    @cached_property
    def _positions(self) -> Indices:
        held = np.concatenate([fold.held_labels for fold in self.folds])
        return np.searchsorted(np.unique(self.folds[0].train_labels), held)

    @cached_property
    def _weights(self) -> Vector:
        """Held-out rows count as their classes do in training."""
        labels = self.folds[0].train_labels
        weights = hinge_weights(self.learner.class_weight, labels)
        if weights is None:
            return np.ones(len(self._positions))
        return weights[np.unique(labels, return_index=True)[1]][self._positions]


def least_squares_scores(fold: Fold, class_weight: ClassWeight) -> Matrix:
    """Held-out scores of the v that minimises ‖v‖² + C Σ wᵢ (yᵢ − xᵢ·v)²: C × rows × two-class problems.

    Least squares in place of the hinge loss has a closed form, so it is a quick first look at an embedding.
    """
    classes = np.unique(fold.train_labels)
    targets = np.where(
        fold.train_labels[:, None] == (classes[1:] if len(classes) == 2 else classes), 1.0, -1.0
    )
    rows = fold.train
    if (weights := hinge_weights(class_weight, fold.train_labels)) is not None:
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

"""The fitted model as nothing but numbers. An estimator, a run and a loaded model each hold one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from sllc_core.arrays import Indices, Labels, Matrix, Rows, Vector, dense, in_chunks
from sllc_core.errors import SettingsError
from sllc_core.estimators.embedding import EmbeddingSteps
from sllc_core.estimators.one_against_rest import all_landmarks, winners
from sllc_core.estimators.recipe.basis import SMALLEST_GROUP
from sllc_core.estimators.sllc import SLLC
from sllc_core.estimators.sparse_classifier import SparseSimilarityClassifier
from sllc_core.evaluation.probabilities import Calibration
from sllc_core.similarity import FactoredMatrix

_BATCH_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class Landmarks:
    """One two-class problem's landmarks zⱼ, embedded. A row's score is Σⱼ αⱼ xᵀAzⱼ / scale."""

    matrix: FactoredMatrix
    points: Rows
    numbers: Indices
    """Each one's row number, from 1."""
    classes: Indices
    """Each one's position among the classes, or −1 where that is not known."""
    alpha: Vector
    scale: float

    def similarity(self, X: Rows, Z: Rows) -> Matrix:
        """xᵀAz for each embedded row x of X and z of Z."""
        keep = sparse.issparse(self.points)
        queries = self.matrix.query_factor(X, keep_sparse=keep)
        return dense(queries @ self.matrix.landmark_factor(Z, keep_sparse=keep).T)

    def summed(self) -> Vector:
        """The vector whose product with an embedded row is its score."""
        return self.matrix.times(self.alpha @ self.points) / self.scale


@dataclass(frozen=True, eq=False)
class Fitted:
    """The embedding, then one score for two classes, else one a class."""

    steps: EmbeddingSteps
    sums: Matrix
    """A column for each score: its landmarks, summed."""
    n_landmarks: int
    is_sparse: bool
    """Whether the training rows were sparse."""
    landmarks: tuple[Landmarks, ...] = ()
    """Each score's landmarks, one by one. A model file keeps only their sums."""
    threshold: float = 0.0
    calibration: Calibration | None = None
    rows_held: str = ""
    """Which training rows a file of this model would give away, as a phrase. Empty if none."""

    def __post_init__(self) -> None:
        check_threshold(self.threshold, self.sums.shape[1])

    @classmethod
    def of(
        cls,
        steps: EmbeddingSteps,
        learners: Sequence[SLLC],
        classifiers: Sequence[SparseSimilarityClassifier],
        numbers: Indices,
        y: Labels,
        *,
        is_sparse: bool,
    ) -> Self:
        """Build the record from the fitted parts. `numbers` and `y` are those of the training rows."""
        classes, landmarks = np.unique(y, return_inverse=True)[1], []
        for learner, each in zip(learners, classifiers, strict=True):
            at = each.landmark_indices_
            parts = each.landmarks_, numbers[at], classes[at], each.alpha_[at], float(each.scale_)
            landmarks.append(Landmarks(learner.matrix_, *parts))
        return cls(
            steps,
            np.column_stack([each.summed() for each in landmarks]),
            len(all_landmarks(classifiers)),
            is_sparse,
            tuple(landmarks),
            rows_held=rows_held(steps, landmarks),
        )

    def scores(self, rows: Rows) -> Matrix:
        """Score the rows, one column a score, in batches that keep the embedded rows to a few megabytes."""
        return in_chunks(lambda part: self.steps(part) @ self.sums, rows, self.sums.shape[1], _BATCH_ROWS)

    def answers(self, scores: Matrix) -> Indices:
        """Each row's class, as a position."""
        return winners(scores - self.threshold)

    def probabilities(self, scores: Matrix) -> Matrix:
        if self.calibration is None:
            raise SettingsError("This model was saved without probabilities. Fit it and save it again.")
        return self.calibration(scores)


def check_threshold(threshold: float, n_scores: int) -> None:
    if not isinstance(threshold, int | float | np.number) or not np.isfinite(threshold):
        raise SettingsError(f"The threshold cannot be {threshold}. Give a score, such as 0.5.")
    if threshold and n_scores > 1:
        raise SettingsError(
            f"A threshold needs a model of two classes, and this has {n_scores}. Leave it out."
        )


def rows_held(steps: EmbeddingSteps, landmarks: Sequence[Landmarks]) -> str:
    """Name the training rows that the user's choices force into the model, if any."""
    if (kernel_map := steps.kernel_map) and kernel_map.of_rows:
        if kernel_map.learned:
            return "prototypes that lie on training rows, as the paper's recipe allows"
        return f"{kernel_map.basis.shape[0]:,} training rows, which the paper's recipe keeps as its basis"
    if any(each.matrix.identity and 0 < len(each.alpha) < SMALLEST_GROUP for each in landmarks):
        return "a sum of only one or two training rows, which the identity regulariser leaves as landmarks"
    return ""

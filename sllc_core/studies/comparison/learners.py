"""The four similarities and the two classifiers, behind one interface for any number of classes."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import sparse

from sllc_core.arrays import Indices, Rows, dense
from sllc_core.baselines.itml import ITML
from sllc_core.baselines.lmnn import LMNN
from sllc_core.baselines.mahalanobis import MAX_FEATURES
from sllc_core.baselines.neighbours import Neighbours, most_similar
from sllc_core.errors import DataError
from sllc_core.estimators import one_against_rest
from sllc_core.estimators.cosine import CosineSimilarity
from sllc_core.estimators.sllc import DEFAULT_GAMMA, SLLC
from sllc_core.estimators.sparse_classifier import SparseSimilarityClassifier
from sllc_core.similarity import Similarity
from sllc_core.solvers.learn_matrix import effective_cost
from sllc_core.studies.comparison.folds import Fold, Points
from sllc_core.studies.comparison.methods import TITLES
from sllc_core.studies.comparison.protocol import Protocol
from sllc_core.studies.comparison.scores import Chosen

TOLERANCE = 1e-5
"""For LMNN and ITML, which a comparison fits thousands of times."""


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
class Learned:
    """A method's similarity, fitted on a fold's training rows."""

    fold: Fold
    points: Points
    similarities: list[Similarity]
    """One, except for SLLC with more than two classes, which has one a class."""
    chosen: Chosen
    notes: tuple[str, ...] = ()

    def select_landmarks(self, l1_penalty: float) -> list[SparseSimilarityClassifier]:
        shared = self.similarities[0] if len(self.similarities) == 1 else self.similarities
        return one_against_rest.select_landmarks(
            shared, self.points.train, self.fold.train_labels, l1_penalty, self.fold.protocol.class_weight
        )

    def linear_predictions(self, classifiers: list[SparseSimilarityClassifier], rows: Rows) -> Indices:
        scores = one_against_rest.class_scores(classifiers, rows)
        return np.unique(self.fold.train_labels)[one_against_rest.winners(scores)]

    def knn_predictions(self, rows: Rows | None) -> Indices:
        """For `rows`; or, given None, for each training row from the others."""
        classes, codes = np.unique(self.fold.train_labels, return_inverse=True)
        found = [self._neighbours(similarity, rows) for similarity in self.similarities]
        if len(found) == 1:
            return classes[found[0].votes(codes, len(classes)).argmax(axis=1)]
        votes = [near.votes((codes == code).astype(np.intp), 2) for code, near in enumerate(found)]
        return classes[np.argmax([each[:, 1] - each[:, 0] for each in votes], axis=0)]

    def _neighbours(self, similarity: Similarity, rows: Rows | None) -> Neighbours:
        stored, count = self.points.train, self.fold.protocol.n_neighbors
        if rows is None:
            return most_similar(similarity, stored, stored, count + 1).without_self()
        return most_similar(similarity, rows, stored, count)


def learn(method: str, fold: Fold, setting: Setting) -> Learned:
    points, labels = fold.embedded(setting.normalization), fold.train_labels
    chosen: Chosen = {"normalization": setting.normalization}
    if method == "cosine":
        return Learned(fold, points, [CosineSimilarity().fit(points.train)], chosen)
    if method == "sllc":
        learners = _fit_sllc(fold, points.train, setting.freedom)
        chosen["C"] = setting.freedom
        if len(learners) == 1:
            chosen |= {"beta": learners[0].beta, "gamma": learners[0].gamma}
        return Learned(fold, points, [*learners], chosen)
    points = _narrow(points, method)
    if method == "lmnn":
        lmnn = LMNN(
            fold.protocol.n_neighbors,
            max_rows=fold.protocol.lmnn_rows,
            max_iter=int(setting.freedom),
            tol=TOLERANCE,
            random_state=fold.seed,
        )
        used = lmnn.fit(points.train, labels).n_rows_used_
        note = f"LMNN learned its distance from {used:,} of the {len(labels):,} training rows."
        return Learned(
            fold, points, [lmnn], chosen | {"max_iter": lmnn.max_iter}, (note,) if used < len(labels) else ()
        )
    itml = ITML(setting.freedom, tol=TOLERANCE, random_state=fold.seed).fit(points.train, labels)
    note = f"ITML learned from {itml.n_pairs_drawn_:,} random pairs of the {len(labels):,} training rows."
    notes = (note,) if itml.n_pairs_drawn_ < len(labels) else ()
    return Learned(fold, points, [itml], chosen | {"slack_cost": itml.slack_cost}, notes)


def _fit_sllc(fold: Fold, rows: Rows, cost: float) -> list[SLLC]:
    """Each two-class problem gets the β that gives it this C."""
    learners = []
    for problem in one_against_rest.two_class_problems(fold.train_labels, fold.protocol.class_weight):
        count = len(problem.labels)
        mean = np.where(problem.labels == problem.labels.max(), 1.0, -1.0) @ rows / count
        beta = effective_cost(float(mean @ mean), count, 1.0, DEFAULT_GAMMA) / cost or 1.0
        learner = SLLC(beta, DEFAULT_GAMMA, random_state=fold.seed, class_weight=problem.class_weight)
        learners.append(learner.fit(rows, problem.labels))
    return learners


def _narrow(points: Points, method: str) -> Points:
    """Dense points, if they are few enough columns for a full matrix."""
    if (width := points.train.shape[1]) > MAX_FEATURES:
        raise DataError(
            f"{TITLES[method]} learns a full matrix, so it takes at most {MAX_FEATURES:,} columns, and this "
            f"data has {width:,}. Choose the Gaussian kernel, with fewer components than that."
        )
    if sparse.issparse(points.train):
        return Points(points.embedding, dense(points.train), dense(points.held_out))
    return points

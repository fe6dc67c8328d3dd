"""Information-theoretic metric learning (Davis, Kulis, Jain, Sra and Dhillon, 2007)."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from sllc_core.arrays import Indices, Matrix, Vector, squared_norms
from sllc_core.baselines.itml_dual import ItmlProgram, solve_itml
from sllc_core.baselines.mahalanobis import MahalanobisSimilarity
from sllc_core.errors import SettingsError
from sllc_core.estimators.checks import check_count, check_positive

MAX_PAIRS = 10_000


class ITML(MahalanobisSimilarity):
    """Learn the distance closest to the Euclidean that keeps like pairs near and unlike pairs far.

    Parameters
    ----------
    slack_cost : the cost of missing a bound (γ in the ITML paper). A small one leaves M near I.
    n_pairs : pairs drawn at random, half of them like and half unlike. By default one for each training
        row, from 200 to 1,000, and up to 3,000 for many features. Memory grows with its square.
    bounds : the squared distances that like pairs should stay below and unlike pairs above. By default
        the 5th and 95th percentiles of the squared distance between two different points.
    tol : the relative duality gap at which to stop.
    random_state : seeds the pairs.

    Attributes
    ----------
    components_ : L, with M = LᵀL.
    pairs_, bounds_ : the pairs of row numbers and the bounds used.
    n_pairs_drawn_ : counts also the pairs of equal rows, which are left out.
    objective_, duality_gap_ : the objective at M, and how far from the optimum it can be.
    n_iter_ : Newton steps taken.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sllc_core import ITML
    >>> X, y = load_iris(return_X_y=True)
    >>> ITML(random_state=0).fit(X, y).transform(X).shape
    (150, 4)
    """

    def __init__(
        self,
        slack_cost: float = 1.0,
        *,
        n_pairs: int | None = None,
        bounds: tuple[float, float] | None = None,
        tol: float = 1e-8,
        random_state: Any = None,
    ) -> None:
        self.slack_cost = slack_cost
        self.n_pairs = n_pairs
        self.bounds = bounds
        self.tol = tol
        self.random_state = random_state

    def _learn(self, rows: Matrix, codes: Indices) -> Matrix:
        self._check_settings()
        generator = check_random_state(self.random_state)
        self.n_pairs_drawn_ = self.n_pairs or _default_pairs(*rows.shape)
        pairs = _draw_pairs(codes, self.n_pairs_drawn_, generator)
        self.pairs_ = pairs[_distinct_pairs(rows, pairs)]
        self.bounds_ = np.array(
            _default_bounds(rows, generator) if self.bounds is None else self.bounds, float
        )
        first, second = self.pairs_.T
        alike = codes[first] == codes[second]
        differences = (rows[first] - rows[second]) / np.sqrt(np.where(alike, *self.bounds_))[:, None]
        solution = solve_itml(ItmlProgram(differences, np.where(alike, 1.0, -1.0), self.slack_cost), self.tol)
        self.objective_, self.duality_gap_, self.n_iter_ = solution.objective, solution.gap, solution.steps
        return solution.linear_map

    def _check_settings(self) -> None:
        check_positive("slack_cost", self.slack_cost)
        check_positive("tol", self.tol)
        if self.n_pairs is not None:
            check_count("n_pairs", self.n_pairs, lowest=2, highest=MAX_PAIRS)
        if self.bounds is not None:
            if np.shape(self.bounds) != (2,):
                raise SettingsError(f"bounds must be two squared distances, not {self.bounds!r}.")
            for bound in self.bounds:
                check_positive("Each of the bounds", bound)


def _default_pairs(n_rows: int, n_features: int) -> int:
    """Count the pairs to draw: one a row, or for a large matrix 20 a feature, up to three a row."""
    return max(200, min(n_rows, 1_000), min(20 * n_features, 3 * n_rows, 3_000))


def _draw_pairs(codes: Indices, count: int, generator: np.random.RandomState) -> Indices:
    """Draw half of the pairs within a class and half across classes. A class of one row has no like pair."""
    order = np.argsort(codes, kind="stable")
    sizes = np.bincount(codes)
    # For each place in `order`, the size of its class and the place where that class starts.
    size, start = sizes[codes[order]], (np.cumsum(sizes) - sizes)[codes[order]]
    with_company = np.flatnonzero(size > 1)
    like = generator.choice(with_company, count // 2) if len(with_company) else with_company
    like_partners = start[like] + (like - start[like] + generator.randint(1, size[like])) % size[like]
    unlike = generator.randint(len(codes), size=count - len(like))
    unlike_partners = (start[unlike] + generator.randint(size[unlike], len(codes))) % len(codes)
    return order[np.column_stack([np.r_[like, unlike], np.r_[like_partners, unlike_partners]])]


def _squared_distances(rows: Matrix, pairs: Indices) -> Vector:
    return squared_norms(rows[pairs[:, 0]] - rows[pairs[:, 1]])


def _distinct_pairs(rows: Matrix, pairs: Indices) -> Indices:
    """The pairs whose rows differ by more than rounding. No matrix can move the others."""
    distances = _squared_distances(rows, pairs)
    return np.flatnonzero(distances > 1e-16 * distances.max())


def _default_bounds(rows: Matrix, generator: np.random.RandomState) -> Vector:
    pairs = generator.randint(len(rows), size=(2_000, 2))
    distances = _squared_distances(rows, pairs[_distinct_pairs(rows, pairs)])
    return np.percentile(distances, [5, 95]) if len(distances) else np.ones(2)

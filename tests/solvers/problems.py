"""Seeded problems, and independent answers to them."""

from dataclasses import dataclass

import cvxpy as cp
import numpy as np
from hypothesis import strategies as st
from scipy import optimize, sparse

from sllc_core.arrays import append_columns, dense, scale_rows, unit_rows

KINDS = ("noisy", "separable", "duplicates", "zeros", "binary", "low rank", "random labels")
seeds = st.integers(0, 10_000)


@dataclass(frozen=True)
class Problem:
    rows: object
    signs: np.ndarray

    @property
    def signed(self):
        return scale_rows(self.rows, self.signs)

    @property
    def mean(self):
        return np.asarray(self.signed.mean(axis=0)).ravel()


def make(kind="noisy", count=80, width=6, seed=0):
    generator = np.random.default_rng(seed)
    rows = generator.normal(size=(count, width))
    if kind == "binary":
        rows = np.c_[rows[:, 1:] > 0.5, np.ones(count)]
    if kind == "low rank":
        rows = rows[:, :2] @ generator.normal(size=(min(width, 2), width))
    scores = rows @ generator.normal(size=width)
    noise = {"separable": 0.0, "random labels": 100.0}.get(kind, 0.5)
    signs = np.where(scores + noise * scores.std() * generator.normal(size=count) > 0, 1.0, -1.0)
    if kind == "duplicates":
        repeated = generator.integers(0, count // 4 + 1, count)
        rows, signs = rows[repeated], signs[repeated]
    if kind == "zeros":
        rows[::7], rows[:, 0] = 0.0, 0.0
    return Problem(unit_rows(rows), signs)


def make_text(count, width, words=20, seed=0):
    """Sparse rows with a few common columns, many rare ones and a constant one, and random labels."""
    generator = np.random.default_rng(seed)
    columns = (width ** generator.random(count * words)).astype(int) - 1
    cells = (generator.random(count * words), (np.repeat(np.arange(count), words), columns))
    rows = append_columns(unit_rows(sparse.csr_array(cells, shape=(count, width))), np.full((count, 1), 0.5))
    return Problem(unit_rows(rows), generator.choice([-1.0, 1.0], count))


def hinge_objective(signed, weights, cost, margins=1.0, row_weights=1.0):
    return weights @ weights / 2 + cost * np.sum(row_weights * np.maximum(margins - signed @ weights, 0))


def hinge_by_cvxpy(signed, cost, margins=1.0, row_weights=1.0):
    weights = cp.Variable(signed.shape[1])
    loss = cp.sum(cp.multiply(row_weights, cp.pos(margins - signed @ weights)))
    return cp.Problem(cp.Minimize(cp.sum_squares(weights) / 2 + cost * loss)).solve(solver=cp.CLARABEL)


def l1_by_highs(signed_similarity, penalty, row_weights=None):
    """The optimum over α⁺, α⁻ and the losses, on the matrix written out."""
    similarity = dense(signed_similarity)
    count, width = similarity.shape
    costs = np.r_[np.full(2 * width, penalty), np.ones(count) if row_weights is None else row_weights]
    result = optimize.linprog(costs, -np.c_[similarity, -similarity, np.eye(count)], -np.ones(count))
    assert result.success
    return result.fun

"""Equal rows become one row with their total weight, and of equal columns only the first is kept."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from sllc_core.arrays import Indices, Rows, in_chunks
from sllc_core.progress import checkpoint
from sllc_core.solvers.hinge_terms import HingeTerms
from sllc_core.solvers.l1.problem import L1Point, L1Problem


def solve_without_repeats(problem: L1Problem, solve: Callable[[L1Problem], L1Point]) -> L1Point:
    """Solve with equal rows and columns merged, since repeats cost time and make every vertex degenerate."""
    terms, columns = problem.terms, np.arange(problem.n_columns)
    rows, groups = _distinct(terms.rows)
    merged = problem
    if len(rows) < len(terms):
        caps = np.bincount(groups, terms.caps).astype(np.float64)
        merged = replace(merged, terms=HingeTerms(terms.rows[rows], terms.margins[rows], caps))
    if problem.landmarks is not None and len(columns := _distinct(problem.landmarks)[0]) < problem.n_columns:
        merged = replace(merged, landmarks=problem.landmarks[columns])
    point = solve(merged)
    alpha = np.zeros(problem.n_columns)
    alpha[columns] = point.alpha
    return L1Point(alpha, point.shares[groups])


def _distinct(rows: Rows) -> tuple[Indices, Indices]:
    """The first row of each group of equal rows, and each row's group."""
    checkpoint()
    count, width = rows.shape
    direction = np.random.default_rng(0).random(width)
    # Unlike BLAS, einsum rounds a row the same wherever it stands.
    keys = rows @ direction if sparse.issparse(rows) else np.einsum("ij,j->i", rows, direction)
    codes, positions = pd.factorize(keys, use_na_sentinel=False)[0], np.arange(count)
    firsts = np.full(count, count)
    np.minimum.at(firsts, codes, positions)
    twins = firsts[codes]
    later = np.flatnonzero(twins < positions)
    differences = in_chunks(
        lambda part: (rows[part] != rows[twins[part]]).sum(axis=1)[:, None], later, 1, 2000
    )
    unequal = later[differences[:, 0] > 0]
    twins[unequal] = unequal
    kept = twins == positions
    return np.flatnonzero(kept), (np.cumsum(kept) - 1)[twins]

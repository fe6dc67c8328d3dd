import tracemalloc

import cvxpy as cp
import numpy as np
import pytest
from scipy.optimize import approx_fprime

from sllc_core import LMNN
from sllc_core.baselines import lmnn as module
from sllc_core.baselines.lmnn import find_targets, lmnn_loss


def problem(seed):
    rng = np.random.default_rng(seed)
    codes = rng.permutation(np.repeat([0, 1, 2, 3], [10, 8, 2, 1]))
    return rng.normal(size=(21, 3)) + codes[:, None] / 2, codes, rng.normal(size=(3, 3))


def target_pairs(rows, codes, count=3):
    for i in range(len(rows)):
        like = [j for j in range(len(rows)) if j != i and codes[j] == codes[i]]
        yield from ((i, j) for j in sorted(like, key=lambda j: np.sum((rows[i] - rows[j]) ** 2))[:count])


@pytest.mark.parametrize("block", [7, 500_000])
@pytest.mark.parametrize("seed", range(3))
def test_the_loss_is_the_literal_sum_and_the_gradient_its_finite_difference(seed, block, monkeypatch):
    monkeypatch.setattr(module, "BLOCK_CELLS", block)
    rows, codes, L = problem(seed)
    squared = (((rows[:, None] - rows) @ L.T) ** 2).sum(axis=2)
    literal = sum(
        0.3 * squared[i, j] + 0.7 * np.maximum(1 + squared[i, j] - squared[i, codes != codes[i]], 0).sum()
        for i, j in target_pairs(rows, codes)
    )
    targets = find_targets(rows, codes, 3)
    value, gradient = lmnn_loss(L, rows, codes, targets, 0.3)
    assert value == pytest.approx(literal)
    numeric = approx_fprime(
        L.ravel(), lambda x: lmnn_loss(x.reshape(3, 3), rows, codes, targets, 0.3)[0], 1e-7
    )
    np.testing.assert_allclose(gradient.ravel(), numeric, rtol=1e-4, atol=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_it_reaches_the_optimum_of_the_semidefinite_program(seed):
    rows, codes, _ = problem(seed)
    M = cp.Variable((3, 3), PSD=True)

    def squared(first, second):
        differences = rows[first] - rows[second]
        return cp.sum(cp.multiply(differences @ M, differences), axis=1)

    pairs = np.array(list(target_pairs(rows, codes)))
    i, j, k = np.array([(i, j, k) for i, j in pairs for k in np.flatnonzero(codes != codes[i])]).T
    objective = cp.sum(squared(*pairs.T)) + cp.sum(cp.pos(1 + squared(i, j) - squared(i, k)))
    optimum = cp.Problem(cp.Minimize(objective / 2)).solve(solver=cp.CLARABEL)
    assert optimum - 1e-5 <= LMNN().fit(rows, codes).objective_ <= optimum * 1.002


def test_a_large_set_is_sampled_by_class_and_says_so():
    rng = np.random.default_rng(0)
    codes = np.repeat([0, 1, 2], [600, 398, 2])
    model = LMNN(max_rows=100, random_state=0).fit(rng.normal(size=(1000, 2)), codes)
    assert model.n_rows_used_ == 60 + 40 + 2


def test_memory_is_bounded_when_every_unlike_row_is_an_impostor():
    rows, codes = np.random.default_rng(0).normal(size=(6000, 2)), np.arange(6000) % 2
    targets = find_targets(rows, codes, 3)
    tracemalloc.start()
    value, _ = lmnn_loss(np.zeros((2, 2)), rows, codes, targets, 0.5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert value == 0.5 * 6000 * 3 * 3000
    assert peak < 6000**2 * 8 / 2

"""Make kernel PCA's basis from means of groups of rows, so that it holds nobody's row."""

import heapq

import numpy as np
from scipy import sparse

from sllc_core.arrays import Indices, Labels, Rows, Vector, dense, squared_norms, stack_rows
from sllc_core.evaluation.copies import distinct_rows, row_keys
from sllc_core.progress import checkpoint

SMALLEST_GROUP = 3
MOST_GROUPS = 400
FEWEST_POINTS = 32


def group_means(rows: Rows, labels: Labels, most: int, fewest: int) -> Rows:
    """The means of at most `most` groups, each of three or more different rows.

    Where the rows make fewer than `fewest` groups, made-up points fill the basis, up to one a row.
    """
    keys, classes = row_keys(rows), np.unique(labels, return_inverse=True)[1]
    members = [distinct_rows(keys, np.flatnonzero(classes == each)) for each in range(classes.max() + 1)]
    members.sort(key=len, reverse=True)
    # Classes too small for a group, or too many for the basis, join the largest.
    kept = max(min(sum(len(each) >= SMALLEST_GROUP for each in members), most), 1)
    pooled = distinct_rows(keys, np.concatenate([members[0], *members[kept:]]))
    groups = _bisect(rows, [pooled, *members[1:kept]], most) if len(pooled) >= SMALLEST_GROUP else []
    sizes = np.array([len(group) for group in groups], dtype=np.intp)
    layout = (np.repeat(1 / sizes, sizes), np.concatenate([pooled[:0], *groups]), np.r_[0, sizes.cumsum()])
    means = sparse.csr_array(layout, shape=(len(groups), len(labels))) @ rows
    lacking = min(fewest, most, max(len(np.unique(keys)) + 1, 2)) - len(groups)
    if lacking <= 0:
        return means
    return stack_rows([means, _synthetic_points(rows, lacking)])


def _bisect(rows: Rows, groups: list[Indices], most: int) -> list[Indices]:
    """Cut the most scattered group in two, until there are `most` or none can be cut."""
    lengths = squared_norms(rows)

    def entry(group: Indices) -> tuple[float, bytes, Indices]:
        if len(group) < 2 * SMALLEST_GROUP:
            return np.inf, group.tobytes(), group
        total = rows[group].sum(axis=0)
        return total @ total / len(group) - lengths[group].sum(), group.tobytes(), group

    heap = sorted(map(entry, groups))
    while len(heap) < most and heap[0][0] < np.inf:
        checkpoint()
        group = heapq.heappop(heap)[2]
        places = _along_widest(rows[group], lengths[group])
        order = np.argsort(places, kind="stable")
        for half in np.split(group[order], [_best_cut(places[order])]):
            heapq.heappush(heap, entry(half))
    return [group for *_, group in heap]


def _along_widest(rows: Rows, lengths: Vector) -> Vector:
    """The rows' places along their widest direction, by power iteration from the outermost row."""
    places = np.zeros(len(lengths))
    places[np.argmax(lengths - 2 * (rows @ rows.mean(axis=0)))] = 1
    for _ in range(4):
        places = rows @ ((places - places.mean()) @ rows)
        places /= np.abs(places).max() or 1.0
    return places - places.mean()


def _best_cut(rising: Vector) -> int:
    """The cut that leaves least scatter. A small group is cut so as to lose none of its possible groups."""
    size = len(rising)
    cuts = np.arange(SMALLEST_GROUP, size - SMALLEST_GROUP + 1)
    if size <= 8 * SMALLEST_GROUP:
        cuts = cuts[cuts % SMALLEST_GROUP <= size % SMALLEST_GROUP]
    return int(cuts[np.argmax(np.cumsum(rising)[cuts - 1] ** 2 / (cuts * (size - cuts)))])


def _synthetic_points(rows: Rows, count: int) -> Rows:
    """Normal draws with each column's mean and spread, which is all that they reveal."""
    mean = rows.mean(axis=0)
    spread = np.sqrt(np.maximum((rows * rows).mean(axis=0) - mean**2, 0))
    used = np.flatnonzero((mean != 0) | (spread > 0))
    draws = mean[used] + spread[used] * np.random.default_rng(0).normal(size=(count, len(used)))
    layout = (draws.ravel(), np.tile(used, count), len(used) * np.arange(count + 1))
    points = sparse.csr_array(layout, shape=(count, rows.shape[1]))
    return points if sparse.issparse(rows) else dense(points)

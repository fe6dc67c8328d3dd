"""A weighted sum of hinge losses, and two ways to make a long sum short."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sllc_core.arrays import Indices, Rows, Vector, dense, stack_rows
from sllc_core.errors import SettingsError
from sllc_core.progress import checkpoint

Mask: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True)
class HingeTerms:
    """The function x ↦ Σ capᵢ [marginᵢ − rowᵢ·x]₊.

    Each term has a dual variable between 0 and its cap. The solvers exchange it as a share of the cap.
    """

    rows: Rows
    margins: Vector
    caps: Vector

    def __len__(self) -> int:
        return len(self.caps)

    def shortfalls(self, point: Vector) -> Vector:
        """How far each row is from its margin: positive where there is a loss."""
        return self.margins - self.rows @ point

    def loss(self, shortfalls: Vector) -> float:
        return float(self.caps @ np.maximum(shortfalls, 0.0))

    def sample(self, size: int) -> "HingeTerms":
        """A fixed random sample of the terms, weighted to stand for them all."""
        chosen = sample_indices(len(self), size)
        return HingeTerms(self.rows[chosen], self.margins[chosen], self.caps[chosen] * (len(self) / size))


@dataclass(frozen=True)
class ActiveSet:
    """The terms that are kept one by one. The others merge into two: those with a loss and those without.

    A merged term is never above the sum of its parts, and equals it while they all stay on their side
    of the margin. So an optimum of the reduced problem at which no row has crossed is one of the whole.
    """

    kept: Mask
    losing: Mask

    @classmethod
    def near_margin(cls, shortfalls: Vector, size: int) -> "ActiveSet":
        return cls(smallest(np.abs(shortfalls), size), shortfalls > 0)

    def apply(self, terms: HingeTerms) -> HingeTerms:
        checkpoint()
        kept = np.flatnonzero(self.kept)
        rows, margins, caps = [terms.rows[kept]], [terms.margins[kept]], [terms.caps[kept]]
        for group in self._groups():
            weights = terms.caps * group
            total = weights.sum()
            rows.append((weights @ terms.rows)[None] / total)
            margins.append(np.array([weights @ terms.margins / total]))
            caps.append(np.array([total]))
        return HingeTerms(stack_rows(rows), np.concatenate(margins), np.concatenate(caps))

    def reduce_shares(self, shares: Vector) -> Vector:
        return np.concatenate([shares[self.kept], [self.losing[group.argmax()] for group in self._groups()]])

    def expand_shares(self, reduced: Vector) -> Vector:
        count = np.count_nonzero(self.kept)
        shares = np.zeros(len(self.kept))
        for group, share in zip(self._groups(), reduced[count:], strict=True):
            shares += share * group
        shares[self.kept] = reduced[:count]
        return shares

    def crossed(self, shortfalls: Vector) -> Mask:
        """The merged rows that are no longer on their side of the margin."""
        return ~self.kept & ((shortfalls > 0) != self.losing)

    def nearly_holds(self, shortfalls: Vector) -> bool:
        return bool(np.count_nonzero(self.crossed(shortfalls)) <= np.count_nonzero(self.kept) // 4)

    def widened(self, shortfalls: Vector, guess: Vector) -> "ActiveSet":
        """Keep more rows, given the shortfalls at the reduced optimum and at the first guess."""
        size = int(np.count_nonzero(self.kept))
        if self.nearly_holds(shortfalls):
            more = self.crossed(shortfalls) | smallest(np.abs(shortfalls), size // 2)
        else:  # too few rows were kept to hold the solution in place, so the first guess is the better guide
            more = smallest(np.abs(guess), 2 * size)
        return ActiveSet(self.kept | more, self.losing)

    def _groups(self) -> list[Mask]:
        return [group for group in (~self.kept & self.losing, ~(self.kept | self.losing)) if group.any()]


def smallest(values: Vector, size: int) -> Mask:
    """Mark the `size` smallest values."""
    if size >= len(values):
        return np.ones(len(values), dtype=bool)
    marked = np.zeros(len(values), dtype=bool)
    marked[np.argpartition(values, size)[:size]] = True
    return marked


def sample_indices(count: int, size: int) -> Indices:
    return np.sort(np.random.default_rng(0).choice(count, min(size, count), replace=False, shuffle=False))


def positive_terms(rows: Rows, margins: Vector | None, row_weights: Vector | None) -> HingeTerms:
    """The terms whose weight is not zero, in the form that the solvers are fastest on."""
    count, width = rows.shape
    if sparse.issparse(rows) and count * width > max(3 * rows.nnz, 100_000):
        rows = sparse.csr_array(rows, dtype=np.float64)
    else:
        rows = np.ascontiguousarray(dense(rows), dtype=np.float64)
    margins = np.ones(count) if margins is None else np.asarray(margins, dtype=np.float64)
    caps = np.ones(count) if row_weights is None else np.asarray(row_weights, dtype=np.float64)
    if not np.all(np.isfinite(caps) & (caps >= 0)):
        raise SettingsError("A row's weight is negative or not finite. Give weights of 0 or more.")
    if not caps.all():
        used = np.flatnonzero(caps)
        return HingeTerms(rows[used], margins[used], caps[used])
    return HingeTerms(rows, margins, caps)

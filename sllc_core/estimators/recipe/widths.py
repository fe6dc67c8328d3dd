"""Choose the columns' weights, σ and the strength of the penalty, by kernel ridge's leave-one-out loss.

Ridge on targets ±1 stands in for the SVM, because its leave-one-out scores, and their slopes along every
weight, come exactly from one inverse. A prior holds the weights near 1, so that few rows move them little.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import optimize
from scipy.linalg import lapack

from sllc_core.arrays import Labels, Matrix, Rows, Vector, dense, rounded
from sllc_core.estimators.kernel_map import mean_distance, squared_distances
from sllc_core.estimators.one_against_rest import class_signs
from sllc_core.progress import checkpoint

MOST_ROWS = 500
MOST_WEIGHTED = 2000
"""With more columns than this, all count alike."""
PRIOR = 0.25
"""The standard deviation of a weight's logarithm, before any row is seen."""
EVALUATIONS = 15
_FIRST_WIDTHS = (1, 1 / 3, 1 / 9)
"""As shares of the mean distance between rows. The descent starts from the best."""
_USUAL_RIDGE = 0.3
_PULLS = (2.0, 0.3)
"""How strongly the prior draws log σ to the mean distance, and the ridge to the usual one."""
_LEAST_RIDGE = 0.01
_LEAST_LOSS = 0.03
"""Added to the loss, so that nothing is gained by fitting separable rows ever more closely."""
_CLEAR = 0.03
"""The loss at which classes count as separable, as a share of the loss of a constant answer."""
_COST_TIMES_RIDGE = 1.5


@dataclass(frozen=True)
class LearnedWidths:
    weights: Vector
    """The columns' weights, which leave the mean distance between rows as it was."""
    sigma: float
    cost: float
    """The SVM's C that suits this σ."""


def separable_loss(labels: Labels) -> float:
    """Give the loss below which the classes lie apart, and a narrower kernel would only fray the boundary."""
    return _CLEAR * float(class_signs(labels).var(axis=0).mean())


def learn_widths(rows: Rows, labels: Labels, *, weigh: bool) -> LearnedWidths:
    """Learn the weights, σ and C from a few hundred scaled rows. Without `weigh`, every weight stays 1."""
    distance, width = mean_distance(rows), rows.shape[1]
    weigh = weigh and width <= MOST_WEIGHTED
    rows = dense(rows) if weigh else rows
    loss = LeaveOneOut(rows / distance, class_signs(labels))
    free = width * weigh
    starts = [np.r_[-np.log(share), np.log(_USUAL_RIDGE), np.zeros(free)] for share in _FIRST_WIDTHS]
    found = optimize.minimize(
        loss,
        min(starts, key=loss.value),
        jac=True,
        method="L-BFGS-B",
        bounds=[(-3, 5), (-9, 3.5), *[(-30, 30)] * free],
        options={"maxfun": EVALUATIONS, "ftol": 1e-4},
    ).x
    doubling = np.r_[np.log(2), np.zeros(free + 1)]
    while found[0] > doubling[0] and loss.hinge(found - doubling) < separable_loss(labels):
        found -= doubling
    weights = np.exp(PRIOR * found[2:]) if weigh else np.ones(width)
    stretch = mean_distance(rows * weights) / distance if weigh else 1.0
    return LearnedWidths(
        np.array([rounded(weight) for weight in weights / stretch]) if weigh else weights,
        rounded(distance / np.exp(found[0]) / stretch),
        rounded(_COST_TIMES_RIDGE / (np.exp(found[1]) + _LEAST_RIDGE)),
    )


@dataclass(frozen=True, eq=False)
class LeaveOneOut:
    """(n/2) log(mean squared hinge loss) and the prior, as a function of one vector.

    It holds −log σ, the ridge's logarithm and, if there are any, the weights' logarithms in units of `PRIOR`.
    """

    rows: Rows
    signs: Matrix

    def value(self, point: Vector) -> float:
        return self._value(point, self._fit(point)[-1])

    def hinge(self, point: Vector) -> float:
        """The mean squared hinge loss, without the prior."""
        return float(np.mean(self._fit(point)[-1] ** 2))

    def __call__(self, point: Vector) -> tuple[float, Vector]:
        distances, kernel, inverse, duals, misses = self._fit(point)
        pivots = inverse.diagonal()[:, None]
        pulls = misses / pivots / (self._loss(misses) * misses.shape[1])
        spread = inverse * np.sqrt((pulls * misses).sum(axis=1))
        cross = (inverse @ pulls) @ duals.T
        by_kernel = spread @ spread.T - (cross + cross.T) / 2
        by_ridge = by_kernel.trace() * np.exp(point[1])
        by_kernel *= kernel
        gradient = self._prior(point)[1]
        gradient[:2] += -np.vdot(by_kernel, distances), by_ridge
        if len(point) > 2:
            rows = self._stretched(point)
            along = by_kernel.sum(axis=1) @ rows**2 - np.einsum("ij,ij->j", rows, by_kernel @ rows)
            gradient[2:] -= 2 * PRIOR * along
        return self._value(point, misses), gradient

    def _fit(self, point: Vector) -> tuple[Matrix, Matrix, Matrix, Matrix, Matrix]:
        """The squared distances, the kernel, the inverse, the duals, and each score's shortfall from ±1."""
        checkpoint()
        if point[2:].any():
            distances = squared_distances(rows := self._stretched(point), rows)
        else:
            distances = self._distances * np.exp(2 * point[0])
        kernel = np.exp(-0.5 * np.minimum(distances, 100))  # subnormal numbers would be slow
        system = kernel.copy()
        system.flat[:: len(system) + 1] += np.exp(point[1]) + _LEAST_RIDGE
        half = lapack.dpotri(lapack.dpotrf(system.T, overwrite_a=True)[0], overwrite_c=True)[0]
        inverse = half + half.T
        inverse.flat[:: len(system) + 1] /= 2
        duals = inverse @ (self.signs - self.signs.mean(axis=0))
        residuals = duals / inverse.diagonal()[:, None]
        return distances, kernel, inverse, duals, residuals * (residuals * self.signs > 0)

    def _stretched(self, point: Vector) -> Matrix:
        return self.rows * np.exp(point[0] + PRIOR * point[2:])

    def _value(self, point: Vector, misses: Matrix) -> float:
        return float(len(misses) / 2 * np.log(self._loss(misses)) + self._prior(point)[0])

    def _prior(self, point: Vector) -> tuple[float, Vector]:
        """The prior's value and gradient."""
        offsets = point - np.r_[0, np.log(_USUAL_RIDGE), np.zeros(len(point) - 2)]
        pulls = offsets * np.r_[_PULLS, np.ones(len(point) - 2)]
        return offsets @ pulls / 2, pulls

    def _loss(self, misses: Matrix) -> float:
        return float(np.mean(misses**2)) + _LEAST_LOSS

    @cached_property
    def _distances(self) -> Matrix:
        return squared_distances(self.rows, self.rows)

"""95% intervals and paired tests, for repeated splits of one table and for one given split."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import special

from sllc_core.arrays import Vector
from sllc_core.bounds import held_out_bound

TAIL = 0.025
CORRECTED_T = "corrected t-test (Nadeau and Bengio)"
MCNEMAR = "exact McNemar test"
WEIGHTED_Z = "paired z-test within classes"


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    p_value: float | None = None
    """For a difference: two-sided, against none at all, and not adjusted for the number of comparisons."""
    test: str | None = None

    def as_accuracy(self) -> "Estimate":
        return Estimate(self.value, max(self.low, 0.0), min(self.high, 1.0))

    def as_difference(self) -> "Estimate":
        return replace(self, low=max(self.low, -1.0), high=min(self.high, 1.0))


def over_splits(values: Vector, n_train: int, n_test: int) -> Estimate:
    """The mean of two or more random splits, and the test that it is 0.

    The splits share rows, so the variance of the mean is s² · (1/runs + n_test/n_train), not s²/runs.
    An accuracy moves in steps of 1/n_test, so s² is never taken to be below the variance of that rounding.
    """
    runs, mean = len(values), float(np.mean(values))
    variance = max(float(np.var(values, ddof=1)), 1 / (12 * n_test**2))
    error = math.sqrt(variance * (1 / runs + n_test / n_train))
    reach = float(special.stdtrit(runs - 1, 1 - TAIL)) * error
    p_value = 2 * float(special.stdtr(runs - 1, -abs(mean) / error))
    return Estimate(mean, mean - reach, mean + reach, p_value, CORRECTED_T)


def accuracy_interval(right: int, rows: int) -> tuple[float, float]:
    """The exact (Clopper–Pearson) interval: a bound on the share wrong, and one on the share right."""
    return 1 - held_out_bound(rows - right, rows, TAIL), held_out_bound(right, rows, TAIL)


def binomial(right: int, rows: int) -> Estimate:
    return Estimate(right / rows, *accuracy_interval(right, rows))


def mcnemar(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> Estimate:
    """Test `first` minus `second` on the same rows, by McNemar's test with Agresti and Min's interval."""
    gains, losses, rows = int(np.sum(first & ~second)), int(np.sum(second & ~first)), len(first)
    p_value = 2 * float(special.bdtr(min(gains, losses), gains + losses, 0.5))
    centre = (gains - losses) / (rows + 2)
    error = math.sqrt(gains + losses + 1 - (gains - losses) * centre) / (rows + 2)
    reach = float(special.ndtri(1 - TAIL)) * error
    return Estimate((gains - losses) / rows, centre - reach, centre + reach, min(p_value, 1.0), MCNEMAR)


def within_classes(values: Vector, labels: NDArray[np.intp]) -> Estimate:
    """The mean over classes of a value on each test row, as in balanced accuracy, and the test that it is 0.

    Each class's variance counts one more row that differs by 1, so a class with no error is not certain.
    """
    groups = [values[labels == label] for label in np.unique(labels)]
    mean = float(np.mean([group.mean() for group in groups]))
    error = math.sqrt(sum((group.var() + 1 / (len(group) + 1)) / len(group) for group in groups)) / len(
        groups
    )
    reach = float(special.ndtri(1 - TAIL)) * error
    return Estimate(mean, mean - reach, mean + reach, 2 * float(special.ndtr(-abs(mean) / error)), WEIGHTED_Z)

"""Solve a run's problem twice, by the reduction and by cvxpy on the full matrix, and time both."""

import time
from dataclasses import dataclass

from sklearn.base import clone

from sllc_core.errors import SettingsError
from sllc_core.estimators.one_against_rest import two_class_problems
from sllc_core.run.fit import Run

MAX_COORDINATES = 400
MAX_CELLS = 2_000_000


@dataclass(frozen=True)
class TimedSolve:
    objective: float
    seconds: float


def solve_both_ways(run: Run, problem: int = 0) -> dict[str, TimedSolve]:
    """The objective and time of each `solver`."""
    rows, coordinates = run.data.train.shape
    if coordinates > MAX_COORDINATES or rows * coordinates > MAX_CELLS:
        raise SettingsError(
            f"cvxpy would need minutes for a {coordinates:,} × {coordinates:,} matrix on {rows:,} rows. "
            "Check with fewer components or a smaller dataset."
        )
    import cvxpy  # noqa: F401  (its slow import must not count as solving time)

    labels = two_class_problems(run.data.train_labels)[problem].labels
    results = {}
    for solver in ("auto", "cvxpy"):
        learner = clone(run.similarities[problem]).set_params(solver=solver)
        started = time.perf_counter()
        learner.fit(run.data.train, labels)
        results[solver] = TimedSolve(learner.objective_, time.perf_counter() - started)
    return results


def check_in_words(run: Run, problem: int = 0) -> str:
    ours, reference = solve_both_ways(run, problem).values()
    difference = abs(ours.objective - reference.objective) / max(abs(reference.objective), 1e-300)
    return (
        f"Our solver reaches {ours.objective:.10g} in {1000 * ours.seconds:,.1f} ms. cvxpy, on the full "
        f"matrix, reaches {reference.objective:.10g} in {1000 * reference.seconds:,.1f} ms. The objectives "
        f"differ by {difference:.1e}, relative."
    )

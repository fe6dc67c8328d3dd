"""The duality gap, which every solver stops on and reports."""

import warnings

from sklearn.exceptions import ConvergenceWarning


def relative_gap(objective: float, bound: float) -> float:
    """How far `objective` can be above the optimum, given a lower bound. No objective here is negative."""
    if objective == 0:
        return 0.0
    gap = float(1 - bound / objective)
    return max(gap, 0.0) if gap < 1 else 1.0  # NaN too becomes 1, which certifies nothing


def warn_if_unmet(gap: float, tol: float, remedy: str) -> None:
    if gap > tol:
        message = (
            f"The solver stopped at a relative duality gap of {gap:.1e}, above the tolerance of {tol:.1e}."
        )
        warnings.warn(f"{message} {remedy}", ConvergenceWarning, stacklevel=3)

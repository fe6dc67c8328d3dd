"""Find a model that is no better than guessing one class, its cause, and the remedy."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sllc_core.arrays import Indices
from sllc_core.datasets.rules import is_imbalanced
from sllc_core.estimators.defaults import PAPER_BETA
from sllc_core.estimators.one_against_rest import class_scores, winners
from sllc_core.evaluation.scores import accuracy
from sllc_core.run.explanation import Regime, fit_regime
from sllc_core.run.fit import Run
from sllc_core.run.settings import Settings


@dataclass(frozen=True)
class Remedy:
    label: str
    """The text of its button."""
    changes: dict[str, Any]
    """The settings that it changes, with their new values."""


@dataclass(frozen=True)
class Fault:
    """A model that is no better than guessing one class, which is said before anything else."""

    finding: str
    advice: str
    remedy: Remedy | None = None

    @property
    def text(self) -> str:
        return f"{self.finding} {self.advice}".strip()


def fault_of(run: Run) -> Fault | None:
    """Find whether SLLC gives one answer, or loses to the commonest class, and what would help."""
    settings, symptom = run.settings, _symptom(run, run.sllc.predictions)
    if symptom == "one answer":
        answer = run.dataset.quoted_class(run.sllc.predictions[0])
        finding = f"SLLC answers {answer} for every test row"
    elif symptom:
        finding = f"SLLC does worse than {against_commonest(run)}"
    elif not (settings.balanced or settings.threshold) and run.sllc.interval[0] <= run.data.majority_rate:
        return _blame_sigma_or_beta(run, f"SLLC does not clearly beat {against_commonest(run)}")
    else:
        return None
    if settings.threshold and _symptom(run, answers_at_zero(run)) != symptom:
        finding += f", because the threshold is {settings.threshold:g}."
        advice = (
            "That pays only if one kind of error costs more." if symptom == "below" else "Set it back to 0."
        )
        return Fault(finding, advice, Remedy("Threshold back to 0", {"threshold": 0.0}))
    if not len(run.sllc.landmarks):  # `fit_warnings` gives the cause and the advice
        has_matrix = any(learner.matrix_.norm() for learner in run.similarities)
        default = Remedy("λ back to its default", {"l1_penalty": Settings.l1_penalty})
        if has_matrix and settings.l1_penalty > Settings.l1_penalty:
            return Fault(f"{finding}.", "", default)
        if "beta" in _own_values(settings):
            return Fault(f"{finding}.", "", _automatic("beta"))
    return _blame_sigma_or_beta(run, finding) or _likeliest_remedy(run, f"{finding}.")


def answers_at_zero(run: Run) -> Indices:
    """Give SLLC's answers for the test rows as they are without a threshold."""
    if not run.settings.threshold:
        return run.sllc.predictions
    return winners(class_scores(run.sllc.classifiers, run.data.test))


def guessing_rate(run: Run) -> float:
    """Score always answering the commonest class, by balanced accuracy if the classes are balanced."""
    return 1 / len(np.unique(run.data.test_labels)) if run.settings.balanced else run.data.majority_rate


def against_commonest(run: Run) -> str:
    """Write the end of “SLLC beats …”: always answering the commonest class, with both figures."""
    commonest = run.dataset.quoted_class(np.bincount(run.data.train_labels).argmax())
    balanced = run.settings.balanced
    ours = accuracy(run.sllc.predictions, run.sllc.labels, balanced)
    measure = ", balanced" * balanced
    return f"always answering {commonest} ({ours:.1%} against {guessing_rate(run):.1%}{measure})"


def _symptom(run: Run, answers: Indices) -> str:
    labels = run.data.test_labels
    if np.ptp(answers) == 0 and (answers != labels).any():
        return "one answer"
    return "below" if accuracy(answers, labels, run.settings.balanced) < guessing_rate(run) - 1e-12 else ""


def _automatic(*names: str) -> Remedy:
    symbols = " and ".join({"beta": "β", "sigma": "σ"}[name] for name in names)
    return Remedy(f"{symbols} back to automatic", dict.fromkeys(names))


def _blame_sigma_or_beta(run: Run, finding: str) -> Fault | None:
    """Name a σ or β that was not learned from the rows, where it is plainly the cause."""
    if run.settings.sigma and run.stages.get("narrow kernel", lambda: _is_kernel_too_narrow(run)):
        finding += ", because σ is so small that new rows resemble no training row."
        return Fault(finding, "Raise σ, or leave it automatic.", _automatic("sigma"))
    is_own = "beta" in _own_values(run.settings)
    if not (is_own or run.settings.recipe == "paper") or fit_regime(run).regime is not Regime.NEAREST_MEAN:
        return None
    finding += ", because β is so large."
    if is_own:
        return Fault(finding, "Lower β, or leave it automatic.", _automatic("beta"))
    remedy = Remedy("Use the automatic recipe", {"recipe": "auto"})
    return Fault(finding, "Lower β, or use the automatic recipe.", remedy)


def _own_values(settings: Settings) -> list[str]:
    """List which of β and σ the recipe would not fill in by itself."""
    unset = {"beta": PAPER_BETA if settings.recipe == "paper" else None, "sigma": None}
    return [name for name, value in unset.items() if getattr(settings, name) not in (None, value)]


def _likeliest_remedy(run: Run, finding: str) -> Fault:
    settings, counts = run.settings, np.bincount(run.dataset.labels)
    own = _own_values(settings)
    is_uneven = is_imbalanced(run.dataset) or (not own and counts.max() >= 1.5 * counts.min())
    if is_uneven and not settings.balanced:
        rarest = run.dataset.quoted_class(counts.argmin())
        finding += f" The class {rarest} has {counts.min():,} of the {counts.sum():,} rows."
        return Fault(finding, "Balance the classes.", Remedy("Balance the classes", {"balanced": True}))
    if own:
        remedy = _automatic(*own)
        return Fault(finding, f"Set {remedy.label}.", remedy)
    if settings.kernel == "none":
        advice = "Without a kernel the boundary is straight. Try one."
        return Fault(finding, advice, Remedy("Use a kernel", {"kernel": "gaussian"}))
    return Fault(finding, "With these settings, the columns say little about the label.")


def _is_kernel_too_narrow(run: Run) -> bool:
    """Whether a typical test row is more than three σ from every row of the basis."""
    data, kernel_map = run.data, run.data.steps.kernel_map
    if kernel_map is None or kernel_map.kernel.name != "gaussian":
        return False
    rows = data.steps.scaling(data.prepared(data.split.test[:: len(data.split.test) // 200 + 1]))
    return bool(np.median(kernel_map.kernel(rows, kernel_map.basis).max(axis=1)) < np.exp(-4.5))

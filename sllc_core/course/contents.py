"""The lessons in order, the short route through them, and the homework."""

from sllc_core.course import goodness, guarantees, homework, method, online, rivals, solution
from sllc_core.course.slide import Slide

TITLE = "Similarity Learning for Linear Classification (SLLC)"
SOURCE = "After Bellet, Habrard and Sebban's paper and slides (ICML 2012)."
PARTS = {
    "The idea": (
        method.PICTURE,
        method.KERNEL,
        method.SIGMA,
        method.SEPARATOR,
        goodness.GOODNESS,
        goodness.LANDMARKS,
    ),
    "What SLLC learns": (solution.RANK_ONE, solution.ONE_KNOB, solution.REASONABLE),
    "What it is worth": (
        rivals.SVM,
        rivals.RESULTS,
        rivals.MAHALANOBIS,
        rivals.OVERFITTING,
        guarantees.BOUND,
        rivals.PROTOTYPES,
    ),
    "Appendix": (guarantees.STABILITY, guarantees.HELD_OUT, online.ONLINE),
}
LESSONS = {lesson.name: lesson for part in PARTS.values() for lesson in part}
_SKIPPED = (goodness.LANDMARKS, solution.REASONABLE, rivals.MAHALANOBIS, rivals.OVERFITTING)
ROUTE = tuple(name for name, each in LESSONS.items() if each not in (*_SKIPPED, *PARTS["Appendix"]))
"""Twenty minutes, at about two a lesson."""
EXERCISES = {exercise.name: exercise for exercise in homework.ALL}
SLIDES: dict[str, Slide] = {**LESSONS, **EXERCISES}
